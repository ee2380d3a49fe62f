import type { TypeName } from './values.js';

export interface FunctionSignature {
  readonly parameters: readonly string[];
  /** How many of them a call must give, if not all. */
  readonly required?: number;
  /** Absent where the result's type depends on the arguments. */
  readonly result?: TypeName;
  readonly summary: string;
}

const signatures = {
  str: {
    parameters: ['value'],
    result: 'string',
    summary: 'A string as it is, a location as its name, anything else as compact JSON.',
  },
  num: { parameters: ['text'], result: 'number', summary: 'The number that the text spells, or an error.' },
  type: {
    parameters: ['value'],
    result: 'string',
    summary: 'The name of the type, as a formal would write it, or "null".',
  },
  len: {
    parameters: ['value'],
    result: 'number',
    summary: 'The number of elements in a list, of keys in a record, or of code points in a string.',
  },
  slice: {
    parameters: ['value', 'from', 'to'],
    summary: 'The part of a list or string from index `from` up to but not including `to`, which is clipped.',
  },
  contains: {
    parameters: ['value', 'part'],
    result: 'boolean',
    summary: 'Whether a list has this element, or a string this substring.',
  },
  lower: { parameters: ['text'], result: 'string', summary: 'The text in lower case.' },
  upper: { parameters: ['text'], result: 'string', summary: 'The text in upper case.' },
  trim: { parameters: ['text'], result: 'string', summary: 'The text without white space at either end.' },
  split: {
    parameters: ['text', 'separator'],
    result: 'list',
    summary: 'The pieces between the separators. An empty separator gives the code points.',
  },
  join: {
    parameters: ['list', 'separator'],
    result: 'string',
    summary: 'The elements, each as `str` gives it, with the separator between them.',
  },
  words: { parameters: ['text'], result: 'list', summary: 'The runs of Unicode letters, marks and digits.' },
  match: {
    parameters: ['text', 'regex'],
    result: 'list',
    summary: 'The first match and its groups, or `[]`. The syntax is that of JavaScript with the `u` flag.',
  },
  replace: {
    parameters: ['text', 'regex', 'with'],
    result: 'string',
    summary:
      'The text with every match replaced. In `with`, `$1` is a group, `$&` the match and `$$` a dollar.',
  },
  json: {
    parameters: ['text'],
    summary: 'The value that the text spells in JSON. An integer too large for a number becomes a string.',
  },
  keys: { parameters: ['record'], result: 'list', summary: 'The keys of a record, in order.' },
  record: {
    parameters: ['pairs'],
    result: 'record',
    summary: 'A record from a list of `[key, value]` lists. Of equal keys the last wins.',
  },
  time: {
    parameters: ['text', 'format', 'zone'],
    required: 1,
    result: 'number',
    summary:
      'Milliseconds since 1970. The text is ISO 8601, unless there is a format in Luxon\'s tokens such as `"dd/MMM/yyyy:HH:mm:ss ZZZ"`. Text without an offset is in `zone`, an IANA name; by default UTC.',
  },
  date: {
    parameters: ['ms', 'format', 'zone'],
    required: 1,
    result: 'string',
    summary:
      'Milliseconds since 1970 as text: `2027-01-01T09:30:00Z`, unless there is a format in Luxon\'s tokens such as `"d MMM yyyy HH:mm"`. `zone` is an IANA name; by default UTC.',
  },
  try: {
    parameters: ['value', 'fallback'],
    summary:
      'The value or, if evaluating it is a run-time error, the fallback, which is evaluated only then.',
  },
  reverse: { parameters: ['list'], result: 'list', summary: 'The list from its last element to its first.' },
  range: {
    parameters: ['from', 'to'],
    result: 'list',
    summary: 'The numbers from `from` up to but not including `to`, in steps of 1.',
  },
  sort: {
    parameters: ['list'],
    result: 'list',
    summary: 'The list in ascending order. Lists compare element by element, a prefix first.',
  },
  top: {
    parameters: ['rows', 'k', 'column'],
    result: 'list',
    summary: 'The `k` rows with the largest number in that column, ties in `sort` order.',
  },
  sum: { parameters: ['list'], result: 'number', summary: 'The sum of a list of numbers.' },
  min: { parameters: ['a', 'b'], summary: 'The smaller of two numbers or two strings.' },
  max: { parameters: ['a', 'b'], summary: 'The larger of two numbers or two strings.' },
  abs: { parameters: ['number'], result: 'number', summary: 'The number without its sign.' },
  floor: {
    parameters: ['number'],
    result: 'number',
    summary: 'The largest whole number that is not above it.',
  },
  ceil: {
    parameters: ['number'],
    result: 'number',
    summary: 'The smallest whole number that is not below it.',
  },
  sqrt: { parameters: ['number'], result: 'number', summary: 'The square root.' },
  pow: {
    parameters: ['base', 'exponent'],
    result: 'number',
    summary: 'The base to the power of the exponent.',
  },
  log: { parameters: ['number'], result: 'number', summary: 'The natural logarithm.' },
  round: {
    parameters: ['number', 'digits'],
    result: 'number',
    summary: 'The decimal as printed, rounded to that many digits after the point, halves away from zero.',
  },
} as const satisfies Record<string, FunctionSignature>;

export type FunctionName = keyof typeof signatures;

export const FUNCTIONS: ReadonlyMap<string, FunctionSignature> = new Map(Object.entries(signatures));

/** Those that a call may leave out end in `?`. */
export function parameterLabels({
  parameters,
  required = parameters.length,
}: Pick<FunctionSignature, 'parameters' | 'required'>): string[] {
  return parameters.map((name, position) => (position < required ? name : `${name}?`));
}

/** For `<v>` the built-in service stores `<"v_0", "v_1", "v_2", "v_3">`. */
export const SERVICE_SUFFIXES = ['_0', '_1', '_2', '_3'] as const;
