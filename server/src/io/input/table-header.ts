import { didYouMean, nearName } from '../../model/near-name.js';
import { listed, shortened } from '../../model/prose.js';
import type { Found } from './batches.js';
import type { FieldName } from './names.js';
import { RecordError } from './record-error.js';
import type { Row } from './rows.js';
import { isBlank } from './split-row.js';

/** How many rows, blank ones aside, may stand above the header. */
const MAX_TITLE_ROWS = 20;
const COLUMNS_SHOWN = 20;

export const filledCells = ({ cells }: Row): string[] => cells.filter((cell) => !isBlank(cell));

/** The header is the first row that has all the names. Whatever stands above it is a title. */
export class HeaderSearch {
  private readonly titles: Row[] = [];
  /** How many of the titles stand above an empty row. */
  private titlesSetApart = 0;

  constructor(private readonly names: readonly FieldName[]) {}

  /** `readings` are one row as each possible delimiter would split it, the likeliest first. */
  consider(readings: readonly Row[]): Row | undefined {
    if (readings.some(({ cells }) => cells.every(isBlank))) {
      this.titlesSetApart = this.titles.length;
      return undefined;
    }
    const row = this.best(readings);
    if (!row) return undefined;
    if (!this.couldBeHeader(row)) {
      if (this.titles.push(row) > MAX_TITLE_ROWS) this.giveUp();
      return undefined;
    }
    // The names could as well be values, in a table whose real header lacks them. One name alone easily is.
    const rivals = this.titles
      .slice(this.titlesSetApart)
      .filter((title) => filledCells(title).length >= filledCells(row).length);
    if (rivals.length >= Math.min(2, this.names.length || Infinity))
      throw this.missingColumn(
        rivals[0] as Row,
        ` If line ${row.line} is the header, put an empty line above it`,
      );
    return row;
  }

  /** An input without any row has no records, and needs no header. */
  giveUp(): void {
    const likeliest = this.best(this.titles);
    if (likeliest) throw this.missingColumn(likeliest);
  }

  best(rows: readonly Row[]): Row | undefined {
    const missing = (row: Row): number => missingFrom(row.cells, this.names).length;
    return rows.toSorted((a, b) => missing(a) - missing(b) || b.cells.length - a.cells.length)[0];
  }

  private couldBeHeader(row: Row): boolean {
    if (this.names.length > 0) return missingFrom(row.cells, this.names).length === 0;
    // A spreadsheet fills up a title with empty cells.
    return row.cells.length < 3 || filledCells(row).length > 1;
  }

  private missingColumn(row: Row, advice?: string): RecordError {
    const missing = missingFrom(row.cells, this.names);
    const columns = filledCells(row)
      .slice(0, COLUMNS_SHOWN)
      .map((cell) => JSON.stringify(shortened(cell, 40)));
    const cure = /^\s*[{[]/.test(row.cells[0] ?? '')
      ? ' If this is JSON, add --input-format json'
      : ' If the table has no header, name its columns with --columns';
    const hint = advice ?? (didYouMean(nearName(missing[0]?.text ?? '', row.cells)) || cure);
    const lack =
      missing.length > 0 ? `there is no column for ${labelsOf(missing)}` : 'no row names the columns';
    return new RecordError(row.line, `${lack}. The header has ${listed(columns)}.${hint}`);
  }
}

/** Names are compared loosely, so a header in the wrong encoding might pass. */
export function checkEncoding(text: string, line: number, found: Found): void {
  const flaw = text.includes('\0')
    ? 'this line has NUL characters. If the file is UTF-16 text, add --encoding utf-16le or utf-16be'
    : found.decoder.flawIn(text);
  if (flaw !== undefined) throw new RecordError(line, flaw);
}

export function missingFrom(cells: readonly string[], names: readonly FieldName[]): FieldName[] {
  return names.filter((name) => name.findIn(cells).length === 0);
}

export function labelsOf(names: readonly FieldName[]): string {
  return listed(names.map(({ label }) => label));
}

export function columnOf(name: FieldName, { cells, line }: Row): number {
  const columns = name.findIn(cells);
  if (columns.length > 1) {
    const numbers = listed(columns.map((column) => String(column + 1)));
    throw new RecordError(line, `columns ${numbers} could each be ${name.label}. Rename all but one`);
  }
  return columns[0] as number;
}

/** The key of each column in a whole record. A repeated name gets a number, so that no field is lost. */
export function keysOf({ cells }: Row): string[] {
  const keys = new Set<string>();
  const names = new Set(cells);
  for (const cell of cells.slice(0, cells.findLastIndex((name) => !isBlank(name)) + 1)) {
    let key = cell;
    for (let count = 2; keys.has(key) || (key !== cell && names.has(key)); count++) key = `${cell}_${count}`;
    keys.add(key);
  }
  return [...keys];
}
