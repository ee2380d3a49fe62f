import { List, Location, ProcValue, RecordValue, typeOf, type Tuple, type Value } from './values.js';

/** The language's `str`. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  return value instanceof Location ? value.text : toJson(value);
}

/** Compact JSON with a record's keys in the order they were written. */
export function toJson(value: Value): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Location) return JSON.stringify({ $location: value.text });
  if (value instanceof List) return `[${value.toArray().map(toJson).join(',')}]`;
  if (value instanceof ProcValue) return `{"$proc":${quoted(value.name)},"args":${toJson(value.args)}}`;
  let members = '';
  value.entries.forEach((item, key) => (members += `${members && ','}${quoted(key)}:${toJson(item)}`));
  return `{${members}}`;
}

/** `JSON.stringify`, which is slow to start for a text that needs no escape. */
function quoted(text: string): string {
  return /^[ !#-[\]-\ud7ff]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
}

/** A text that two values share exactly when they are equal. */
export function canonical(value: Value): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Location) return `@${value.name}`;
  if (value instanceof List) return `[${value.toArray().map(canonical).join(',')}]`;
  if (value instanceof ProcValue) return `&${value.name}${canonical(value.args)}`;
  const entries = [...value.entries].map(([key, item]) => `${JSON.stringify(key)}:${canonical(item)}`);
  return `{${entries.sort().join(',')}}`;
}

const PREVIEW_LENGTH = 120;

/** A value as a program would write it, cut short after about `room` characters however large it is. */
export function preview(value: Value, room: number = PREVIEW_LENGTH): string {
  if (typeof value === 'string') {
    return JSON.stringify(
      value.length > room ? `${value.slice(0, room).replace(/[\uD800-\uDBFF]$/, '')}…` : value,
    );
  }
  if (value instanceof List) {
    return `[${previewItems(value.length, room, (index, left) => preview(value.at(index), left))}]`;
  }
  if (value instanceof RecordValue) {
    const entries = value.entries.entries();
    const nextEntry = (_: number, left: number): string => {
      const [key, item] = entries.next().value as [string, Value];
      return `${keyText(key, left)}: ${preview(item, left)}`;
    };
    return `{${previewItems(value.entries.size, room, nextEntry)}}`;
  }
  if (value instanceof ProcValue)
    return `proc ${value.name}(${preview(value.args, room - value.name.length - 5).slice(1, -1)})`;
  return toText(value);
}

/** A record's key or an output's column, in quotes unless it is a short name. */
export function keyText(key: string, room: number = PREVIEW_LENGTH): string {
  return /^[\p{L}_][\p{L}\p{N}_]{0,40}$/u.test(key) ? key : preview(key, room);
}

export function previewTuple(tuple: Tuple, room: number = PREVIEW_LENGTH): string {
  return `<${previewItems(tuple.length, room, (index, left) => preview(tuple[index] as Value, left))}>`;
}

function previewItems(count: number, room: number, item: (index: number, room: number) => string): string {
  const parts: string[] = [];
  let left = room - 2;
  while (parts.length < count && left > 0) {
    const part = item(parts.length, left);
    parts.push(part);
    left -= part.length + 2;
  }
  return (parts.length < count ? [...parts, '…'] : parts).join(', ');
}

/** For error messages: `the string "a"`, `null`. */
export function describe(value: Value): string {
  if (value === null) return 'null';
  return value instanceof ProcValue
    ? `the ${preview(value, 60)}`
    : `the ${typeOf(value)} ${preview(value, 60)}`;
}
