import { counted } from '../../model/prose.js';
import { RecordValue } from '../../model/values.js';
import { detached } from '../../semantics/values/texts.js';
import type { Found, Wanted } from './batches.js';
import type { LineEnds, LineReader } from './lines.js';
import { FieldName } from './names.js';
import type { Reading } from './options.js';
import { RowValues } from './row-values.js';
import { fits, readingsOf, Rows, type Row, type RowHandler } from './rows.js';
import { Unreadable, type SourceRecord } from './source.js';
import { dialectsOf, isBlank, splitRow } from './split-row.js';
import { checkEncoding, columnOf, HeaderSearch, keysOf, missingFrom } from './table-header.js';

export interface TableSetUp extends Wanted {
  /** Those of all triggers of the input, so that they agree on the header, and so on the records. */
  readonly names: readonly FieldName[];
  readonly reading: Reading;
}

const TOTAL = /^\s*((grand )?totals?|sum)\s*:?\s*$/i;

/** Reads CSV and TSV. */
export class TableReader implements LineReader, RowHandler {
  header: Row | undefined;
  private readonly rows: Rows;
  private readonly search: HeaderSearch;
  private values: RowValues | undefined;
  private lastCells: readonly string[] = [];
  private lastLine = 0;
  private keys: readonly string[] = [];
  /** The names come from elsewhere, and no row of this file has fitted them yet. */
  private isOnTrial: boolean;

  constructor(
    private readonly setUp: TableSetUp,
    private readonly likeliestDelimiter: string,
    private readonly notify: (line: number, remark: string) => void,
    /** The header from before a rotation, which a writer need not repeat. */
    private readonly inherited?: Row,
  ) {
    this.rows = new Rows(this, likeliestDelimiter);
    this.search = new HeaderSearch(setUp.names);
    this.isOnTrial = inherited !== undefined || setUp.reading.columns !== undefined;
    if (inherited) this.adopt(inherited);
  }

  read(text: string, line: number, found: Found, ends: LineEnds): void {
    if (this.isOnTrial && !this.rows.isOpen) {
      const { columns } = this.setUp.reading;
      if (columns) this.adopt(this.headerFor(columns, text, line));
      else if (this.adoptIfHeader(text, line)) return;
    }
    this.rows.read(text, line, found, ends);
  }

  finish(found: Found): void {
    this.rows.finish(found);
    if (!this.header) this.search.giveUp();
    // It may as well be data, such as a company of that name, so it is not dropped.
    const label = this.lastCells.find((cell) => !isBlank(cell)) ?? '';
    if (TOTAL.test(label))
      this.notify(
        this.lastLine,
        `the last row, "${label.trim()}", is read as a record. If it sums up the others, skip it in the program`,
      );
  }

  heading(readings: readonly Row[], line: number, text: string, found: Found): void {
    checkEncoding(text, line, found);
    const header = this.search.consider(readings);
    if (header) this.adopt(header);
  }

  row(cells: readonly string[] | undefined, line: number, text: string, found: Found): void {
    const header = this.header as Row;
    // `""` alone is how a writer tells an empty field from an empty row.
    if (
      cells &&
      isBlank(cells[0] as string) &&
      cells.every(isBlank) &&
      !(header.cells.length === 1 && text === '""')
    )
      return;
    this.lastCells = cells ?? [];
    this.lastLine = line;
    found.add(cells ? this.record(cells, header) : misplacedQuote(text), line, text);
  }

  private record(cells: readonly string[], header: Row): SourceRecord {
    if (!fits(cells, header)) {
      const { columns } = this.setUp.reading;
      const source = columns
        ? '--columns'
        : header === this.inherited
          ? 'the header'
          : `the header on line ${header.line}`;
      return new Unreadable(
        `this record has ${counted(cells.length, 'field')}, but ${source} has ${header.cells.length}`,
      );
    }
    const values = (this.values as RowValues).of(cells);
    if (values instanceof Unreadable) return values;
    this.isOnTrial = false;
    if (this.setUp.isWhole) values.push(this.whole(cells));
    return values;
  }

  private whole(cells: readonly string[]): RecordValue {
    const entries = new Map<string, string>();
    this.keys.forEach((key, column) => entries.set(key, detached(cells[column] as string)));
    // Strings add no depth.
    return new RecordValue(entries, []);
  }

  private adopt(header: Row): void {
    const { parameters, reading, isWhole } = this.setUp;
    const columns = parameters.map((parameter) => {
      const name = FieldName.of(parameter);
      return name ? columnOf(name, header) : -1;
    });
    // What a bad record has shown of the decimal mark must outlast it.
    if (!reading.columns || header.delimiter !== this.header?.delimiter)
      this.values = new RowValues(parameters, columns, reading.decimal, header.delimiter);
    this.header = header;
    if (isWhole) this.keys = keysOf(header).map(detached);
  }

  /** With the delimiter that gives this line as many fields as there are names, or else the most. */
  private headerFor(names: readonly string[], text: string, line: number): Row {
    const candidates = dialectsOf(text, this.likeliestDelimiter).map((dialect) => {
      const split = splitRow(text, dialect);
      const header = { ...dialect, line, cells: names };
      const cells = Array.isArray(split) ? split : text.split(dialect.delimiter);
      return { header, score: fits(cells, header) ? Number.MAX_VALUE : cells.length };
    });
    return candidates.reduce((best, next) => (next.score > best.score ? next : best)).header;
  }

  private adoptIfHeader(text: string, line: number): boolean {
    const { names } = this.setUp;
    const row = this.search.best(readingsOf(text, line, this.likeliestDelimiter));
    if (!row) return false;
    const isHeader =
      names.length > 0
        ? missingFrom(row.cells, names).length === 0
        : row.cells.join() === this.header?.cells.join();
    if (!isHeader) return false;
    this.adopt(row);
    this.isOnTrial = false;
    return true;
  }
}

function misplacedQuote(text: string): Unreadable {
  const lines = text.split(/\r\n?|\n/).length;
  const extent = lines > 1 ? ` in the ${lines} lines that a quote joins here` : '';
  return new Unreadable(
    `a quote is out of place${extent}. Put the whole field in quotes, and write each quote inside it as ""`,
  );
}
