import type { Found } from './batches.js';
import type { LineEnds, LineReader } from './lines.js';
import { checkSize, RecordError } from './record-error.js';
import { dialectsOf, isBlank, splitRow, type Dialect } from './split-row.js';

/** One row, as one dialect splits it. */
export interface Row extends Dialect {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface RowHandler {
  /** Undefined until it is found. */
  readonly header: Row | undefined;
  /** Gets a row while there is no header, as each delimiter would split it, the likeliest first. */
  heading(readings: readonly Row[], line: number, text: string, found: Found): void;
  /** Gets a row below the header. It has no cells if a quote is out of place. */
  row?(cells: readonly string[] | undefined, line: number, text: string, found: Found): void;
}

/** A row whose quoted field goes on in the next line. */
interface OpenRow {
  readonly line: number;
  readonly lines: string[];
  /** Between those lines. */
  readonly ends: string[];
  text: string;
  /** In a TSV, how many of the lines are as wide as the header. */
  fullLines: number;
}

/** A delimiter at the end of a line adds an empty cell, which says nothing. */
export function fits(cells: readonly string[], { cells: names }: Row): boolean {
  if (cells.length === names.length) return true;
  return (cells.length > names.length ? cells.slice(names.length) : names.slice(cells.length)).every(isBlank);
}

export function readingsOf(text: string, line: number, likeliestDelimiter: string): Row[] {
  return dialectsOf(text, likeliestDelimiter).flatMap((dialect) => {
    const cells = splitRow(text, dialect);
    if (Array.isArray(cells)) return [{ ...dialect, line, cells }];
    return dialect.delimiter === '\t' && text.includes('\t')
      ? [{ ...dialect, line, cells: text.split('\t') }]
      : [];
  });
}

/**
 * Joins lines into rows. Many TSVs know no quoting, so there quotes are characters wherever reading them as quotes
 * would fail, or would join two lines that are each as wide as the header.
 */
export class Rows implements LineReader {
  private open: OpenRow | undefined;

  constructor(
    private readonly handler: RowHandler,
    private readonly likeliestDelimiter: string,
  ) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  read(text: string, line: number, found: Found, ends: LineEnds): void {
    if (this.open) return this.extend(this.open, text, ends.endBefore(line), found);
    if (this.handOn(text, line, text, found)) return;
    this.open = { line, lines: [text], ends: [], text, fullLines: Number(this.isFullLine(text)) };
  }

  finish(found: Found): void {
    while (this.open) {
      if (!this.isFullLine(this.open.lines[0] as string))
        throw new RecordError(this.open.line, 'a quote opens here and is never closed');
      this.takeApart(this.open, found);
    }
  }

  private extend(open: OpenRow, text: string, end: string, found: Found): void {
    const { header } = this.handler;
    open.lines.push(text);
    open.ends.push(end);
    checkSize((open.text += end + text), open.line, false);
    if (this.isFullLine(text) && ++open.fullLines > 1) return this.takeApart(open, found);
    // The line alone tells whether it closes the row, so a long one is not split again and again.
    if (header ? splitRow(`"${text}`, header) === 'open' : !hasOddQuotes(text)) return;
    checkSize(open.text, open.line, true);
    const joined = open.lines.join('\n');
    if (header?.delimiter === '\t' && !isRowOf(splitRow(joined, header), header)) this.takeApart(open, found);
    else if (this.handOn(joined, open.line, open.text, found)) this.open = undefined;
  }

  /** False if the row is still open. */
  private handOn(text: string, line: number, written: string, found: Found): boolean {
    const { handler } = this;
    const { header } = handler;
    if (!header) return this.handOnHeading(text, line, written, found);
    const cells = splitRow(text, header, header.cells.length);
    if (cells === 'open') return false;
    if (
      header.delimiter === '\t' &&
      !isRowOf(cells, header) &&
      (cells === 'malformed' || this.isFullLine(text))
    )
      handler.row?.(text.split('\t'), line, written, found);
    else handler.row?.(cells === 'malformed' ? undefined : cells, line, written, found);
    return true;
  }

  private handOnHeading(text: string, line: number, written: string, found: Found): boolean {
    const { handler, likeliestDelimiter } = this;
    const opens = (dialect: Dialect): boolean => splitRow(text, dialect) === 'open';
    if (hasOddQuotes(text) && dialectsOf(text, likeliestDelimiter).some(opens)) return false;
    handler.heading(readingsOf(text, line, likeliestDelimiter), line, written, found);
    return true;
  }

  /** Reads the first line with its quotes as characters, and the others anew. */
  private takeApart({ line, lines, ends }: OpenRow, found: Found): void {
    this.open = undefined;
    const earlier: LineEnds = { endBefore: (later) => ends[later - line - 1] as string };
    for (const [offset, text] of lines.entries()) {
      if (offset === 0) this.handler.row?.(text.split('\t'), line, text, found);
      else this.read(text, line + offset, found, earlier);
    }
  }

  private isFullLine(text: string): boolean {
    const { header } = this.handler;
    return header?.delimiter === '\t' && fits(text.split('\t'), header);
  }
}

function isRowOf(cells: ReturnType<typeof splitRow>, header: Row): boolean {
  return typeof cells !== 'string' && fits(cells, header);
}

function hasOddQuotes(text: string): boolean {
  return text.split('"').length % 2 === 0;
}
