import { ProgramError } from '../../model/errors.js';
import { isInRange, NUMBER_RANGE, spelledNumber } from '../../model/numbers.js';
import type { InputType } from '../../model/operations.js';
import { typeOf, type Value } from '../../model/values.js';
import { fromPlain, parseJson } from './plain-values.js';
import { detached } from './texts.js';
import { isoTime } from './times.js';

/** Reads the text of a `--set` or of a table's cell as a type. Undefined if it is not one. */
export function readAs(type: InputType, text: string): Value | undefined {
  switch (type) {
    case 'string':
      return detached(text);
    case 'number':
      return readNumber(text);
    case 'time':
      return isoTime(text);
    case 'boolean': {
      const word = text.trim().toLowerCase();
      return word === 'true' || word === 'false' ? word === 'true' : undefined;
    }
    case 'list':
    case 'record':
    case 'location':
    case 'proc':
      try {
        const value = fromPlain(parseJson(text));
        return typeOf(value) === type ? value : undefined;
      } catch (error) {
        if (error instanceof SyntaxError || error instanceof RangeError || error instanceof ProgramError)
          return undefined;
        throw error;
      }
  }
}

export function readNumber(text: string): number | undefined {
  // Typeset text has a minus sign of its own.
  const number = spelledNumber(text) ?? spelledNumber(text.replace('−', '-'));
  return number !== undefined && isInRange(number) ? number + 0 : undefined;
}

/** Completes "… is not ". */
export function spellingOf(type: InputType, text: string): string {
  if (type === 'number')
    return spelledNumber(text) === undefined ? 'a number' : `a number within ${NUMBER_RANGE}`;
  if (type === 'boolean') return 'true or false';
  if (type === 'time')
    return 'a time in ISO 8601, such as 2027-01-31T09:30:00Z. For another form, read a string and use time(text, format)';
  return type === 'location' || type === 'proc' ? `a ${type} (no text is)` : `a ${type} in JSON`;
}
