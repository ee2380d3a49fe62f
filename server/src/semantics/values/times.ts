import { ProgramError } from '../../model/errors.js';
import { spelledNumber } from '../../model/numbers.js';
import { preview } from '../../model/value-text.js';
import type { Value } from '../../model/values.js';
import { expectNumber, expectString, wrongType } from './expect.js';
import { DAY } from './time/calendar.js';
import { readerOf } from './time/format-reader.js';
import { writerOf } from './time/format-writer.js';
import { readIso, writeIso } from './time/iso.js';
import { UTC, zoneNamed, type Zone } from './time/zones.js';

/** JavaScript's dates end a few days later, which leaves room for any offset. */
const LATEST = (100_000_000 - 3) * DAY;

/** Milliseconds since 1970 for a text in ISO 8601, which is in UTC unless it has an offset. Undefined for any other text. */
export function isoTime(text: string): number | undefined {
  // `2027` and `20270101` are dates too, but in a field they are more likely a count.
  if (text[7] !== '-' && spelledNumber(text) !== undefined) return undefined;
  const time = readIso(text, UTC);
  return Number.isNaN(time) ? undefined : time;
}

/** The reverse, in UTC, with milliseconds only if there are any. A time beyond all dates stays a number. */
export function isoText(time: number): string {
  return Math.abs(time) <= LATEST ? writeIso(Math.floor(time), UTC) : String(time);
}

/** The language's `time`. */
export function timeOf(value: Value, format: Value = null, zoneName: Value = null): number {
  const [text, zone] = [expectString('time', value), zoneOf("time's zone", zoneName)];
  if (format !== null) return readerOf(expectString("time's format", format))(text, zone);
  const time = readIso(text, zone);
  if (!Number.isNaN(time)) return time;
  const advice =
    spelledNumber(text) === undefined
      ? 'It needs a real date in ISO 8601, such as "2027-01-31T09:30:00Z", or a format: time(text, "dd/MM/yyyy").'
      : 'For seconds since 1970 write num(text) * 1s, and for milliseconds num(text).';
  throw new ProgramError(`time cannot read ${preview(text, 60)}. ${advice}`);
}

/** The language's `date`. */
export function dateOf(value: Value, format: Value = null, zoneName: Value = null): string {
  const [time, zone] = [Math.floor(expectNumber('date', value)), zoneOf("date's zone", zoneName)];
  if (Math.abs(time) > LATEST) throw wrongType('date', 'a time within 273,000 years of 1970', value);
  return format === null ? writeIso(time, zone) : writerOf(expectString("date's format", format))(time, zone);
}

function zoneOf(user: string, name: Value): Zone {
  return name === null ? UTC : zoneNamed(expectString(user, name));
}
