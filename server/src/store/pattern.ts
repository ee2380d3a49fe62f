import type { TemplateField } from '../model/expressions.js';
import { canonical } from '../model/value-text.js';
import { equal, typeOf, type Location, type Tuple, type Value } from '../model/values.js';

/** In a shape, a field that must equal a value, be of a type, or may be anything. */
export const BY_VALUE = '=';
export const BY_TYPE = ':';
export const ANYTHING = '_';

/** A template with its expressions evaluated. */
export interface Pattern {
  readonly location: Location;
  /** One of the three marks for each field. */
  readonly shape: string;
  /** For each field that is not `ANYTHING`, in order, the value or the name of the type. */
  readonly wanted: Tuple;
}

export function shapeOf(template: readonly TemplateField[]): string {
  return template
    .map((field) => (field.kind !== 'formal' ? BY_VALUE : field.type ? BY_TYPE : ANYTHING))
    .join('');
}

/** For a tuple of the pattern's length, which lies in the array from that position on. */
export function matches({ shape, wanted }: Pattern, cells: Tuple, at = 0): boolean {
  for (let index = 0, next = 0; index < shape.length; index++) {
    if (shape[index] === ANYTHING) continue;
    const field = cells[at + index] as Value;
    if (!equal(wanted[next++] as Value, shape[index] === BY_TYPE ? typeOf(field) : field)) return false;
  }
  return true;
}

export function isMatchAt(pattern: Pattern, location: Location, fields: Tuple): boolean {
  return (
    location.name === pattern.location.name &&
    fields.length === pattern.shape.length &&
    matches(pattern, fields)
  );
}

/** A tuple matches a pattern of its length exactly when, for that shape, both have the same key. */
export type Key = string | number;

export function keyOfPattern({ wanted }: Pattern): Key {
  return keyOf(wanted);
}

export function keyOfTuple(tuple: Tuple, shape: string): Key {
  const wanted: Value[] = [];
  for (let index = 0; index < shape.length; index++) {
    const field = tuple[index] as Value;
    if (shape[index] === BY_VALUE) wanted.push(field);
    else if (shape[index] === BY_TYPE) wanted.push(typeOf(field));
  }
  return keyOf(wanted);
}

export function keyOf(wanted: Tuple): Key {
  const only = wanted[0];
  return wanted.length === 1 && isOwnKey(only) ? only : joinedKey(wanted);
}

function joinedKey(wanted: Tuple): Key {
  let key = '\0';
  for (const value of wanted) key += `${canonical(value)},`;
  return key;
}

/** The usual key is one word or number, and can stand for itself. */
function isOwnKey(value: Value | undefined): value is Key {
  return typeof value === 'number' || (typeof value === 'string' && value.charCodeAt(0) !== 0);
}

/** `keyOfTuple` for one shape. The usual one asks for one value, and is quick to serve. */
export class Keys {
  private readonly only: number;

  constructor(readonly shape: string) {
    this.only = /^_*=_*$/.test(shape) ? shape.indexOf(BY_VALUE) : -1;
  }

  keyOf(tuple: Tuple): Key {
    const only = this.only < 0 ? undefined : tuple[this.only];
    return isOwnKey(only) ? only : keyOfTuple(tuple, this.shape);
  }

  /** The key of all that a pattern matches. Undefined unless that asks for at least what this shape does. */
  keyWithin({ shape, wanted }: Pattern): Key | undefined {
    const own: Value[] = [];
    for (let index = 0, next = 0; index < shape.length; next += Number(shape[index++] !== ANYTHING)) {
      if (this.shape[index] === ANYTHING) continue;
      if (this.shape[index] !== shape[index]) return undefined;
      if (index === this.only && isOwnKey(wanted[next])) return wanted[next] as Key;
      own.push(wanted[next] as Value);
    }
    return keyOf(own);
  }

  /** True only if the two tuples have the same key. */
  agreeOn(a: Tuple, b: Tuple): boolean {
    const { shape, only } = this;
    if (only >= 0) return a[only] === b[only];
    for (let index = 0; index < shape.length; index++)
      if (shape[index] !== ANYTHING && a[index] !== b[index]) return false;
    return true;
  }
}

export function withShape<Index extends { readonly shape: string }>(
  indexes: readonly Index[],
  shape: string,
): Index | undefined {
  for (const index of indexes) if (index.shape === shape) return index;
  return undefined;
}
