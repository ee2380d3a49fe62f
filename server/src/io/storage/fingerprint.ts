import { OptionError, UpgradeNeeded, UsageError } from '../../model/errors.js';
import { listed } from '../../model/prose.js';
import type { ProgramText, Written } from '../../model/program-text.js';
import { canonical } from '../../model/value-text.js';
import { Program } from '../../semantics/program.js';
import type { Delivery } from '../../semantics/stepper.js';
import { hashOf } from '../../store/codec/blobs.js';
import type { Fingerprint } from '../../store/rows.js';

/** What a database holds of its run's program. */
export interface Stored {
  readonly name: string;
  readonly fingerprint: Fingerprint;
  readonly text: ProgramText | undefined;
}

/** Comments, layout, properties and the number of tasks do not count; all that a step depends on does. */
export function programHash({ topology, components }: Program): string {
  const locations = topology.locations.map(({ name, kind, module, columns = [] }) => [
    name,
    kind,
    module,
    ...columns,
  ]);
  const operations = components.map(({ scope, operation }) => [scope, operation]);
  const scopes = topology.scopes
    .filter(({ kind }) => kind !== 'invariant' && kind !== 'upgrade')
    .map(({ parameters, variables }) => [parameters, variables]);
  return hashOf(JSON.stringify([locations, scopes, operations], withSortedKeys));
}

export function fingerprintOf({ settings }: Program, delivery: Delivery): Fingerprint {
  return {
    params: Object.fromEntries([...settings].map(([name, value]) => [name, hashOf(canonical(value))])),
    delivery,
  };
}

export function isSameText(a: ProgramText | undefined, b: ProgramText): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * The stored program, if the run has to be upgraded from it. Its params are unknown, so it cannot run.
 * Throws a `UsageError` if that is so and `mayUpgrade` is not.
 */
export function programToUpgrade(
  stored: Stored,
  program: Program,
  current: Written & { fingerprint: Fingerprint },
  mayUpgrade: boolean,
): Program | undefined {
  const { name, text, fingerprint } = stored;
  const startOver = 'Choose another database, or delete this one to start over.';
  if (fingerprint.delivery !== current.fingerprint.delivery)
    throw new OptionError(
      'delivery',
      `${name} holds a run with --delivery ${fingerprint.delivery}. ${startOver}`,
    );
  const old =
    text && (isSameText(text, current.text) ? program : new Program(current.compile(text), new Map()));
  const isSame = old
    ? old === program || isSameProgram(old, program)
    : fingerprint.program === programHash(program);
  const params = Object.keys({ ...fingerprint.params, ...current.fingerprint.params }).filter(
    (param) => fingerprint.params[param] !== current.fingerprint.params[param],
  );
  if (isSame && params.length === 0) return undefined;
  if (old && mayUpgrade) return old;
  const holds = `${name} holds a run ${isSame ? `with other params: ${listed(params)}` : 'of another program'}.`;
  if (old) throw new UpgradeNeeded(name, holds);
  throw new UsageError(
    `${holds} It was stored by sKLAIM 0.1.0, without the program's text, so run the unchanged program on it once before any --upgrade. ${startOver}`,
  );
}

/** Processes are stored by the names of their procs, and an `on upgrade` that is new must not be passed over. */
function isSameProgram(old: Program, program: Program): boolean {
  const namesOf = ({ names, components }: Program): string =>
    names.statements.slice(0, components.length).join();
  return (
    programHash(old) === programHash(program) &&
    namesOf(old) === namesOf(program) &&
    !hasNewUpgrade(old, program)
  );
}

export function hasNewUpgrade({ topology: old }: Program, { topology }: Program): boolean {
  return topology.upgrade !== undefined && topology.upgrade.text !== old.upgrade?.text;
}

/** So that the order in which the compiler happens to write an operation's fields is no part of the format. */
function withSortedKeys(_: string, value: unknown): unknown {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
