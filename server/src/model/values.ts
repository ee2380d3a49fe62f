import { LimitError, ProgramError } from './errors.js';
import { LIMITS, withCommas } from './limits.js';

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

/** Below this length a copy is as cheap as sharing, and keeps nothing else alive. */
const SHARED_FROM = 16;

/** An immutable window on an append-only buffer, so that `xs + [x]` and `slice` need not copy. */
export class List {
  private constructor(
    /** Never changed but by appending. Only an encoder has reason to look at it. */
    readonly buffer: Value[],
    readonly start: number,
    readonly length: number,
    readonly depth: number,
  ) {}

  /** Takes over the array. */
  static of(items: Value[]): List {
    checkListLength(items.length);
    return new List(items, 0, items.length, depthAround(items));
  }

  /** Takes over the arrays. */
  static ofTuples(tuples: readonly Value[][]): List {
    return List.of(tuples.map((tuple) => List.of(tuple)));
  }

  /** The index must be in range. */
  at(index: number): Value {
    return this.buffer[this.start + index] as Value;
  }

  toArray(): Value[] {
    return this.buffer.slice(this.start, this.start + this.length);
  }

  concat(other: List): List {
    const length = checkListLength(this.length + other.length);
    const canGrowInPlace = this.length >= SHARED_FROM && this.start + this.length === this.buffer.length;
    const buffer = canGrowInPlace ? this.buffer : this.toArray();
    for (let index = 0; index < other.length; index++) buffer.push(other.at(index));
    return new List(buffer, canGrowInPlace ? this.start : 0, length, Math.max(this.depth, other.depth));
  }

  /** The bounds must be in range and in order. */
  slice(from: number, to: number): List {
    const length = to - from;
    return length >= SHARED_FROM && length * 2 >= this.buffer.length
      ? new List(this.buffer, this.start + from, length, this.depth)
      : List.of(this.buffer.slice(this.start + from, this.start + to));
  }
}

export class RecordValue {
  readonly depth: number;

  constructor(readonly entries: ReadonlyMap<string, Value>) {
    this.depth = depthAround([...entries.values()]);
  }
}

export function checkListLength(length: number): number {
  if (length > LIMITS.listLength) {
    throw new LimitError(
      `This list would have ${withCommas(length)} elements; the limit is ${withCommas(LIMITS.listLength)}.`,
    );
  }
  return length;
}

export function checkValueDepth(depth: number): number {
  if (depth > LIMITS.valueDepth) {
    throw new LimitError(`Lists and records can be nested at most ${withCommas(LIMITS.valueDepth)} deep.`);
  }
  return depth;
}

function depthAround(items: readonly Value[]): number {
  let deepest = 0;
  for (const item of items) {
    if (typeof item === 'object' && (item instanceof List || item instanceof RecordValue)) {
      deepest = Math.max(deepest, item.depth);
    }
  }
  return checkValueDepth(deepest + 1);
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
