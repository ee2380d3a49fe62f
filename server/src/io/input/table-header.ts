import { didYouMean, nearName } from '../../model/near-name.js';
import type { InputParameter } from '../../model/operations.js';
import { listed, shortened } from '../../model/prose.js';
import { RecordError } from './record-error.js';
import { fieldLabel, fieldName, looseName } from './record-reader.js';

export interface Dialect {
  readonly delimiter: string;
  /** The header has a space after each delimiter, so such spaces are layout and not data. */
  readonly isPadded: boolean;
}

export interface Row extends Dialect {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface Header extends Row {
  /** The column of each parameter; -1 for a bare `_`. */
  readonly columns: readonly number[];
}

interface WantedColumn {
  readonly name: string;
  readonly label: string;
}

/** How many rows, blank ones aside, may stand above the header. */
const MAX_TITLE_ROWS = 20;
const COLUMNS_SHOWN = 20;

const filledCells = ({ cells }: Row): string[] => cells.filter((cell) => cell.trim() !== '');

/** The header is the first row that names every parameter. Whatever stands above it is a title. */
export class HeaderSearch {
  /** For each parameter. */
  private readonly wanted: readonly (WantedColumn | undefined)[];
  private readonly named: readonly WantedColumn[];
  private readonly titles: Row[] = [];
  /** How many of the titles stand above an empty row. */
  private titlesSetApart = 0;

  constructor(parameters: readonly InputParameter[]) {
    this.wanted = parameters.map((parameter) => {
      const name = fieldName(parameter);
      return name === undefined ? undefined : { name, label: fieldLabel(parameter) };
    });
    this.named = this.wanted.filter((column) => column !== undefined);
  }

  /** `readings` are one row as each possible delimiter would split it, the likeliest first. */
  consider(readings: readonly Row[]): Header | undefined {
    const row = this.best(readings);
    if (!row) return undefined;
    if (readings.some((reading) => filledCells(reading).length === 0)) {
      this.titlesSetApart = this.titles.length;
      return undefined;
    }
    if (this.missingFrom(row).length > 0) {
      if (this.titles.push(row) > MAX_TITLE_ROWS) this.giveUp();
      return undefined;
    }
    // The names could as well be values, in a table whose real header lacks them. One name alone easily is.
    const rivals = this.titles
      .slice(this.titlesSetApart)
      .filter((title) => filledCells(title).length >= filledCells(row).length);
    if (rivals.length >= Math.min(2, this.named.length || Infinity)) {
      throw this.missingColumn(
        rivals[0] as Row,
        ` If line ${row.line} is the header, put an empty line above it`,
      );
    }
    return {
      ...row,
      columns: this.wanted.map((column) => (column ? columnOf(column, row) : -1)),
    };
  }

  /** An input without any row has no records, and needs no header. */
  giveUp(): void {
    const likeliest = this.best(this.titles);
    if (likeliest) throw this.missingColumn(likeliest, '');
  }

  private best(rows: readonly Row[]): Row | undefined {
    return rows.toSorted(
      (a, b) => this.missingFrom(a).length - this.missingFrom(b).length || b.cells.length - a.cells.length,
    )[0];
  }

  private missingFrom({ cells }: Row): WantedColumn[] {
    const present = new Set(cells.map(looseName));
    return this.named.filter(({ name }) => !present.has(looseName(name)));
  }

  private missingColumn(row: Row, advice: string): RecordError {
    const missing = this.missingFrom(row);
    const columns = filledCells(row)
      .slice(0, COLUMNS_SHOWN)
      .map((cell) => JSON.stringify(shortened(cell, 40)));
    const hint = advice || didYouMean(nearName(missing[0]?.name ?? '', row.cells));
    return new RecordError(
      row.line,
      `there is no column for ${listed(missing.map(({ label }) => label))}. The header has ${listed(columns)}${hint && `.${hint}`}`,
    );
  }
}

function columnOf({ name, label }: WantedColumn, { cells, line }: Row): number {
  const columnsWhere = (matches: (cell: string) => boolean): number[] =>
    cells.flatMap((cell, column) => (matches(cell) ? [column] : []));
  const exact = columnsWhere((cell) => cell === name);
  const columns = exact.length > 0 ? exact : columnsWhere((cell) => looseName(cell) === looseName(name));
  if (columns.length > 1) {
    throw new RecordError(
      line,
      `columns ${listed(columns.map((column) => String(column + 1)))} could each be ${label}. Rename all but one`,
    );
  }
  return columns[0] as number;
}
