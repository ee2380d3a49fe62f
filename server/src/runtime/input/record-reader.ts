import type { InputParameter } from '../../model/operations.js';
import { preview } from '../../model/value-text.js';
import type { Tuple, Value } from '../../model/values.js';
import { readAs, spellingOf } from '../values/typed-text.js';
import { RecordError } from './input-error.js';

/** Turns the lines of one format into records. Both methods throw a `RecordError`. */
export interface RecordReader {
  /** Undefined if the line is not a record, or not the end of one. */
  read(text: string, line: number): Tuple | undefined;
  finish?(): void;
}

/** Parameters find their fields by name, ignoring case, spaces, `-` and `_`. */
export function looseName(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/** A field of a table or a line of text: as it is, unless the parameter has a type. */
export function typedField({ name = '_', type }: InputParameter, text: string, line: number): Value {
  if (!type) return text;
  if (text.trim() === '') return null;
  const value = readAs(type, text);
  if (value === undefined)
    throw new RecordError(line, `${name} is ${preview(text, 60)}, which is not ${spellingOf(type, text)}`);
  return value;
}

export function textReader(parameter: InputParameter): RecordReader {
  return { read: (text, line) => [typedField(parameter, text, line)] };
}
