import { ProgramError } from './errors.js';
import { withCommas } from './limits.js';
import { depthAround, List } from './list.js';

export { checkListLength, checkValueDepth, List } from './list.js';

export type Value = string | number | boolean | null | List | RecordValue | Location;
export type Tuple = readonly Value[];

export const TYPE_NAMES = ['string', 'number', 'boolean', 'list', 'record', 'location'] as const;
export type TypeName = (typeof TYPE_NAMES)[number];

export class Location {
  constructor(readonly name: string) {}

  /** The name as a program gets to see it, as opposed to the runtime. */
  get text(): string {
    return this.name;
  }

  /** Made by a `newloc` inside braces. No declared name can hold the `#`. */
  get isFresh(): boolean {
    return this.name.includes('#');
  }
}

/** Where the main process and the triggers run. */
export const HOME = new Location('self');

export class RecordValue {
  readonly depth: number;

  constructor(readonly entries: ReadonlyMap<string, Value>) {
    this.depth = depthAround([...entries.values()]);
  }
}

export function isInRange(number: number): boolean {
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER;
}

export const NUMBER_RANGE = `±${withCommas(Number.MAX_SAFE_INTEGER)}`;

/** Every computed number passes through here: it must be in range, and adding zero turns -0 into 0. */
export function checkNumber(number: number): number {
  if (!isInRange(number)) throw new ProgramError(`The number ${number} is beyond ${NUMBER_RANGE}.`);
  return number + 0;
}

/** The number that a text spells in decimal, blanks around it aside. */
export function spelledNumber(text: string): number | undefined {
  return /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : undefined;
}

export function typeOf(value: Value): TypeName | 'null' {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return 'number';
  if (typeof value === 'boolean') return 'boolean';
  if (value instanceof List) return 'list';
  return value instanceof RecordValue ? 'record' : 'location';
}

export function isTypeName(word: string | undefined): word is TypeName {
  return TYPE_NAMES.includes(word as TypeName);
}

export function equal(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (typeof left !== 'object' || left === null) return false;
  if (left instanceof Location) return right instanceof Location && left.name === right.name;
  if (left instanceof List) {
    if (!(right instanceof List) || left.length !== right.length) return false;
    for (let index = 0; index < left.length; index++) {
      if (!equal(left.at(index), right.at(index))) return false;
    }
    return true;
  }
  if (!(right instanceof RecordValue) || left.entries.size !== right.entries.size) return false;
  for (const [key, value] of left.entries) {
    const other = right.entries.get(key);
    if (other === undefined || !equal(value, other)) return false;
  }
  return true;
}
