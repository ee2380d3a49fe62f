import { deadlockText, errorContext } from '../runtime/outcome-text.js';
import { RunError } from '../runtime/run-error.js';
import type { Outcome, Run } from '../runtime/run.js';

/** Why a run ended badly: a first line that says it all, and then the details. */
export function endingText({ program, store }: Run, outcome: Outcome, path: string): string | undefined {
  if ('reason' in outcome) return outcome.reason;
  if (outcome.status === 'deadlock') return deadlockText(program, store, path);
  if (!('error' in outcome)) return undefined;
  const { error } = outcome;
  if (!(error instanceof RunError)) return error.message;
  return [
    `${path}:${error.line}: ${error.message}`,
    ...(error.process ? errorContext(program, error.process) : []),
  ].join('\n  ');
}
