import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { dateOf, isoText, isoTime, timeOf } from '../../server/src/semantics/values/times.js';

const ZONES = ['UTC', 'Europe/Copenhagen', 'America/St_Johns', 'Australia/Lord_Howe', 'Pacific/Apia'];
const zones = fc.constantFrom(...ZONES);
const between = (from: string, to: string): fc.Arbitrary<number> =>
  fc.noBias(fc.integer({ min: Date.parse(from), max: Date.parse(to) }));
const times = fc.oneof(
  between('0000-01-03', '9999-12-29'),
  between('1961-01-03', '2060-12-29'),
  between('2027-03-27', '2027-03-29'),
  between('2011-12-29', '2011-12-31'),
);
const at = (time: number, zone: string): DateTime => DateTime.fromMillis(time, { zone, locale: 'en-US' });

/** Now and then with one character changed, added or dropped. */
const slips = fc.option(fc.tuple(fc.nat(30), fc.nat(1), fc.constantFrom('', ...'0123569:-+. TZa')), {
  freq: 2,
});
const slipped = (text: string, slip: [number, number, string] | null): string =>
  slip ? text.slice(0, slip[0]) + slip[2] + text.slice(slip[0] + slip[1]) : text;

function orNaN(read: () => number): number {
  try {
    return read();
  } catch {
    return NaN;
  }
}

test('the usual forms of ISO 8601 are read as Luxon reads them', () => {
  const clocks = fc.constantFrom('HH:mm', 'HH:mm:ss', 'HH:mm:ss.uuu', 'HH:mm:ss.SSS', "HH:mm:ss.SSS'999'");
  const offsets = fc.constantFrom('', "'Z'", 'ZZ', 'ZZZ', "'-03'");
  const formats = fc.option(fc.tuple(fc.constantFrom("'T'", ' '), clocks, offsets));
  fc.assert(
    fc.property(times, zones, formats, slips, (time, zone, format, slip) => {
      const text = slipped(at(time, zone).toFormat(`yyyy-MM-dd${format?.join('') ?? ''}`), slip);
      // Luxon is more lenient about the shape of the date, and the size of the offset.
      fc.pre(/^ ?\d{4}-\d\d-\d\d(?!.+[+-]([3-9]\d|2[4-9]|\d\d:?[6-9]))/.test(text));
      const expected = DateTime.fromISO(text.trim().replace(' ', 'T'), { zone: 'utc' }).toMillis();
      expect(isoTime(text) ?? NaN).toBe(expected);
    }),
    { numRuns: 2000 },
  );
});

test('a time is written as Luxon writes it', () => {
  const tokens = "yyyy yy M MMM d dd EEE kkkk WW o q D H HH h a m mm s ss S SSS Z ZZ ZZZ ZZZZ X : 'at' '' J";
  const formats = fc.array(fc.constantFrom(...tokens.split(' '), ' '), { maxLength: 4 });
  fc.assert(
    fc.property(times, zones, formats, (time, zone, parts) => {
      expect(dateOf(time, null, zone)).toBe(at(time, zone).toISO({ suppressMilliseconds: true }));
      expect(dateOf(time, parts.join(''), zone)).toBe(at(time, zone).toFormat(parts.join('')));
    }),
    { numRuns: 300 },
  );
});

test('a format is read as Luxon reads it', () => {
  const formats = fc.constantFrom(
    'dd/MMM/yyyy:HH:mm:ss ZZZ',
    "yyyy-MM-dd'T'HH:mm:ss.uZZ",
    'EEE, d MMMM yy h:mm a',
    'yyyyMdHms.S',
    'EEEE M/d/yyyy hh:mm:ss.SSS Z',
    'kkkk-WW-c HH',
  );
  fc.assert(
    fc.property(times, zones, formats, slips, (time, zone, format, slip) => {
      const text = slipped(at(time, zone).toFormat(format), slip);
      const read = DateTime.fromFormat(text, format, { zone: 'utc', locale: 'en-US', setZone: true });
      const expected = Math.abs(read.offset) < 24 * 60 ? read.toMillis() : NaN;
      expect(orNaN(() => timeOf(text, format))).toBe(expected);
    }),
    { numRuns: 800 },
  );
});

test.for<[string, string | null, string | null, string]>([
  ['2027-10-31 02:30', null, 'Europe/Copenhagen', '2027-10-31T00:30:00Z'],
  ['2027-10-31 03:00', null, 'Europe/Copenhagen', '2027-10-31T02:00:00Z'],
  ['2027-03-28 02:30', null, 'Europe/Copenhagen', '2027-03-28T01:30:00Z'],
  ['2027-03-28 03:00', null, 'Europe/Copenhagen', '2027-03-28T01:00:00Z'],
  ['7.11.2027 1:30', 'd.M.y H:mm', 'America/New_York', '2027-11-07T05:30:00Z'],
  ['4.4.2027 2:30 Australia/Sydney', 'd.M.y H:mm z', null, '2027-04-03T15:30:00Z'],
  ['2027-W01-1T09', null, '+02:00', '2027-01-04T07:00:00Z'],
  ['20270101T093000+0100', null, 'Asia/Tokyo', '2027-01-01T08:30:00Z'],
  ['2027-032', null, null, '2027-02-01T00:00:00Z'],
  ['2027-02', null, null, '2027-02-01T00:00:00Z'],
  ['20270201', null, null, '2027-02-01T00:00:00Z'],
  ['09:30', null, null, '1970-01-01T09:30:00Z'],
  ['09:30', 'HH:mm', 'America/New_York', '1970-01-01T14:30:00Z'],
  ['09:30 -5', 'HH:mm Z', null, '1970-01-01T14:30:00Z'],
  ['mar  5', 'MMM  d', null, '1970-03-05T00:00:00Z'],
  ['60', 'yy', null, '2060-01-01T00:00:00Z'],
  ['61', 'yy', null, '1961-01-01T00:00:00Z'],
])('%s as %s in %s is %s, on any day and machine', ([text, format, zone, expected]) => {
  expect(isoText(timeOf(text, format, zone))).toBe(expected);
});

test('a field that is a bare number, or no real date, is no time', () => {
  const texts = [
    '1798761600',
    '20270101',
    ' 2027',
    '2027-02-29',
    '12-05',
    '2027 12-05',
    '2027-01-01T00:00+24:00',
    '',
  ];
  expect(texts.map(isoTime)).toEqual(texts.map(() => undefined));
  expect(isoTime(' 1970-01-01 00:00:01 ')).toBe(1000);
});

test('an offset of a day or more is refused, in a text and as a zone', () => {
  expect(() => timeOf('2027-01-01 +9999', 'yyyy-MM-dd ZZZ')).toThrow('no such offset');
  expect(() => timeOf('2027-01-01', null, '+99:00')).toThrow('no time zone');
});
