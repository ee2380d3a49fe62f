import type { Process } from '../model/process.js';
import { counted } from '../model/prose.js';
import { lineText, sourceLine, type LineMessage } from '../model/protocol.js';
import type { Hang } from '../model/schedule.js';
import { placeText } from '../model/source-paths.js';
import { TEST_CLAIM, type Statement } from '../model/topology.js';
import type { Tuple } from '../model/values.js';
import { blockedWaiters, unfinishedBusiness } from '../semantics/idleness.js';
import type { Outcome } from '../semantics/outcome.js';
import { waitsForItsKey } from '../semantics/per-keys.js';
import type { Program } from '../semantics/program.js';
import type { Store, Waiter } from '../store/store.js';
import {
  fieldsAt,
  frameName,
  holdingsText,
  processName,
  variablesText,
  waitingText,
} from './descriptions.js';

const WAITERS_SHOWN = 20;
const CALLERS_SHOWN = 5;

/** What will never happen, if that is how the run has ended: a deadlock, a livelock or starvation. */
export function hangText(outcome: Outcome, program: Program, store: Store, path: string): string | undefined {
  const waiters = blockedWaiters(program, store);
  if (outcome.status === 'deadlock') {
    const others = 'isEndless' in outcome ? 'for ever, whatever the others do' : 'and nothing can move';
    const headline = `Deadlock: ${counted(waiters.length, 'process waits', 'processes wait')} ${others}.`;
    return [headline, ...waiterLines(waiters, program, store, path)].join('\n');
  }
  if (!('isEndless' in outcome)) return undefined;
  return [
    outcome.status === 'livelock'
      ? 'Livelock: the run keeps moving, but no schedule gets any further.'
      : `Starvation: on this fair schedule ${isOfTest(outcome, program) ? 'the test does not end' : "an 'eventually' is never left"}.`,
    ...hangsOf(outcome, program).map((hang) => `  ${placeText(path, hang)}: ${hang.message}`),
    ...waiterLines(waiters, program, store, path),
  ].join('\n');
}

/** Who never gets on in a livelock or starvation, and where. */
export function hangsOf(
  { culprits, claim, outOfReach, isEndless }: Hang<Process> & { isEndless: boolean },
  program: Program,
): LineMessage[] {
  const { bareStatements } = program.topology;
  const entered = bareStatements[claim ?? -1];
  const missed = culprits.length === 0 ? outOfReach : undefined;
  if (missed === 'test') {
    const { span } = bareStatements[TEST_CLAIM] as Statement;
    return [{ ...sourceLine(span), message: 'The test can no longer come to its closing brace.' }];
  }
  const [trigger] = missed ? program.triggers(missed) : [];
  if (trigger) {
    const message =
      outOfReach === 'end'
        ? "'on end' can never start, since the others never come to rest."
        : program.orderingTrigger
          ? 'Some of the input can never start, since the others never come to rest.'
          : 'The input can never start, since the main process and those that it has started never come to rest.';
    return [{ ...sourceLine(trigger.span), message }];
  }
  return culprits.slice(0, WAITERS_SHOWN).map((process) => {
    const [name, { span, text }] = [processName(program, process), program.component(process.at)];
    if (!entered) return { ...sourceLine(span), message: `${name} can only poll, at ${text}` };
    const until = isEndless ? 'for ever' : 'until the run finishes';
    const fate = isOfTest({ claim }, program) ? `The test goes on ${until}` : `${name} stays inside ${until}`;
    return {
      ...sourceLine(entered.span),
      message: `${fate}, at ${text} on ${lineText(span)}`,
    };
  });
}

export function isOfTest({ claim }: Pick<Hang<Process>, 'claim'>, { topology }: Program): boolean {
  return topology.test !== undefined && claim === TEST_CLAIM;
}

/** Who waits where, for what, and what the space holds instead. */
function waiterLines(waiters: readonly Waiter[], program: Program, store: Store, path: string): string[] {
  const spaces = new Map<string, Tuple[]>();
  const entries = waiters.slice(0, WAITERS_SHOWN).map((waiter) => {
    const { process } = waiter;
    const templates = waitsForItsKey(waiter) ? [] : waiter.templates;
    const byLocation = new Map(templates.map(({ pattern }) => [pattern.location.name, pattern]));
    const holdings = Array.from(byLocation, ([name, pattern]) => {
      const tuples = spaces.get(name) ?? fieldsAt(store, pattern);
      spaces.set(name, tuples);
      return holdingsText(tuples, pattern);
    });
    const { span } = program.component(process.at);
    const business = waiter.idle ? [`it is not idle, since ${unfinishedBusiness(program, process)}`] : [];
    return {
      who: `  ${placeText(path, span)}: ${processName(program, process)} waits for ${waitingText(program, waiter)}`,
      held: `    ${[...holdings, ...business].join('; ')}`,
    };
  });
  // What holds for several in a row is said once, below the last.
  const lines = entries.flatMap(({ who, held }, position) =>
    held.trim() === '' || held === entries[position + 1]?.held ? [who] : [who, held],
  );
  if (waiters.length > WAITERS_SHOWN)
    lines.push(`  and ${counted(waiters.length - WAITERS_SHOWN, 'more process', 'more processes')}`);
  return lines;
}

/** The lines below a run-time error: the calls that led to it, and the variables. */
export function errorContext(program: Program, process: Process): string[] {
  const lines: string[] = [];
  let callee: Pick<Process, 'at' | 'variables'> = process;
  for (let frame = process.stack; frame && lines.length < CALLERS_SHOWN; frame = frame.caller) {
    lines.push(`in ${frameName(program, callee)}, called on ${lineText(program.component(frame.call).span)}`);
    callee = { at: frame.call, variables: frame.variables };
  }
  const hidden = (process.stack?.depth ?? 0) - lines.length;
  if (hidden > 0) lines.push(`in ${counted(hidden, 'more call')}`);
  const variables = variablesText(program.variablesOf(process));
  return [
    ...lines,
    program.topology.scopes[program.component(process.at).scope]?.kind === 'invariant'
      ? 'in an invariant'
      : `process: ${processName(program, process)}`,
    ...(variables ? [`variables: ${variables}`] : []),
  ];
}
