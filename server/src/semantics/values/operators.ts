import { ProgramError } from '../../model/errors.js';
import type { BinaryOperator } from '../../model/expressions.js';
import { checkNumber } from '../../model/numbers.js';
import { counted } from '../../model/prose.js';
import { describe } from '../../model/value-text.js';
import { equal, List, RecordValue, type Value } from '../../model/values.js';
import { made } from '../../system/memory.js';
import { expectInteger, expectNumber, expectString, wrongType } from './expect.js';
import { compareScalars } from './ordering.js';
import { joinTexts } from './texts.js';

export const OPERATORS: Readonly<Record<BinaryOperator, (left: Value, right: Value) => Value>> = {
  '+': add,
  '-': (left, right) => checkNumber(expectNumber("'-'", left) - expectNumber("'-'", right)),
  '*': (left, right) => checkNumber(expectNumber("'*'", left) * expectNumber("'*'", right)),
  '/': (left, right) => checkNumber(expectNumber("'/'", left) / divisor("'/'", right)),
  '%': (left, right) => modulo(expectNumber("'%'", left), divisor("'%'", right)),
  '==': (left, right) => strictlyEqual("'=='", left, right),
  '!=': (left, right) => !strictlyEqual("'!='", left, right),
  '<': (left, right) => compareScalars("'<'", left, right) < 0,
  '<=': (left, right) => compareScalars("'<='", left, right) <= 0,
  '>': (left, right) => compareScalars("'>'", left, right) > 0,
  '>=': (left, right) => compareScalars("'>='", left, right) >= 0,
};

function add(left: Value, right: Value): Value {
  if (typeof left === 'number' && typeof right === 'number') return checkNumber(left + right);
  if (typeof left === 'string' && typeof right === 'string') return made(joinTexts(left, right));
  if (left instanceof List && right instanceof List) return left.concat(right);
  if (left instanceof RecordValue && right instanceof RecordValue) return made(merged(left, right));
  const advice =
    typeof left === 'string' || typeof right === 'string' ? ' Convert one with str() or num().' : '';
  throw new ProgramError(
    `'+' needs two numbers, two strings, two lists or two records, not ${describe(left)} and ${describe(right)}.${advice}`,
  );
}

function merged(left: RecordValue, right: RecordValue): RecordValue {
  const entries = new Map<string, Value>();
  for (const record of [left, right]) record.entries.forEach((value, key) => entries.set(key, value));
  return new RecordValue(entries);
}

function divisor(user: string, value: Value): number {
  if (value === 0) throw new ProgramError('Division by zero.');
  return expectNumber(user, value);
}

function modulo(dividend: number, by: number): number {
  // Beyond 32 bits `%` is a slow call, and a division is exact for these.
  if (dividend > 0x7fffffff && by > 0 && Number.isSafeInteger(dividend) && Number.isInteger(by))
    return dividend - Math.floor(dividend / by) * by;
  const remainder = dividend % by;
  return checkNumber(remainder !== 0 && remainder < 0 !== by < 0 ? remainder + by : remainder);
}

function strictlyEqual(user: string, left: Value, right: Value): boolean {
  if (
    (typeof left === 'string' && typeof right === 'number') ||
    (typeof left === 'number' && typeof right === 'string')
  ) {
    throw new ProgramError(
      `${user} cannot compare ${describe(left)} with ${describe(right)}. Convert one with str() or num().`,
    );
  }
  return equal(left, right);
}

export function elementOf(target: Value, index: Value): Value {
  if (target instanceof RecordValue) return target.entries.get(expectString("A record's key", index)) ?? null;
  if (target === null && typeof index === 'string') return null;
  if (!(target instanceof List)) throw wrongType('Indexing with [ ]', 'a list or a record', target);
  const position = expectInteger("A list's index", index);
  if (position < 0 || position >= target.length) {
    throw new ProgramError(
      `The index ${position} is out of range: the list has ${counted(target.length, 'element')}.`,
    );
  }
  return target.at(position);
}

export function negate(value: Value): number {
  return checkNumber(-expectNumber("'-'", value));
}
