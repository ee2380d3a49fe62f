import { messageOf, ProgramError } from '../../model/errors.js';
import type { InputParameter } from '../../model/operations.js';
import { listed } from '../../model/prose.js';
import { describe } from '../../model/value-text.js';
import { typeOf, type Value } from '../../model/values.js';
import { fromPlain, parseJson } from '../../semantics/values/plain-values.js';
import { RecordError } from './record-error.js';
import { fieldLabel, fieldName, looseName, type RecordReader } from './record-reader.js';

/** Keys repeat from line to line, but an endless input may also bring new ones for ever. */
const KEYS_REMEMBERED = 10_000;

export function jsonReader(parameters: readonly InputParameter[]): RecordReader {
  const wanted = parameters.map((parameter) => {
    const name = fieldName(parameter);
    return { name, type: parameter.type, label: fieldLabel(parameter), loose: name && looseName(name) };
  });
  const looseKeys = new Map<string, string>();
  const loosen = (key: string): string => {
    if (looseKeys.size > KEYS_REMEMBERED) looseKeys.clear();
    if (!looseKeys.has(key)) looseKeys.set(key, looseName(key));
    return looseKeys.get(key) as string;
  };

  const keyFor = (
    object: Record<string, unknown>,
    { loose, label }: (typeof wanted)[number],
    line: number,
  ): string | undefined => {
    const keys = Object.keys(object).filter((key) => loosen(key) === loose);
    if (keys.length > 1)
      throw new RecordError(line, `${listed(keys.map((key) => JSON.stringify(key)))} could each be ${label}`);
    return keys[0];
  };
  const fieldsOf = (object: Record<string, unknown>, line: number): Value[] => {
    const values = new Array<Value>(wanted.length);
    for (let position = 0; position < values.length; position++) {
      const field = wanted[position] as (typeof wanted)[number];
      const { name, type, label } = field;
      const key = name === undefined || Object.hasOwn(object, name) ? name : keyFor(object, field, line);
      const value = (values[position] = key === undefined ? null : fieldValue(object[key], label, line));
      if (type && value !== null && typeOf(value) !== type)
        throw new RecordError(line, `${label} is ${describe(value)}, not a ${type}`);
    }
    return values;
  };

  return {
    read: (text, line) => {
      if (text.trim() === '') return undefined;
      try {
        return fieldsOf(parseObject(JSON.parse, text, line), line);
      } catch {
        // Perhaps for an integer beyond the range, which only the slower parser keeps.
        return fieldsOf(parseObject(parseJson, text, line), line);
      }
    },
  };
}

function parseObject(parse: (text: string) => unknown, text: string, line: number): Record<string, unknown> {
  let parsed: unknown;
  try {
    parsed = parse(text);
  } catch (error) {
    throw new RecordError(line, `this line is not a whole JSON object (${messageOf(error)})`);
  }
  if (typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed))
    return parsed as Record<string, unknown>;
  throw new RecordError(line, 'this line is not a JSON object. JSON Lines holds one {…} on each line');
}

function fieldValue(plain: unknown, label: string, line: number): Value {
  try {
    return fromPlain(plain);
  } catch (error) {
    throw error instanceof ProgramError
      ? new RecordError(line, `${label}: ${error.message.slice(0, -1)}`)
      : error;
  }
}
