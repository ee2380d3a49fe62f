import { cached } from '../cached.js';
import { DAY, digitAt, HOUR, MINUTE, SECOND, startOfDay, timeOfDay, twoDigitsAt } from './calendar.js';
import { luxon } from './luxon.js';
import { timeIn, UTC, type Zone } from './zones.js';

const [SPACE, PLUS, HYPHEN, POINT, ZERO, COLON, T, Z] = [0x20, 0x2b, 0x2d, 0x2e, 0x30, 0x3a, 0x54, 0x5a];

/** NaN for a text that is not ISO 8601, or names no real time. `zone` is for a text without an offset. */
export function readIso(text: string, zone: Zone): number {
  const time = readUsual(text, zone);
  return Number.isNaN(time) ? readAny(text.trim(), zone) : time;
}

/** `2027-01-01`, perhaps with `T09:30`, `:00`, `.25` and `Z` or `+01:00`. NaN leaves the verdict to Luxon. */
function readUsual(text: string, zone: Zone): number {
  const { length } = text;
  if (length < 10 || text.charCodeAt(4) !== HYPHEN || text.charCodeAt(7) !== HYPHEN) return NaN;
  const year = twoDigitsAt(text, 0) * 100 + twoDigitsAt(text, 2);
  let wall = startOfDay(year, twoDigitsAt(text, 5), twoDigitsAt(text, 8));
  let at = 10;
  if (length > at) {
    const mark = text.charCodeAt(at);
    if (length < 16 || (mark !== T && mark !== SPACE) || text.charCodeAt(13) !== COLON) return NaN;
    const hasSeconds = length >= 19 && text.charCodeAt(16) === COLON;
    wall += timeOfDay(twoDigitsAt(text, 11), twoDigitsAt(text, 14), hasSeconds ? twoDigitsAt(text, 17) : 0);
    at = hasSeconds ? 19 : 16;
    if (hasSeconds && length > 20 && text.charCodeAt(at) === POINT && digitAt(text, 20) >= 0) {
      for (let scale = 100, digit; ++at < 29 && (digit = digitAt(text, at)) >= 0; scale = (scale / 10) | 0)
        wall += digit * scale;
    }
  }
  if (Number.isNaN(wall)) return NaN;
  return at === length ? timeIn(zone, wall) : wall - offsetFrom(text, at);
}

/** The offset that is the rest of the text, or NaN. */
function offsetFrom(text: string, at: number): number {
  const [sign, rest] = [text.charCodeAt(at), text.length - at];
  if (sign === Z) return rest === 1 ? 0 : NaN;
  const hasMinutes = rest === 5 || (rest === 6 && text.charCodeAt(at + 3) === COLON);
  if ((sign !== PLUS && sign !== HYPHEN) || !(hasMinutes || rest === 3)) return NaN;
  const size = timeOfDay(twoDigitsAt(text, at + 1), hasMinutes ? twoDigitsAt(text, text.length - 2) : 0, 0);
  return sign === PLUS ? size : -size;
}

// Luxon alone would also take `270101` for a month, `2027 12-05` for a year with an hour, and `+99:99` for an offset.
const WHOLE_DATE = /[+-]\d{6}-\d\d-\d\d|\d{4}(?:-\d\d-\d\d|\d{4}|-?\d{3}|-W\d\d-\d|W\d{3})/;
const PART_OF_DATE = /\d{4}(?:-\d\d|-?W\d\d)?$/;
const CLOCK = /[T ]([\d:.,]+)(Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?/;
const PARTS = new RegExp(`^(${WHOLE_DATE.source}|${PART_OF_DATE.source})(?:${CLOCK.source})?$`, 'i');

function readAny(text: string, zone: Zone): number {
  const [, date, clock = '00', offset] = PARTS.exec(text.replace(/^T?(?=\d\d:)/, '1970-01-01T')) ?? [];
  if (date === undefined) return NaN;
  const { DateTime } = luxon();
  const time = DateTime.fromISO(`${date}T${clock}${offset ?? ''}`).toMillis();
  return offset || Number.isNaN(time) ? time : timeIn(zone, time);
}

const dateOf = cached(20_000, (day: number) => new Date(day * DAY).toISOString().slice(0, -14));

/** With milliseconds only if there are any. The time must be whole. */
export function writeIso(time: number, zone: Zone): string {
  const offset = zone.offsetAt(time);
  const day = Math.floor((time + offset) / DAY);
  const clock = (time + offset - day * DAY) | 0;
  const [hour, minute, second] = [
    (clock / HOUR) | 0,
    ((clock / MINUTE) | 0) % 60,
    ((clock / SECOND) | 0) % 60,
  ];
  const millisecond = clock % SECOND;
  // prettier-ignore
  const text = dateOf(day) + String.fromCharCode(
    T, tens(hour), ones(hour), COLON, tens(minute), ones(minute), COLON, tens(second), ones(second),
  );
  const fraction =
    millisecond === 0
      ? ''
      : String.fromCharCode(POINT, tens((millisecond / 10) | 0), tens(millisecond), ones(millisecond));
  return text + fraction + (zone === UTC ? 'Z' : offsetText(offset));
}

const offsetText = cached(1024, (offset: number) => {
  const { FixedOffsetZone } = luxon();
  return FixedOffsetZone.instance(offset / MINUTE).formatOffset(0, 'short');
});

function tens(number: number): number {
  return ZERO + (((number / 10) | 0) % 10);
}

function ones(number: number): number {
  return ZERO + (number % 10);
}
