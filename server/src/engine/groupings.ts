import { remember } from '../collections/undo.js';
import type { Grouping } from '../model/storm-topology.js';

/** Chooses, for each tuple on one stream, the tasks of one subscriber that get it. */
export class Router<Task> {
  private readonly singletons: (readonly Task[])[];
  private readonly positions: readonly number[];
  private turn = 0;

  constructor(
    private readonly grouping: Grouping,
    streamFields: readonly string[],
    private readonly tasks: readonly Task[],
  ) {
    this.singletons = tasks.length === 1 ? [] : tasks.map((task) => [task]);
    this.positions =
      grouping.type === 'fields' ? grouping.fields.map((field) => streamFields.indexOf(field)) : [];
  }

  targets(values: readonly unknown[]): readonly Task[] {
    const count = this.tasks.length;
    if (count === 1 || this.grouping.type === 'all') return this.tasks;
    return this.singletons[this.choose(values, count)] as readonly Task[];
  }

  private choose(values: readonly unknown[], count: number): number {
    if (this.grouping.type === 'shuffle') {
      remember(this);
      return (this.turn = (this.turn + 1) % count);
    }
    if (this.grouping.type === 'global') return 0;
    const hash = javaHash(this.positions.map((position) => values[position]));
    return ((hash % count) + count) % count;
  }
}

const doubleBits = new DataView(new ArrayBuffer(8));

/** Java's `hashCode` of the value as it would arrive over multilang, so that keys go where Storm sends them. */
export function javaHash(value: unknown): number {
  if (value === null || value === undefined) return 0;
  if (typeof value === 'boolean') return value ? 1231 : 1237;
  if (Array.isArray(value))
    return value.reduce((hash: number, item) => (Math.imul(31, hash) + javaHash(item)) | 0, 1);
  if (typeof value === 'number') {
    if ((value | 0) === value) return value;
    if (Number.isSafeInteger(value)) doubleBits.setBigInt64(0, BigInt(value));
    else doubleBits.setFloat64(0, value);
    return doubleBits.getInt32(0) ^ doubleBits.getInt32(4);
  }
  if (typeof value !== 'string')
    throw new Error('A fields grouping needs strings, numbers, booleans or lists of them.');
  let hash = 0;
  for (let index = 0; index < value.length; index++)
    hash = (Math.imul(31, hash) + value.charCodeAt(index)) | 0;
  return hash;
}
