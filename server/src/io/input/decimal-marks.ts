import { RecordError } from './record-error.js';

/** Spreadsheets separate by `;` where the decimal mark is a comma, and there a point may mark thousands. */
export class DecimalMarks {
  private hasCommas = false;
  /** The first number like 1.500, which was read with a decimal point. */
  private doubtful: { readonly cell: string; readonly line: number } | undefined;

  withPoint(cell: string, line: number): string {
    const mark = /^\s*[+-]?[1-9]\d{0,2}([.,])\d{3}\s*$/.exec(cell)?.[1];
    if (mark === ',' && !this.hasCommas) throw ambiguous(cell, line);
    if (mark === '.') this.doubtful ??= { cell, line };
    this.hasCommas ||= /^\s*[+-]?\d+,\d+\s*$/.test(cell);
    if (this.hasCommas && this.doubtful) throw ambiguous(this.doubtful.cell, this.doubtful.line);
    return this.hasCommas ? cell.replace(/(?<=\d),(?=\d)/, '.') : cell;
  }
}

function ambiguous(cell: string, line: number): RecordError {
  const advice = 'Write it without a thousands mark, or with a fourth decimal';
  return new RecordError(
    line,
    `in "${cell.trim()}" the mark could be for decimals or for thousands. ${advice}`,
  );
}
