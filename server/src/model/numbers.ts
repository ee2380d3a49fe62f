import { ProgramError } from './errors.js';
import { withCommas } from './limits.js';

export function isInRange(number: number): boolean {
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER;
}

export const NUMBER_RANGE = `±${withCommas(Number.MAX_SAFE_INTEGER)}`;

/** Every computed number passes through here: it must be in range, and adding zero turns -0 into 0. */
export function checkNumber(number: number): number {
  if (!isInRange(number)) throw new ProgramError(`The number ${number} is beyond ${NUMBER_RANGE}.`);
  return number + 0;
}

/** The number that a text spells in decimal, blanks around it aside. */
export function spelledNumber(text: string): number | undefined {
  return (
    shortDecimal(text) ??
    (/^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : undefined)
  );
}

/** Digits and perhaps a point, as in most fields. Up to this length they and their scale are exact, so one division rounds rightly. */
function shortDecimal(text: string): number | undefined {
  if (text.length > 15 || text === '' || text === '.') return undefined;
  let [digits, scale] = [0, 0];
  for (let index = 0; index < text.length; index++) {
    const digit = text.charCodeAt(index) - 0x30;
    if (digit >= 0 && digit <= 9) {
      digits = digits * 10 + digit;
      scale *= 10;
    } else if (text[index] === '.' && scale === 0) scale = 1;
    else return undefined;
  }
  return scale === 0 ? digits : digits / scale;
}
