import { canonical } from '../model/value-text.js';
import { typeOf, type Location, type Tuple, type Value } from '../model/values.js';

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

/** True only if the two tuples have the same key for the shape. */
export function agreeOn(shape: string, a: Tuple, b: Tuple): boolean {
  for (let index = 0; index < shape.length; index++)
    if (shape[index] !== ANYTHING && a[index] !== b[index]) return false;
  return true;
}

function keyOf(wanted: Tuple): Key {
  // The usual key is one word or number, and can stand for itself.
  const only = wanted.length === 1 ? wanted[0] : undefined;
  if (typeof only === 'number' || (typeof only === 'string' && only.charCodeAt(0) !== 0)) return only;
  let key = '\0';
  for (const value of wanted) key += `${canonical(value)},`;
  return key;
}
