import { messageOf, ProgramError } from '../../model/errors.js';
import type { FunctionName } from '../../model/functions.js';
import { checkNumber, isInRange, NUMBER_RANGE, spelledNumber } from '../../model/numbers.js';
import { preview, toText } from '../../model/value-text.js';
import { checkListLength, equal, List, RecordValue, typeOf, type Value } from '../../model/values.js';
import { made } from '../../system/memory.js';
import { cached } from './cached.js';
import {
  expectCount,
  expectInteger,
  expectList,
  expectNumber,
  expectRecord,
  expectString,
  wrongType,
} from './expect.js';
import { jsonValue } from './json-text.js';
import { elementOf } from './operators.js';
import { compareForSorting, compareScalars } from './ordering.js';
import { lengthOf, partOf, sliceText } from './texts.js';
import { dateOf, timeOf } from './times.js';
import { wordsOf } from './words.js';

type BuiltIn = (first: Value, second: Value, third: Value) => Value;

/** `try` is not here, since it decides which of its arguments to evaluate. */
export const BUILT_INS: Readonly<Record<Exclude<FunctionName, 'try'>, BuiltIn>> = {
  str: toText,
  type: typeOf,
  num,
  len,
  slice,
  contains,
  lower: (text) => expectString('lower', text).toLowerCase(),
  upper: (text) => expectString('upper', text).toUpperCase(),
  trim: (text) => partOf(text as string, expectString('trim', text).trim()),
  split,
  join: (list, separator) =>
    expectList('join', list).toArray().map(toText).join(expectString('join', separator)),
  words: (text) => List.ofScalars(wordsOf(expectString('words', text))),
  match,
  replace: (text, regex, replacement) =>
    expectString('replace', text).replace(
      everyMatchOf(expectString('replace', regex)),
      expectString('replace', replacement),
    ),
  json: (text) => jsonValue(expectString('json', text)),
  keys: (record) => List.ofScalars([...expectRecord('keys', record).entries.keys()]),
  record: (pairs) => new RecordValue(new Map(expectList('record', pairs).toArray().map(entryOf))),
  time: timeOf,
  date: dateOf,
  reverse: (list) => List.of(expectList('reverse', list).toArray().reverse()),
  range,
  sort: (list) => List.of(expectList('sort', list).toArray().sort(compareForSorting)),
  top,
  sum: (list) =>
    expectList('sum', list)
      .toArray()
      .reduce((sum: number, item) => checkNumber(sum + expectNumber('sum', item)), 0),
  min: (a, b) => (compareScalars('min', a, b) <= 0 ? a : b),
  max: (a, b) => (compareScalars('max', a, b) >= 0 ? a : b),
  abs: (number) => Math.abs(expectNumber('abs', number)),
  floor: (number) => Math.floor(expectNumber('floor', number)),
  ceil: (number) => checkNumber(Math.ceil(expectNumber('ceil', number))),
  sqrt: (number) => real(Math.sqrt(expectNumber('sqrt', number)), 'sqrt', number),
  pow: (base, exponent) =>
    real(expectNumber('pow', base) ** expectNumber('pow', exponent), 'pow', base, exponent),
  log: (number) => real(Math.log(expectNumber('log', number)), 'log', number),
  round: (number, digits) => round(expectNumber('round', number), expectInteger('round', digits)),
};

function num(value: Value): number {
  if (typeof value === 'number') return value;
  const number = spelledNumber(expectString('num', value));
  if (number === undefined) throw new ProgramError(`num cannot read ${preview(value, 60)} as a number.`);
  return checkNumber(number);
}

function real(result: number, name: string, ...args: Value[]): number {
  if (isInRange(result)) return result + 0;
  const fault = Number.isNaN(result) ? 'not a real number' : `beyond ${NUMBER_RANGE}`;
  throw new ProgramError(`${name}(${args.map(toText).join(', ')}) is ${fault}.`);
}

function len(value: Value): number {
  if (typeof value === 'string') return lengthOf(value);
  if (value instanceof List) return value.length;
  if (value instanceof RecordValue) return value.entries.size;
  throw wrongType('len', 'a list, a record or a string', value);
}

function entryOf(pair: Value): [string, Value] {
  if (!(pair instanceof List) || pair.length !== 2)
    throw wrongType('record', 'each pair to be [key, value]', pair);
  return [expectString("A record's key", pair.at(0)), pair.at(1)];
}

function textOrList(user: string, value: Value): string {
  if (typeof value !== 'string') throw wrongType(user, 'a list or a string', value);
  return value;
}

function slice(value: Value, from: Value, to: Value): Value {
  const length = value instanceof List ? value.length : lengthOf(textOrList('slice', value));
  const start = Math.min(expectCount('slice', from), length);
  const end = Math.max(start, Math.min(expectInteger('slice', to), length));
  return made(value instanceof List ? value.slice(start, end) : sliceText(value as string, start, end));
}

function contains(value: Value, part: Value): boolean {
  if (!(value instanceof List))
    return textOrList('contains', value).includes(expectString('contains on a string', part));
  for (let index = 0; index < value.length; index++) if (equal(value.at(index), part)) return true;
  return false;
}

function split(value: Value, separator: Value): List {
  const text = expectString('split', value);
  return listOfParts(text, separator === '' ? [...text] : text.split(expectString('split', separator)));
}

function match(text: Value, source: Value): List {
  const found = firstMatchOf(expectString('match', source)).exec(expectString('match', text)) ?? [];
  return List.of(
    Array.from(found, (group: string | undefined) =>
      group === undefined ? null : partOf(text as string, group),
    ),
  );
}

/** Takes over the array. */
function listOfParts(whole: string, parts: string[]): List {
  for (let index = 0; index < parts.length; index++) parts[index] = partOf(whole, parts[index] as string);
  return List.ofScalars(parts);
}

const firstMatchOf = cached(1024, regexFrom);
const everyMatchOf = cached(1024, (source: string) => new RegExp(regexFrom(source), 'gu'));

function regexFrom(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch (error) {
    throw new ProgramError(`${messageOf(error)}.`);
  }
}

function range(from: Value, to: Value): List {
  const start = expectNumber('range', from);
  const length = checkListLength(Math.max(0, Math.ceil(expectNumber('range', to) - start)));
  const numbers = new Array<number>(length);
  for (let index = 0; index < length; index++) numbers[index] = start + index;
  return List.ofScalars(numbers);
}

function top(rows: Value, k: Value, column: Value): List {
  const count = expectCount('top', k);
  const all = expectList('top', rows)
    .toArray()
    .map((row) => ({ row, rank: expectNumber("top's column", elementOf(row, column)) }));
  // Numbers alone sort far faster than rows, and leave few rows to sort.
  const least = Float64Array.from(all, ({ rank }) => rank).sort()[all.length - count] ?? -Infinity;
  const ranked = all
    .filter(({ rank }) => rank >= least)
    .sort((a, b) => b.rank - a.rank || compareForSorting(a.row, b.row));
  return List.of(ranked.slice(0, count).map(({ row }) => row));
}

/** Works on the printed digits, since the double nearest to 1.005 lies below it. */
function round(number: number, places: number): number {
  const [mantissa = '', exponent = ''] = Math.abs(number).toExponential().split('e');
  const digits = mantissa.replace('.', '');
  const kept = Number(exponent) + 1 + places;
  if (kept >= digits.length) return number;
  if (kept < 0) return 0;
  const rounded = BigInt(digits.slice(0, kept)) + (Number(digits[kept]) >= 5 ? 1n : 0n);
  return checkNumber(Math.sign(number) * Number(`${rounded}e${-places}`));
}
