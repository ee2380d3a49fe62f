import { digitAt, startOfDay, timeOfDay, twoDigitsAt } from './calendar.js';
import { tokensOf, type FormatToken } from './format-tokens.js';
import { luxon } from './luxon.js';
import { timeIn, type Zone } from './zones.js';

const [YEAR, MONTH, DAY_OF_MONTH, HOURS, MINUTES, SECONDS, MILLISECONDS, HALF, WEEKDAY, OFFSET] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
] as const;

/** What the text has given so far. NaN is for a field that has no default. */
const fields: number[] = [];
const DEFAULTS = [1970, 1, 1, 0, 0, 0, 0, NaN, NaN, NaN];

/** Reads one token into `fields`, and gives the index after it, or -1. */
type Step = (text: string, at: number) => number;

/**
 * A quick reader for the usual tokens, in texts that spell them in the usual way. It gives NaN for all else, which
 * leaves the verdict to Luxon.
 */
export function scannerOf(format: string): (text: string, zone: Zone) => number {
  const tokens = tokensOf(format);
  const steps = tokens.map(stepFor);
  const letters = tokens.filter(({ isLiteral }) => !isLiteral).map(({ text }) => text.charAt(0));
  const isPlain =
    letters.length > 0 &&
    new Set(letters).size === letters.length &&
    !(letters.includes('H') && (letters.includes('h') || letters.includes('a'))) &&
    !(letters.includes('E') && !letters.includes('d')) &&
    !(letters.includes('u') && letters.includes('S'));
  if (!isPlain || !steps.every((step) => step !== undefined)) return () => NaN;
  const hasHalves = letters.includes('h') && letters.includes('a');
  return (text, zone) => {
    for (let field = 0; field < DEFAULTS.length; field++) fields[field] = DEFAULTS[field] as number;
    let at = 0;
    for (const step of steps) if ((at = step(text, at)) < 0) return NaN;
    return at === text.length ? timeOfFields(zone, hasHalves) : NaN;
  };
}

function timeOfFields(zone: Zone, hasHalves: boolean): number {
  const field = (index: number): number => fields[index] as number;
  const start = startOfDay(field(YEAR), field(MONTH), field(DAY_OF_MONTH));
  const hour = hasHalves && field(HOURS) <= 12 ? (field(HOURS) % 12) + (field(HALF) - 1) * 12 : field(HOURS);
  const wall = start + timeOfDay(hour, field(MINUTES), field(SECONDS)) + field(MILLISECONDS);
  if (Number.isNaN(wall) || (field(WEEKDAY) > 0 && new Date(start).getUTCDay() !== field(WEEKDAY) % 7))
    return NaN;
  return Number.isNaN(field(OFFSET)) ? timeIn(zone, wall) : wall - field(OFFSET);
}

const NUMBERS = new Map<string, [field: number, least: number, most: number]>([
  ['yyyy', [YEAR, 4, 4]],
  ['S', [MILLISECONDS, 1, 3]],
  ['SSS', [MILLISECONDS, 3, 3]],
]);
for (const [letter, field] of Object.entries({
  M: MONTH,
  d: DAY_OF_MONTH,
  H: HOURS,
  h: HOURS,
  m: MINUTES,
  s: SECONDS,
}))
  NUMBERS.set(letter, [field, 1, 2]).set(letter + letter, [field, 2, 2]);

function stepFor({ text: token, isLiteral }: FormatToken): Step | undefined {
  if (isLiteral) {
    const code = token.charCodeAt(0);
    return token.length === 1
      ? (text, at) => (at < text.length && text.charCodeAt(at) === code ? at + 1 : -1)
      : (text, at) => (text.startsWith(token, at) ? at + token.length : -1);
  }
  const number = NUMBERS.get(token);
  if (number) return digits(...number);
  switch (token) {
    case 'yy':
      return shortYear;
    case 'u':
      return fraction;
    case 'MMM':
    case 'MMMM':
      return oneOf(MONTH, luxon().Info.monthsFormat(token === 'MMM' ? 'short' : 'long'));
    case 'EEE':
    case 'EEEE':
      return oneOf(WEEKDAY, luxon().Info.weekdays(token === 'EEE' ? 'short' : 'long'));
    case 'a':
      return oneOf(HALF, luxon().Info.meridiems());
    case 'Z':
    case 'ZZ':
    case 'ZZZ':
      return offset(token !== 'ZZZ');
    default:
      return undefined;
  }
}

function digits(field: number, least: number, most: number): Step {
  return (text, start) => {
    let [at, number] = [start, 0];
    for (let digit; at < start + most && (digit = digitAt(text, at)) >= 0; at++) number = number * 10 + digit;
    fields[field] = number;
    return at - start < least ? -1 : at;
  };
}

function shortYear(text: string, at: number): number {
  const year = twoDigitsAt(text, at);
  fields[YEAR] = year + (year > luxon().Settings.twoDigitCutoffYear ? 1900 : 2000);
  return year < 0 || digitAt(text, at + 2) >= 0 ? -1 : at + 2;
}

const nineDigits = digits(MILLISECONDS, 1, 9);

function fraction(text: string, start: number): number {
  const end = nineDigits(text, start);
  fields[MILLISECONDS] = Math.floor(((fields[MILLISECONDS] as number) * 1000) / 10 ** (end - start));
  return end;
}

/** The field counts from 1. The first two letters rule out most names. */
function oneOf(field: number, names: readonly string[]): Step {
  const headAt = (text: string, at: number): number => (text.charCodeAt(at) << 16) | text.charCodeAt(at + 1);
  const heads = names.map((name) => headAt(name, 0));
  return (text, at) => {
    const head = headAt(text, at);
    for (let index = 0; index < names.length; index++) {
      const name = names[index] as string;
      if (heads[index] !== head || !text.startsWith(name, at)) continue;
      fields[field] = index + 1;
      return at + name.length;
    }
    return -1;
  };
}

function offset(hasColon: boolean): Step {
  return (text, at) => {
    const [sign, end] = [text[at], at + (hasColon ? 6 : 5)];
    const size = timeOfDay(twoDigitsAt(text, at + 1), twoDigitsAt(text, end - 2), 0);
    if ((sign !== '+' && sign !== '-') || Number.isNaN(size) || (hasColon && text[at + 3] !== ':')) return -1;
    fields[OFFSET] = sign === '+' ? size : -size;
    return end;
  };
}
