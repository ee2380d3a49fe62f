import { createScanner, type JSONScanner, type ScanError } from 'jsonc-parser';
import type { Found, RecordReader } from './batches.js';
import type { JsonRecords } from './json-records.js';
import { checkSize, RecordError } from './record-error.js';

/** The scanner's `ScanError.UnexpectedEndOfString`. Its enums cannot be imported file by file. */
const UNCLOSED_STRING = 2 as ScanError;

/** A record that has begun. */
interface Begun {
  readonly line: number;
  /** What earlier chunks held of it. */
  text: string;
  /** Where it begins or goes on in this chunk. */
  start: number;
  /** The brackets that are open. Text that begins with none runs to the next comma in an array, or else line end. */
  depth: number;
}

/** Finds the records in an array, or one after another, without holding more than one. */
export class JsonReader implements RecordReader {
  private line = 1;
  /** The line of the `[` around the records. */
  private arrayLine: number | undefined;
  private record: Begun | undefined;
  /** Puts the scanner back where the last chunk was cut: in a string, in an escape, or after a CR. */
  private lead = '';

  constructor(private readonly records: JsonRecords) {}

  read(chunk: string, found: Found): void {
    const text = this.lead + chunk;
    const scanner = createScanner(text, false);
    if (this.record) this.record.start = this.lead.length;
    if (this.lead === '\r') scanner.scan();
    this.lead = text.endsWith('\r') ? '\r' : '';
    for (let offset; (offset = scanner.getPosition()) < text.length;) {
      const first = text[offset] as string;
      // JSON has no comments, and the scanner would skip brackets and line ends in one.
      if (first === '/') scanner.setPosition(offset + 1);
      else scanner.scan();
      this.token(first, text, offset, found);
      if (first === '"' && scanner.getTokenError()) this.cutString(scanner, text, offset);
    }
    const { record } = this;
    if (record) checkSize((record.text += text.slice(record.start)), record.line, false);
  }

  finish(found: Found): void {
    const { record, arrayLine } = this;
    if (record?.depth) {
      const advice =
        arrayLine === undefined ? '. If each line is meant to be a record, add --input-format jsonl' : '';
      throw new RecordError(record.line, `a record begins here and is never closed${advice}`);
    }
    if (arrayLine !== undefined) throw new RecordError(arrayLine, 'an array opens here and is never closed');
    if (record) this.end(record, '', found);
  }

  /** Ends a faulty string with its line, even after a backslash, or carries one over that the chunk has cut. */
  private cutString(scanner: JSONScanner, text: string, offset: number): void {
    const end = scanner.getPosition();
    const lineEnd = text.slice(offset, end).search(/[\r\n]/);
    if (lineEnd >= 0) scanner.setPosition(offset + lineEnd);
    else if (end === text.length && scanner.getTokenError() === UNCLOSED_STRING)
      this.lead = endsInEscape(text) ? '"\\' : '"';
  }

  /** Takes the token at `offset`, which its first character tells enough about. */
  private token(first: string, text: string, offset: number, found: Found): void {
    const { record } = this;
    const isLineEnd = first === '\n' || first === '\r';
    if (isLineEnd) this.line++;
    if (record?.depth) {
      if (first === '{' || first === '[') record.depth++;
      else if ((first === '}' || first === ']') && --record.depth === 0)
        this.end(record, text.slice(record.start, offset + 1), found);
      return;
    }
    const isInArray = this.arrayLine !== undefined;
    if (isInArray ? first === ',' || first === ']' : isLineEnd) {
      if (record) this.end(record, text.slice(record.start, offset), found);
      if (first === ']') this.arrayLine = undefined;
    } else if (record || isLineEnd || first === ' ' || first === '\t' || first === ',') return;
    else if (first === '[' && !isInArray) this.arrayLine = this.line;
    else
      this.record = {
        line: this.line,
        text: '',
        start: offset,
        depth: Number(first === '{' || first === '['),
      };
  }

  private end({ line, text: start }: Begun, rest: string, found: Found): void {
    const text = (start + rest).trimEnd();
    checkSize(text, line, true);
    this.record = undefined;
    found.add(this.records.of(text), line, text);
  }
}

function endsInEscape(text: string): boolean {
  let backslashes = 0;
  while (text[text.length - 1 - backslashes] === '\\') backslashes++;
  return backslashes % 2 === 1;
}
