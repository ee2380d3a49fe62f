import { OptionError, UsageError } from '../../model/errors.js';
import { listed } from '../../model/prose.js';
import { canonical } from '../../model/value-text.js';
import type { Program } from '../../semantics/program.js';
import type { Delivery } from '../../semantics/stepper.js';
import { hashOf } from '../../store/codec/blobs.js';
import type { Fingerprint } from '../../store/rows.js';

/** Comments, layout, properties and the number of tasks can change before a run is resumed; nothing that a step depends on can. */
export function fingerprintOf({ topology, components, settings }: Program, delivery: Delivery): Fingerprint {
  const locations = topology.locations.map(({ name, kind, module, columns = [] }) => [
    name,
    kind,
    module,
    ...columns,
  ]);
  const operations = components.map(({ scope, operation }) => [scope, operation]);
  const scopes = topology.scopes
    .filter(({ kind }) => kind !== 'invariant')
    .map(({ parameters, variables }) => [parameters, variables]);
  return {
    program: hashOf(JSON.stringify([locations, scopes, operations], withSortedKeys)),
    params: Object.fromEntries([...settings].map(([name, value]) => [name, hashOf(canonical(value))])),
    delivery,
  };
}

export function checkFingerprint(name: string, stored: Fingerprint, current: Fingerprint): void {
  const advice = 'Choose another database, or delete this one to start over.';
  if (stored.program !== current.program)
    throw new UsageError(`${name} holds a run of another program. ${advice}`);
  const differing = Object.keys({ ...stored.params, ...current.params }).filter(
    (param) => stored.params[param] !== current.params[param],
  );
  if (differing.length > 0)
    throw new UsageError(`${name} holds a run with other params: ${listed(differing)}. ${advice}`);
  if (stored.delivery !== current.delivery)
    throw new OptionError('delivery', `${name} holds a run with --delivery ${stored.delivery}. ${advice}`);
}

/** So that the order in which the compiler happens to write an operation's fields is no part of the format. */
function withSortedKeys(_: string, value: unknown): unknown {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}
