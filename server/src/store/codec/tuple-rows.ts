import { toJson } from '../../model/value-text.js';
import { List, Location, ProcValue, RecordValue, type Tuple, type Value } from '../../model/values.js';
import type { LineRow, TupleRow } from '../rows.js';
import type { Line, StoredTuple } from '../store.js';
import { Decoder } from './decoder.js';
import { Encoder } from './encoder.js';

const inlineEncoder = new Encoder();
const inlineDecoder = new Decoder();

export function tupleRow(
  { id, fields: tuple, background }: StoredTuple,
  { name }: Location,
): TupleRow & { tuple: Tuple } {
  const [fields, exact] = textsOf(tuple);
  return { id, location: name, length: tuple.length, tuple, fields, exact, background };
}

/** A printed line is JSON too, since it can hold half a surrogate pair. */
export function lineRow(line: Line): LineRow {
  if (typeof line === 'string') return { line: JSON.stringify(line), output: null, exact: null };
  const [fields, exact] = textsOf(line.fields);
  return { line: fields, output: line.output, exact };
}

export function lineOf({ line, output, exact }: LineRow): Line {
  return output === null
    ? (JSON.parse(line) as string)
    : { output, fields: fieldsOf({ fields: line, exact }) };
}

function textsOf(tuple: Tuple): [fields: string, exact: string | null] {
  if (tuple.every((field) => typeof field !== 'object')) return [JSON.stringify(tuple), null];
  return [`[${tuple.map(toJson).join()}]`, tuple.every(survivesJson) ? null : inlineEncoder.value(tuple)];
}

export function fieldsOf({ fields, exact }: Pick<TupleRow, 'fields' | 'exact'>): Tuple {
  return exact === null
    ? (JSON.parse(fields) as unknown[]).map(fromJson)
    : (inlineDecoder.slots(exact) as Tuple);
}

/** A record could pass for a location and a proc for a record, and JavaScript would move its numeric keys to the front. */
function survivesJson(value: Value): boolean {
  if (value instanceof List) return value.toArray().every(survivesJson);
  if (!(value instanceof RecordValue)) return !(value instanceof ProcValue);
  return [...value.entries].every(
    ([key, item]) => key !== '$location' && !/^\d+$/.test(key) && survivesJson(item),
  );
}

function fromJson(json: unknown): Value {
  if (typeof json !== 'object' || json === null) return json as Value;
  if (Array.isArray(json)) return List.of(json.map(fromJson));
  if ('$location' in json) return new Location(json.$location as string);
  return new RecordValue(new Map(Object.entries(json).map(([key, item]) => [key, fromJson(item)])));
}
