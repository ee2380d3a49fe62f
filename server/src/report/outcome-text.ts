import type { Process } from '../model/process.js';
import { counted } from '../model/prose.js';
import type { Tuple } from '../model/values.js';
import type { Program } from '../semantics/program.js';
import type { Store } from '../store/store.js';
import {
  fieldsAt,
  frameName,
  holdingsText,
  processName,
  variablesText,
  waitingText,
} from './descriptions.js';
import { blockedWaiters } from './result.js';

const WAITERS_SHOWN = 20;
const CALLERS_SHOWN = 5;

/** Who waits where, for what, and what the space holds instead. */
export function deadlockText(program: Program, store: Store, path: string): string {
  const waiters = blockedWaiters(store);
  const spaces = new Map<string, Tuple[]>();
  const entries = waiters.slice(0, WAITERS_SHOWN).map((waiter) => {
    const { process, pattern } = waiter;
    const tuples = spaces.get(pattern.location.name) ?? fieldsAt(store, pattern);
    spaces.set(pattern.location.name, tuples);
    const { line } = program.component(process.at).span;
    return {
      who: `  ${path}:${line}: ${processName(program, process)} waits for ${waitingText(program, waiter)}`,
      held: `    ${holdingsText(tuples, pattern)}`,
    };
  });
  // What holds for several in a row is said once, below the last.
  const lines = entries.flatMap(({ who, held }, position) =>
    held === entries[position + 1]?.held ? [who] : [who, held],
  );
  if (waiters.length > WAITERS_SHOWN)
    lines.push(`  and ${counted(waiters.length - WAITERS_SHOWN, 'more process', 'more processes')}`);
  return [
    `Deadlock: ${counted(waiters.length, 'process waits', 'processes wait')} and nothing can move.`,
    ...lines,
  ].join('\n');
}

/** The lines below a run-time error: the calls that led to it, and the variables. */
export function errorContext(program: Program, process: Process): string[] {
  const lines: string[] = [];
  let callee: Pick<Process, 'at' | 'variables'> = process;
  for (let frame = process.stack; frame && lines.length < CALLERS_SHOWN; frame = frame.caller) {
    lines.push(`in ${frameName(program, callee)}, called on line ${program.component(frame.call).span.line}`);
    callee = { at: frame.call, variables: frame.variables };
  }
  const hidden = (process.stack?.depth ?? 0) - lines.length;
  if (hidden > 0) lines.push(`in ${counted(hidden, 'more call')}`);
  const variables = variablesText(program.variablesOf(process));
  return [
    ...lines,
    `process: ${processName(program, process)}`,
    ...(variables ? [`variables: ${variables}`] : []),
  ];
}
