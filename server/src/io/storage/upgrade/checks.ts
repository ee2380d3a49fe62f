// What stands in the way of an upgrade, apart from where its processes are. Each check throws a `Refusal`.
import { framesOf } from '../../../model/process.js';
import { counted } from '../../../model/prose.js';
import { lineText } from '../../../model/protocol.js';
import { previewTuple } from '../../../model/value-text.js';
import { List, Location, ProcValue, RecordValue, type Value } from '../../../model/values.js';
import type { Program, Trigger } from '../../../semantics/program.js';
import { Reach } from '../../../semantics/reach.js';
import type { Store, Waiter } from '../../../store/store.js';
import { Refusal } from './refusal.js';

export function checkClock(old: Program, program: Program, waiters: readonly Waiter[]): void {
  const timer =
    old.hasEventTime === program.hasEventTime
      ? undefined
      : waiters.find(({ deadline }) => deadline < Infinity);
  if (!timer) return;
  const clock = old.hasEventTime
    ? "the data's clock, and the new one has no 'by'"
    : "the wall clock, and the new one has a 'by'";
  throw new Refusal(
    `A process on ${lineText(old.component(timer.process.at).span)} of the stored program waits for a time on ${clock}.`,
  );
}

export function checkOutputs(old: Program, program: Program): void {
  for (const location of program.topology.locations) {
    const before = old.outputs.get(location.name) ?? [];
    if (location.columns && before.some((column, position) => column !== location.columns?.[position]))
      throw new Refusal(
        `The output '${location.name}' on ${lineText(location)} has stored rows with the columns ${before.join(', ')}. Add new columns after those, or give the output another name.`,
      );
  }
}

export function checkTuples(old: Program, program: Program, store: Store): void {
  const [before, after] = [old, program].map(
    ({ components }) => new Reach(components, ({ template }) => template !== undefined),
  ) as [Reach, Reach];
  for (const name of store.occupied().keys()) {
    const location = new Location(name);
    const left = store
      .tuplesAt(name)
      .filter(({ fields }) => before.userOf(location, fields) && !after.userOf(location, fields));
    const { fields } = left[0] ?? {};
    const user = fields && before.userOf(location, fields);
    if (user)
      throw new Refusal(
        `At '${name}' it would leave ${counted(left.length, 'tuple')} such as ${previewTuple(fields, 60)}, which ${lineText(user.span)} of the stored program could match and nothing in the new one can. Convert or remove them in 'on upgrade { … }'.`,
      );
  }
}

/** For a store whose processes are the new program's. */
export function checkProcValues(old: Program, program: Program, store: Store): void {
  const starter = program.components.find(({ operation }) => operation.kind === 'eval-value');
  const [before, after] = [aritiesOf(old), aritiesOf(program)];
  if (!starter || [...before].every(([name, arity]) => after.get(name) === arity)) return;
  const check = (value: Value): void => {
    if (value instanceof ProcValue && after.get(value.name) !== value.args.length)
      throw new Refusal(
        `The run holds a value proc ${value.name}(…) with ${counted(value.args.length, 'argument')}, which the 'eval' on ${lineText(starter.span)} could not start any more. Keep that proc, and some 'proc ${value.name}(…)' in the program, until those are gone.`,
      );
    const inner = value instanceof ProcValue ? value.args : value;
    if (inner instanceof List) inner.toArray().forEach(check);
    if (inner instanceof RecordValue) inner.entries.forEach(check);
  };
  for (const name of store.occupied().keys())
    for (const { fields } of store.tuplesAt(name)) fields.forEach(check);
  for (const { process } of [...store.waiters(), ...store.roots()]) {
    program.variablesOf(process).forEach(check);
    for (const { call, variables } of framesOf(process.stack))
      program.variablesOf({ at: call, variables }).forEach(check);
  }
}

/** Of the procs that an `eval` of a value can start. */
function aritiesOf({ components, topology }: Program): Map<string, number | undefined> {
  const procs = components.flatMap(({ operation }) =>
    operation.kind === 'eval-value' ? operation.procs : [],
  );
  return new Map(procs.map(({ name, scope }) => [name, topology.scopes[scope]?.parameters.length]));
}

/** `pending` have a backlog, whose records have been judged and bound by the old heads. The clauses that bind nothing may change. */
export function checkTriggers(old: Program, program: Program, pending: readonly string[]): void {
  const headOf = (operation: unknown): string =>
    JSON.stringify(operation, (key, value: unknown) =>
      ['late', 'per', 'after'].includes(key) ? undefined : value,
    );
  const twinOf = (name: string): Trigger<'input'> | undefined =>
    program.triggers('input').find(({ index }) => program.names.statementName(index) === name);
  const pairs = [
    ...pending.map((name) => [old.component(old.names.statementNamed(name)), twinOf(name)] as const),
    ...old.triggers('error').map((trigger) => [trigger, program.triggers('error')[0]] as const),
  ];
  const [changed] = pairs.find(([before, now]) => headOf(before.operation) !== headOf(now?.operation)) ?? [];
  const obstacle = changed
    ? `the head of the trigger on ${lineText(changed.span)} of the stored program`
    : !program.orderingTrigger && "a 'by', 'per' or 'after'";
  if (obstacle)
    throw new Refusal(
      `Records have been handed to a cluster, and have not started yet. Keep ${obstacle} until they have, and change it in a second upgrade.`,
    );
}
