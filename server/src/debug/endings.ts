import { deadlockText, errorContext } from '../runtime/outcome-text.js';
import { RunError } from '../runtime/run-error.js';
import type { Outcome, Run } from '../runtime/run.js';
import type { ExceptionFilter } from './breakpoints.js';
import type { Stop } from './stop.js';
import { allThreads } from './threads.js';

/** How a run ended badly, as a stop. Undefined if it ended well. */
export function badEnding(
  run: Run,
  outcome: Outcome,
  path: string,
): (Stop & { text: string; filter: ExceptionFilter }) | undefined {
  const { program, store } = run;
  const stuck = [...allThreads(run).values()].find(
    (thread) => thread.state !== 'waiting' || !thread.waiter.idle,
  );
  const stop = {
    reason: 'exception',
    thread: stuck,
    filter: 'error',
    title: outcome.status === 'limit' ? 'Limit' : 'Run-time error',
  } as const;
  if (outcome.status === 'deadlock')
    return { ...stop, filter: 'deadlock', title: 'Deadlock', text: deadlockText(program, store, path) };
  if ('reason' in outcome) return { ...stop, text: outcome.reason };
  if (!('error' in outcome)) return undefined;

  const { error } = outcome;
  if (!(error instanceof RunError)) return { ...stop, text: error.message };
  const { process } = error;
  const text = [
    `${path}:${error.line}: ${error.message}`,
    ...(process ? errorContext(program, process) : []),
  ].join('\n  ');
  return { ...stop, text, thread: process ? { state: 'failed', process } : stuck };
}
