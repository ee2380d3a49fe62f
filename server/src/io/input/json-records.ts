import { messageOf, ProgramError } from '../../model/errors.js';
import type { InputParameter } from '../../model/operations.js';
import { listed } from '../../model/prose.js';
import { describe } from '../../model/value-text.js';
import { typeOf, type Value } from '../../model/values.js';
import { fromPlain, parseJson } from '../../semantics/values/plain-values.js';
import type { Wanted } from './batches.js';
import type { LineReader } from './lines.js';
import type { MissingKeys } from './missing-keys.js';
import { FieldName } from './names.js';
import { Unreadable, type SourceRecord } from './source.js';
import { isBlank } from './split-row.js';
import { numberForTime, typedField } from './typed-field.js';

type JsonObject = Record<string, unknown>;

/** For each format, the causes for text that is no JSON, and for JSON that is no object. */
const CAUSES = {
  jsonl: {
    broken: (text: string, detail: string) =>
      `this line is not a whole JSON object (${detail})${/^\s*(\{\s*$|\[)|\},\s*$/.test(text) ? '. For an array, or objects of several lines, add --input-format json' : ''}`,
    other: 'this line is not a JSON object. For an array of them, add --input-format json',
  },
  json: {
    broken: (text: string, detail: string) =>
      `this record is not valid JSON (${detail})${text.startsWith('{') ? '' : '. To read lines, add --input-format text'}`,
    other: 'this record is not a JSON object. To read lines, add --input-format text',
  },
  message: {
    broken: (text: string, detail: string) =>
      `this message is not valid JSON (${detail})${text.startsWith('{') ? '' : '. To read it as it is, add --input-format text'}`,
    other: 'this message is not a JSON object. To read it as it is, add --input-format text',
  },
};

/** Turns the text of a JSON object into a record. */
export class JsonRecords {
  private readonly names: readonly (FieldName | undefined)[];

  constructor(
    private readonly wanted: Wanted,
    private readonly format: keyof typeof CAUSES,
    private readonly missingKeys?: MissingKeys,
  ) {
    this.names = wanted.parameters.map((parameter) => FieldName.of(parameter));
  }

  of(text: string): SourceRecord {
    const causes = CAUSES[this.format];
    let object: unknown;
    try {
      object = JSON.parse(text);
    } catch (error) {
      return new Unreadable(causes.broken(text, messageOf(error).replace(/\s+/g, ' ')));
    }
    if (typeof object !== 'object' || object === null || Array.isArray(object))
      return new Unreadable(causes.other);
    this.missingKeys?.note(object);
    try {
      return this.valuesOf(object as JsonObject);
    } catch (error) {
      if (!(error instanceof ProgramError)) throw error;
      return this.exactly(text);
    }
  }

  /** Only the slower parser keeps a number beyond the range. */
  private exactly(text: string): SourceRecord {
    try {
      return this.valuesOf(parseJson(text) as JsonObject);
    } catch (error) {
      if (error instanceof RangeError) return new Unreadable('this record is nested too deeply');
      if (error instanceof ProgramError) return new Unreadable(error.message.slice(0, -1));
      throw error;
    }
  }

  private valuesOf(object: JsonObject): SourceRecord {
    const { parameters, isWhole } = this.wanted;
    const values = new Array<Value>(parameters.length);
    for (let position = 0; position < parameters.length; position++) {
      const name = this.names[position];
      const value = name ? fieldOf(object, name, parameters[position] as InputParameter) : null;
      if (value instanceof Unreadable) return value;
      values[position] = value;
    }
    if (isWhole) values.push(fromPlain(object));
    return values;
  }
}

function fieldOf(object: JsonObject, name: FieldName, parameter: InputParameter): Value | Unreadable {
  let plain = object[name.text];
  // Nothing that an object inherits is a string or a number, which saves most look-ups.
  if (typeof plain !== 'string' && typeof plain !== 'number' && !Object.hasOwn(object, name.text)) {
    const keys = Object.keys(object);
    const positions = name.findIn(keys);
    if (positions.length === 0) return null;
    if (positions.length > 1) {
      const rivals = listed(positions.map((position) => JSON.stringify(keys[position])));
      return new Unreadable(`${rivals} could each be ${name.label}`);
    }
    plain = object[keys[positions[0] as number] as string];
  }
  const value = fromPlain(plain);
  const { type } = parameter;
  if (!type || value === null || typeOf(value) === type) return value;
  if (type === 'time' && typeof value === 'string') return typedField(parameter, value);
  if (type === 'time' && typeof value === 'number') return numberForTime(parameter, String(value));
  return new Unreadable(`${name.label} is ${describe(value)}, not a ${type}`);
}

export function jsonLinesReader(records: JsonRecords): LineReader {
  return {
    read(text, line, found): void {
      if (!isBlank(text)) found.add(records.of(text), line, text);
    },
  };
}
