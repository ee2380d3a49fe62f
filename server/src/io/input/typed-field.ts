import { spelledNumber } from '../../model/numbers.js';
import type { InputParameter } from '../../model/operations.js';
import { preview } from '../../model/value-text.js';
import type { Value } from '../../model/values.js';
import { detached } from '../../semantics/values/texts.js';
import { readAs, spellingOf } from '../../semantics/values/typed-text.js';
import { fieldLabel } from './names.js';
import { Unreadable } from './source.js';

/** What databases, R and spreadsheets write for a missing value. */
const NULL_WORDS = new Set(['', '\\N', 'NULL', 'NA', 'N/A']);

export function isNullWord(text: string): boolean {
  return NULL_WORDS.has(text.trim());
}

/** A field that is given as text: as it is, unless the parameter has a type. */
export function typedField(parameter: InputParameter, text: string): Value | Unreadable {
  const { type } = parameter;
  if (!type) return detached(text);
  if (type === 'string') return text.trim() === '' ? null : detached(text);
  const value = readAs(type, text);
  if (value !== undefined) return value;
  if (isNullWord(text)) return null;
  if (type === 'time' && spelledNumber(text) !== undefined) return numberForTime(parameter, text.trim());
  return new Unreadable(
    `${fieldLabel(parameter)} is ${preview(text, 60)}, which is not ${spellingOf(type, text)}`,
  );
}

export function numberForTime(parameter: InputParameter, number: string): Unreadable {
  const { name = 'ts' } = parameter;
  return new Unreadable(
    `${fieldLabel(parameter)} is the bare number ${number}, which could be seconds or milliseconds. Read it as ${name}:number and, for seconds, write ${name} * 1s, as in 'by ${name} * 1s'`,
  );
}
