import type { InputParameter } from '../../model/operations.js';
import { preview } from '../../model/value-text.js';
import type { Tuple, Value } from '../../model/values.js';
import { detached } from '../../semantics/values/texts.js';
import { readAs, spellingOf } from '../../semantics/values/typed-text.js';
import { RecordError } from './record-error.js';

/** Turns the lines of one format into records. Both methods throw a `RecordError`. */
export interface RecordReader {
  /** Undefined if the line is not a record, or not the end of one. */
  read(text: string, line: number): Tuple | undefined;
  finish?(): void;
}

/** The name that finds the parameter's column or key. A bare `_` reads none. */
export function fieldName({ field, name }: InputParameter): string | undefined {
  return field ?? name;
}

/** That name for a message, as the program spells it. */
export function fieldLabel({ field, name = '_' }: InputParameter): string {
  return field === undefined ? name : preview(field, 60);
}

/** Parameters find their fields by name, ignoring case, spaces, `-` and `_`. */
export function looseName(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/** A field of a table or a line of text: as it is, unless the parameter has a type. */
export function typedField(parameter: InputParameter, text: string, line: number): Value {
  const { type } = parameter;
  if (!type) return detached(text);
  const value = readAs(type, text);
  if ((value === undefined || type === 'string') && text.trim() === '') return null;
  if (value === undefined)
    throw new RecordError(
      line,
      `${fieldLabel(parameter)} is ${preview(text, 60)}, which is not ${spellingOf(type, text)}`,
    );
  return value;
}

export function textReader(parameter: InputParameter): RecordReader {
  return { read: (text, line) => [typedField(parameter, text, line)] };
}
