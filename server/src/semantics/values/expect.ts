import { ProgramError } from '../../model/errors.js';
import { describe } from '../../model/value-text.js';
import { List, Location, ProcValue, RecordValue, type Value } from '../../model/values.js';

/** `user` names what wanted the value, such as `'if'` or `len`. */
export function wrongType(user: string, wanted: string, value: Value): ProgramError {
  return new ProgramError(`${user} needs ${wanted}, not ${describe(value)}.`);
}

export function expectString(user: string, value: Value): string {
  if (typeof value !== 'string') throw wrongType(user, 'a string', value);
  return value;
}

export function expectNumber(user: string, value: Value): number {
  if (typeof value !== 'number') throw wrongType(user, 'a number', value);
  return value;
}

export function expectInteger(user: string, value: Value): number {
  if (!Number.isInteger(value)) throw wrongType(user, 'a whole number', value);
  return value as number;
}

export function expectCount(user: string, value: Value): number {
  if (expectInteger(user, value) < 0) throw wrongType(user, 'a number that is not negative', value);
  return value as number;
}

export function expectBoolean(user: string, value: Value): boolean {
  if (typeof value !== 'boolean') throw wrongType(user, 'true or false', value);
  return value;
}

export function expectList(user: string, value: Value): List {
  if (!(value instanceof List)) throw wrongType(user, 'a list', value);
  return value;
}

export function expectRecord(user: string, value: Value): RecordValue {
  if (!(value instanceof RecordValue)) throw wrongType(user, 'a record', value);
  return value;
}

export function expectLocation(user: string, value: Value): Location {
  if (!(value instanceof Location)) throw wrongType(user, 'a location', value);
  return value;
}

export function expectDuration(user: string, value: Value): number {
  if (expectNumber(user, value) < 0) throw wrongType(user, 'a time that is not negative', value);
  return value as number;
}

export function expectProc(user: string, value: Value): ProcValue {
  if (!(value instanceof ProcValue)) throw wrongType(user, 'a proc value, such as proc P(1)', value);
  return value;
}
