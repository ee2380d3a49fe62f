import { readNumber } from '../../semantics/values/typed-text.js';
import type { DecimalMark } from './options.js';
import { Unreadable } from './source.js';

/** Sets of decimal marks, as bits. */
const NONE = 0;
const POINT = 1;
const COMMA = 2;
const BOTH = 3;

const WITH_POINT = /^\s*[+−-]?(\d*\.\d*(e[+-]?\d+)?|[1-9]\d{0,2}(,\d{3})+(\.\d+)?)\s*$/i;
const WITH_COMMA = /^\s*[+−-]?(\d+,\d+(e[+-]?\d+)?|[1-9]\d{0,2}(\.\d{3})+(,\d+)?)\s*$/i;
/** Spaces and apostrophes can only be for thousands. */
const WITH_SPACES = /^\s*[+−-]?[1-9]\d{0,2}([ \u00A0\u202F'’]\d{3})+([.,]\d+)?\s*$/;

/** The decimal marks with which a field would be a number. */
function marksOf(field: string): number {
  return (WITH_POINT.test(field) ? POINT : NONE) | (WITH_COMMA.test(field) ? COMMA : NONE);
}

function withPoint(field: string): string {
  const comma = field.indexOf(',');
  return comma > 0 && comma < field.length - 1 ? `${field.slice(0, comma)}.${field.slice(comma + 1)}` : field;
}

/**
 * Reads the numbers of one file. `1,500` and `1.500` go by the mark that other numbers have shown: those of their
 * column, or else of the other columns.
 */
export class DecimalMarks {
  private readonly given: number;
  /** By column: the marks, and the row that showed the first. */
  private readonly shown: number[] = [];
  private readonly shownBy: (readonly string[])[] = [];
  /** Points are taken to be decimal until some number speaks against it. */
  private assumesPoint: boolean;
  /** By column, a field like `1.500` that was read as a fraction. A decimal comma after it must not pass in silence. */
  private readonly fractions: (string | undefined)[] = [];

  constructor(
    private readonly columns: readonly number[],
    given: DecimalMark | undefined,
    /** Spreadsheets separate by `;` where the decimal mark is a comma. */
    private readonly hasSemicolons: boolean,
  ) {
    this.given = given === undefined ? NONE : given === 'point' ? POINT : COMMA;
    this.assumesPoint = !hasSemicolons;
    for (const column of columns) this.shown[column] = this.given;
  }

  /** Undefined if the field is no number with either mark. */
  read(field: string, column: number, row: readonly string[]): number | Unreadable | undefined {
    const hasCommas = this.shown[column] === COMMA && !field.includes('.');
    const number = readNumber(hasCommas ? withPoint(field) : field);
    if (number !== undefined && (hasCommas || this.isPlain(field, column))) return number;
    return this.readMarked(field, number, column, row);
  }

  /** A bad record may raise doubt about the mark, but never settles it. */
  distrust(row: readonly string[]): void {
    for (const column of this.columns) if (this.shownBy[column] === row) this.shown[column] = NONE;
  }

  /** `plain` is what the field spells without thousands marks, and with a decimal point. */
  private readMarked(
    field: string,
    plain: number | undefined,
    column: number,
    row: readonly string[],
  ): number | Unreadable | undefined {
    if (plain === undefined && WITH_SPACES.test(field))
      return this.read(field.replace(/[\s'’]/g, ''), column, row);
    const possible = marksOf(field);
    if (possible === NONE) return undefined;
    if (plain === undefined) this.assumesPoint = false;
    const mark = this.given === NONE ? this.markFor(field, possible, column, row) : this.given;
    if (typeof mark === 'string') return new Unreadable(mark);
    if ((mark & possible) === NONE) {
      return new Unreadable(
        `"${field.trim()}" is not a number with --decimal ${mark === POINT ? 'point' : 'comma'}`,
      );
    }
    if (mark === POINT && plain !== undefined) return plain;
    const digits = mark === POINT ? field.replaceAll(',', '') : withPoint(field.replaceAll('.', ''));
    return readNumber(digits);
  }

  /** Whether a number in the program's own spelling has but one meaning here, and shows nothing new. */
  private isPlain(field: string, column: number): boolean {
    let point = field.length - 1;
    // For so few characters, a loop is quicker than `indexOf`.
    while (point >= 0 && field.charCodeAt(point) !== 0x2e) point--;
    if (point < 0) return true;
    if (this.shown[column] !== POINT) return false;
    if (field.length - point < 4 || this.given === POINT) return true;
    return this.fractions[column] !== undefined || !WITH_COMMA.test(field);
  }

  /** Or why that cannot be told. */
  private markFor(field: string, possible: number, column: number, row: readonly string[]): number | string {
    if (possible === BOTH) {
      const own = this.shown[column] as number;
      const mark = own || (this.assumesPoint ? POINT : this.shownInFile(row));
      if (mark === POINT && field.includes('.'))
        for (const affected of own ? [column] : this.columns) this.fractions[affected] ??= field;
      if (mark === POINT || mark === COMMA) return mark;
      return `in "${field.trim()}" the mark could be for decimals or for thousands. Add --decimal point or --decimal comma`;
    }
    const isExpected = this.hasSemicolons || field.includes('.') || this.shown.includes(COMMA);
    if (this.shown[column] === NONE) this.shownBy[column] = row;
    this.shown[column] = (this.shown[column] as number) | possible;
    if (possible === POINT) return POINT;
    const fraction = this.fractions[column];
    if (fraction !== undefined)
      return `"${field.trim()}" does not fit the decimal point that "${fraction.trim()}" above it was read with. If commas are decimal, add --decimal comma`;
    return isExpected
      ? COMMA
      : `"${field.trim()}" is a number only if commas are decimal. If so, add --decimal comma`;
  }

  private shownInFile(row: readonly string[]): number {
    return this.columns.reduce((marks, column) => {
      const here = marksOf(row[column] ?? '');
      return marks | (this.shown[column] as number) | (here === BOTH ? NONE : here);
    }, NONE);
  }
}
