import type { Operation } from '../model/operations.js';
import type { Location } from '../model/values.js';
import type { Program } from '../runtime/program.js';

/** The tables that some operations of a program could reach. */
export class Reach {
  private readonly tables = new Set<string>();

  constructor({ components }: Program, isWanted: (operation: Operation) => boolean) {
    for (const { operation } of components) {
      if (!isWanted(operation) || !('place' in operation) || operation.kind === 'eval') continue;
      const { length } = 'template' in operation ? operation.template : operation.fields;
      this.tables.add(`${length} ${operation.place.kind === 'location' ? operation.place.name : ''}`);
    }
  }

  includes({ name }: Location, length: number): boolean {
    return this.tables.size > 0 && (this.tables.has(`${length} ${name}`) || this.tables.has(`${length} `));
  }
}

/** Only these can tell that a tuple is not there yet. To `in` and `read`, a later `out` is just a longer wait. */
export function seesAbsence(operation: Operation): boolean {
  return (
    operation.kind === 'readall' ||
    operation.kind === 'update' ||
    (operation.kind === 'match' && operation.probe !== undefined)
  );
}

/** Only `readall` can tell in which order tuples came. */
export function seesOrder(operation: Operation): boolean {
  return operation.kind === 'readall';
}

/** Only a daemon at its resting place can tell whether background work has put a tuple. */
export function seesOrigin(operation: Operation): boolean {
  return operation.kind === 'match' && operation.idle;
}
