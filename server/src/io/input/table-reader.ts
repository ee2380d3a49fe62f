import { LIMITS } from '../../model/limits.js';
import type { InputParameter } from '../../model/operations.js';
import { counted } from '../../model/prose.js';
import type { Tuple, Value } from '../../model/values.js';
import { DecimalMarks } from './decimal-marks.js';
import { isTooLong, tooLong } from './lines.js';
import { RecordError } from './record-error.js';
import { typedField, type RecordReader } from './record-reader.js';
import { splitRow } from './split-row.js';
import { HeaderSearch, type Dialect, type Header } from './table-header.js';

const DELIMITERS = [',', ';', '\t', '|'];

/** Reads CSV and TSV. Each record is handed on as soon as its last line arrives, as a pipe needs. */
export class TableReader implements RecordReader {
  private readonly search: HeaderSearch;
  private header: Header | undefined;
  /** A record whose quoted field goes on in the next line. */
  private unfinished: { line: number; text: string } | undefined;
  private readonly decimals = new DecimalMarks();

  constructor(
    private readonly parameters: readonly InputParameter[],
    private readonly likeliestDelimiter: string,
  ) {
    this.search = new HeaderSearch(parameters);
  }

  read(lineText: string, lineNumber: number): Tuple | undefined {
    const { unfinished, header } = this;
    const line = unfinished ? unfinished.line : lineNumber;
    const text = unfinished ? `${unfinished.text}\n${lineText}` : lineText;
    if (unfinished) {
      if (text.length > LIMITS.recordBytes) throw tooLong(line);
      this.unfinished = { line, text };
      // Only an odd number of quotes can close an open field, so a long one is not parsed again and again.
      if (lineText.split('"').length % 2 === 1) return undefined;
      if (isTooLong(text)) throw tooLong(line);
    }

    if (!header) return this.seekHeader(text, line);
    const cells = splitRow(text, header);
    this.unfinished = cells === 'open' ? { line, text } : undefined;
    if (cells === 'open') return undefined;
    if (cells === 'malformed')
      throw new RecordError(
        line,
        'a quote is out of place. Put the whole field in quotes, and write each quote inside it as ""',
      );
    // `""` alone is how a writer tells an empty field from an empty row.
    const isEmptyField = header.cells.length === 1 && text === '""';
    return !isEmptyField && cells.every((cell) => cell.trim() === '')
      ? undefined
      : this.record(cells, header, line);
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
    this.unfinished = readings.some(({ cells }) => cells === 'open') ? { line, text } : undefined;
    if (this.unfinished) return;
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
    const { parameters } = this;
    const values = new Array<Value>(parameters.length);
    for (let position = 0; position < parameters.length; position++) {
      const parameter = parameters[position] as InputParameter;
      const column = header.columns[position] as number;
      const cell = column < 0 ? '' : (cells[column] ?? '');
      const isDecimal = header.delimiter === ';' && parameter.type === 'number';
      values[position] = typedField(parameter, isDecimal ? this.decimals.withPoint(cell, line) : cell, line);
    }
    return values;
  }
}

function dialectOf(header: string, delimiter: string): Dialect {
  const [, ...later] = header.split(delimiter);
  return { delimiter, isPadded: later.length > 0 && later.every((cell) => cell.startsWith(' ')) };
}
