import { ProgramError } from '../../model/errors.js';
import { preview } from '../../model/value-text.js';
import { List, RecordValue, type Value } from '../../model/values.js';
import { fromPlain, parseJson } from './plain-values.js';

/** A JavaScript object moves such a key to the front, or takes it for its prototype. */
const AWKWARD_KEY = /"(?:\d+|__proto__|\w*\\u00[\w\\]*)"\s*:/;
const STRING_OR_KEY = /"[^"\\]*(?:\\.[^"\\]*)*"?(\s*:)?/gs;

/** The language's `json`. Keys keep the order of the text. */
export function jsonValue(text: string): Value {
  try {
    if (!AWKWARD_KEY.test(text)) return fromPlain(parseJson(text));
    const marked = text.replace(STRING_OR_KEY, (string, colon) => (colon ? `".${string.slice(1)}` : string));
    return withoutMarks(fromPlain(parseJson(marked)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new ProgramError(`json cannot read ${preview(text, 60)} as JSON.`);
  }
}

function withoutMarks(value: Value): Value {
  if (value instanceof List) return List.of(value.toArray().map(withoutMarks));
  if (!(value instanceof RecordValue)) return value;
  return new RecordValue(
    new Map([...value.entries].map(([key, item]) => [key.slice(1), withoutMarks(item)])),
  );
}
