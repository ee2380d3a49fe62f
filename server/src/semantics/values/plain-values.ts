import { parse } from 'lossless-json';
import { ProgramError } from '../../model/errors.js';
import { checkNumber, isInRange } from '../../model/numbers.js';
import {
  checkValueDepth,
  List,
  Location,
  RecordValue,
  type ProcValue,
  type Value,
} from '../../model/values.js';
import { detached } from './texts.js';

/** The objects that stand for locations and procs in JavaScript. Only these come back as such, never a look-alike. */
const standIns = new WeakMap<object, Location | ProcValue>();

export function toPlain(value: Value): unknown {
  if (value instanceof List) return value.toArray().map(toPlain);
  if (value instanceof RecordValue)
    return Object.fromEntries([...value.entries].map(([key, item]) => [key, toPlain(item)]));
  if (typeof value !== 'object' || value === null) return value;
  const object = Object.freeze(
    value instanceof Location ? { $location: value.text } : { $proc: value.name, args: toPlain(value.args) },
  );
  standIns.set(object, value);
  return object;
}

export function fromPlain(plain: unknown, depth = 1): Value {
  if (plain === null || typeof plain === 'string' || typeof plain === 'boolean') return plain;
  if (typeof plain === 'number') {
    if (Number.isNaN(plain)) throw new ProgramError('NaN is not a value.');
    return checkNumber(plain);
  }
  if (typeof plain !== 'object')
    throw new ProgramError(`${plain === undefined ? 'undefined' : `A ${typeof plain}`} is not a value.`);

  const original = standIns.get(plain);
  if (original) return original;
  checkValueDepth(depth);
  if (Array.isArray(plain)) return List.of(Array.from(plain, (item) => fromPlain(item, depth + 1)));
  const kind = Object.prototype.toString.call(plain).slice('[object '.length, -1);
  if (kind !== 'Object') throw new ProgramError(`A ${kind} is not a value.`);
  return new RecordValue(
    new Map(Object.entries(plain).map(([key, item]) => [key, fromPlain(item, depth + 1)])),
  );
}

/** A number beyond the range arrives as a string of its text. Throws a SyntaxError. */
export function parseJson(text: string): unknown {
  // The built-in parser is several times faster, and in range up to 15 digits without an exponent.
  if (!/\d{16}|\d[eE]\+?\d+\s*([,\]}]|$)/.test(text)) return JSON.parse(text);
  return parse(text, undefined, {
    parseNumber: (digits) => (isInRange(Number(digits)) ? Number(digits) : detached(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}
