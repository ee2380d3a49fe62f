import { CsvError, parse } from 'csv-parse/sync';
import { LIMITS } from '../../model/limits.js';
import type { InputParameter } from '../../model/operations.js';
import { counted } from '../../model/prose.js';
import type { Tuple, Value } from '../../model/values.js';
import { RecordError } from './input-error.js';
import { isTooLong, tooLong } from './lines.js';
import { typedField, type RecordReader } from './record-reader.js';
import { HeaderSearch, type Dialect, type Header } from './table-header.js';

const DELIMITERS = [',', ';', '\t', '|'];

/** Reads CSV and TSV. Each record is handed on as soon as its last line arrives, as a pipe needs. */
export class TableReader implements RecordReader {
  private readonly search: HeaderSearch;
  private header: Header | undefined;
  /** A record whose quoted field goes on in the next line. */
  private unfinished: { line: number; text: string } | undefined;
  private hasDecimalCommas = false;

  constructor(
    private readonly parameters: readonly InputParameter[],
    private readonly likeliestDelimiter: string,
  ) {
    this.search = new HeaderSearch(parameters);
  }

  read(lineText: string, lineNumber: number): Tuple | undefined {
    const { unfinished, header } = this;
    const [line, text] = unfinished
      ? [unfinished.line, `${unfinished.text}\n${lineText}`]
      : [lineNumber, lineText];
    if (text.length > LIMITS.recordBytes) throw tooLong(line);
    this.unfinished = { line, text };
    // Only an odd number of quotes can close an open field, so a long one is not parsed again and again.
    if (unfinished && lineText.split('"').length % 2 === 1) return undefined;
    if (unfinished && isTooLong(text)) throw tooLong(line);

    if (!header) return this.seekHeader(text, line);
    const cells = splitRow(text, header);
    if (cells === 'open') return undefined;
    this.unfinished = undefined;
    if (cells === 'malformed')
      throw new RecordError(
        line,
        'a quote is out of place. Put the whole field in quotes, and write each quote inside it as ""',
      );
    return cells.every((cell) => cell.trim() === '') ? undefined : this.record(cells, header, line);
  }

  finish(): void {
    if (this.unfinished)
      throw new RecordError(this.unfinished.line, 'a quote opens here and is never closed');
    if (!this.header) this.search.giveUp();
  }

  private seekHeader(text: string, line: number): undefined {
    const readings = [...new Set([this.likeliestDelimiter, ...DELIMITERS])].map((delimiter) => {
      const dialect = dialectOf(text, delimiter);
      return { line, ...dialect, cells: splitRow(text, dialect) };
    });
    if (readings.some(({ cells }) => cells === 'open')) return;
    this.unfinished = undefined;
    this.header = this.search.consider(
      readings.flatMap(({ cells, ...row }) => (Array.isArray(cells) ? [{ ...row, cells }] : [])),
    );
  }

  private record(cells: readonly string[], header: Header, line: number): Tuple {
    const width = header.cells.length;
    // A delimiter at the end of a line adds an empty cell, which says nothing.
    if (
      cells.length !== width &&
      (cells.length > width ? cells.slice(width) : header.cells.slice(cells.length)).join('').trim() !== ''
    ) {
      throw new RecordError(
        line,
        `this record has ${counted(cells.length, 'field')}, but the header on line ${header.line} has ${width}`,
      );
    }
    return this.parameters.map((parameter, position): Value => {
      const cell = cells[header.columns[position] ?? -1] ?? '';
      const isDecimal = parameter.type === 'number' && header.delimiter === ';';
      return typedField(parameter, isDecimal ? this.withDecimalPoint(cell, parameter, line) : cell, line);
    });
  }

  /** Spreadsheets separate by `;` where the decimal mark is a comma. */
  private withDecimalPoint(cell: string, { name }: InputParameter, line: number): string {
    const mark = /^\s*[+-]?[1-9]\d{0,2}([.,])\d{3}\s*$/.exec(cell)?.[1];
    if (mark === (this.hasDecimalCommas ? '.' : ',')) {
      throw new RecordError(
        line,
        `${name} is "${cell}", where '${mark}' could mark decimals or thousands. Write it without a thousands mark, or with a fourth decimal`,
      );
    }
    if (!/^\s*[+-]?\d+,\d+\s*$/.test(cell)) return cell;
    this.hasDecimalCommas = true;
    return cell.replace(',', '.');
  }
}

function dialectOf(header: string, delimiter: string): Dialect {
  const [, ...later] = header.split(delimiter);
  return { delimiter, isPadded: later.length > 0 && later.every((cell) => cell.startsWith(' ')) };
}

function splitRow(text: string, { delimiter, isPadded }: Dialect): string[] | 'open' | 'malformed' {
  if (!text.includes('"'))
    return isPadded ? text.split(delimiter).map((cell) => cell.trimStart()) : text.split(delimiter);
  try {
    return parse(text, { delimiter, ltrim: isPadded, record_delimiter: '\r' })[0] ?? [];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'open' : 'malformed';
  }
}
