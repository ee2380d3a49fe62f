import { cached } from '../cached.js';
import { DAY, HOUR, MINUTE, SECOND } from './calendar.js';
import { tokensOf, type FormatToken } from './format-tokens.js';
import { luxon } from './luxon.js';
import type { Zone } from './zones.js';

/** `clock` is in milliseconds from midnight. */
type Part = (day: number, clock: number, offset: number) => string;

const padded = (width: number, count: number): string[] =>
  Array.from({ length: count }, (_, number) => String(number).padStart(width, '0'));

/** The unit that a token shows, and how many of them pass until it shows the same again. */
const CLOCK_TOKENS = new Map<string, [unit: number, count: number]>([
  ['H', [HOUR, 24]],
  ['m', [MINUTE, 60]],
  ['s', [SECOND, 60]],
  ['S', [1, 1000]],
]);

/** Writes a whole time. Luxon is asked once for each day and offset, unless the format has a rare token. */
export const writerOf = cached(256, (format: string): ((time: number, zone: Zone) => string) => {
  const parts = tokensOf(format).map(partFor);
  if (!parts.every((part) => part !== undefined))
    return (time, { rules }) => luxon().DateTime.fromMillis(time, { zone: rules }).toFormat(format);
  return (time, zone) => {
    const offset = zone.offsetAt(time);
    const day = Math.floor((time + offset) / DAY);
    const clock = (time + offset - day * DAY) | 0;
    let text = '';
    for (const part of parts) text += part(day, clock, offset);
    return text;
  };
});

function partFor({ text, isLiteral }: FormatToken): Part | undefined {
  if (isLiteral) return () => text;
  if (/^(HH?|mm?|ss?|S|SSS)$/.test(text)) {
    const [unit, count] = CLOCK_TOKENS.get(text.charAt(0)) as [number, number];
    const texts = padded(text.length, count);
    return (_, clock) => texts[((clock / unit) | 0) % count] as string;
  }
  const written = (time: number, minutesAhead = 0): string =>
    luxon()
      .DateTime.fromMillis(time, { zone: luxon().FixedOffsetZone.instance(minutesAhead) })
      .toFormat(text);
  if (/^[ha]/.test(text)) {
    const ofHour = cached(24, (hour: number) => written(hour * HOUR));
    return (_, clock) => ofHour((clock / HOUR) | 0);
  }
  if (/^[GyMLdDEckWnioq]/.test(text)) return cached(20_000, (day: number) => written(day * DAY));
  if (!/^Z{1,3}$/.test(text)) return undefined;
  const ofOffset = cached(1024, (offset: number) => written(0, offset / MINUTE));
  return (_day, _clock, offset) => ofOffset(offset);
}
