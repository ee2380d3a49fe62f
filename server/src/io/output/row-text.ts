import { dsvFormat } from 'd3-dsv';
import { spelledNumber } from '../../model/numbers.js';
import { toJson } from '../../model/value-text.js';
import type { Tuple, Value } from '../../model/values.js';
import type { Program } from '../../semantics/program.js';
import type { Line } from '../../store/store.js';

/** Turns the rows of one output into the text of a file, with line ends. */
export interface RowFormat {
  readonly header: string;
  rows(rows: readonly Tuple[]): string;
}

type FormatMaker = (columns: readonly string[]) => RowFormat;

export const FORMAT_BY_ENDING: ReadonlyMap<string, FormatMaker> = new Map([
  ['.csv', (columns: readonly string[]) => table(columns, ',')],
  ['.tsv', (columns: readonly string[]) => table(columns, '\t')],
  ['.jsonl', jsonLines],
  ['.ndjson', jsonLines],
]);

function table(columns: readonly string[], delimiter: string): RowFormat {
  const format = dsvFormat(delimiter);
  // A row of one blank cell would pass for an empty line.
  const rows = (tuples: readonly Tuple[]): string =>
    tuples.reduce((text, tuple) => `${text}${format.formatRow(tuple.map(cellText)) || '""'}\n`, '');
  return { header: rows([columns]), rows };
}

/** A spreadsheet would take a text that begins with one of these for a formula. */
const FORMULA = /^[=+\-@\t\r]/;

function cellText(value: Value): string {
  if (typeof value !== 'string') return value === null ? '' : toJson(value);
  return FORMULA.test(value) && !(/^[+-]/.test(value) && spelledNumber(value) !== undefined)
    ? `'${value}`
    : value;
}

function jsonLines(columns: readonly string[]): RowFormat {
  const object = objectWriter(columns);
  return { header: '', rows: (rows) => rows.reduce((text, row) => `${text}${object(row)}\n`, '') };
}

function objectWriter(columns: readonly string[], name?: string): (row: Tuple) => string {
  const opening = name === undefined ? '{' : `{"$output":${toJson(name)},`;
  const keys = columns.map((column, position) => `${position === 0 ? opening : ','}${toJson(column)}:`);
  return (row) => {
    let text = '';
    for (let position = 0; position < keys.length; position++)
      text += keys[position] + toJson(row[position] as Value);
    return `${text}}`;
  };
}

/** For stdout or a console, which these outputs share with the printed lines. */
export function lineWriter({ outputs }: Program, names: readonly string[]): (line: Line) => string {
  const writers = new Map(
    names.map((name) => [name, objectWriter(outputs.get(name) ?? [], names.length > 1 ? name : undefined)]),
  );
  return (line) =>
    typeof line === 'string' ? line : (writers.get(line.output) as (row: Tuple) => string)(line.fields);
}
