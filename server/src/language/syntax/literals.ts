import { numberValue } from '../../model/number-literal.js';
import { isInRange, NUMBER_RANGE } from '../../model/numbers.js';
import { shortened } from '../../model/prose.js';

export function numberMistake(text: string): string | undefined {
  const value = numberValue(text);
  if (Number.isNaN(value)) {
    return `'${shortened(text, 30)}' is not a number. A duration ends in ms, s, m, h or d, and a name cannot start with a digit.`;
  }
  return isInRange(value)
    ? undefined
    : `This number is beyond ${NUMBER_RANGE}. Put it in quotes if it is an id.`;
}

const ESCAPE = /\\(u[\da-fA-F]{4}|.?)/gsu;

function isValidEscape(sequence: string): boolean {
  return sequence.length === 6 || /^\\["\\/bfnrt]$/.test(sequence);
}

export function stringValue(text: string): string {
  return text
    .slice(1, -1)
    .replace(ESCAPE, (sequence) =>
      isValidEscape(sequence) ? (JSON.parse(`"${sequence}"`) as string) : sequence,
    );
}

export function stringMistake(text: string): string | undefined {
  const closing = text.startsWith('"') ? /"$/ : /[“”]$/;
  if (!closing.test(text.slice(1).replace(ESCAPE, '_'))) {
    return `This string is not closed on its line. End it with ${text.startsWith('"') ? '"' : '”'}.`;
  }
  const invalid = text.match(ESCAPE)?.find((sequence) => !isValidEscape(sequence));
  return invalid && `'${invalid}' is not an escape. For a backslash, as in a regex, write '\\${invalid}'.`;
}
