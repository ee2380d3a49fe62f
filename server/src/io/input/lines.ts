import type { Found, RecordReader } from './batches.js';
import { checkSize } from './record-error.js';

export interface LineEnds {
  /** How the line above this one ended. */
  endBefore(line: number): string;
}

/** Reads a format whose records are made of whole lines. */
export interface LineReader {
  /** The text is without its line end, and lines count from 1. */
  read(text: string, line: number, found: Found, ends: LineEnds): void;
  finish?(found: Found): void;
}

const LINE_END = /\r\n?|\n/g;

/** Cuts text into lines that end in LF, CRLF or CR, and hands on each as soon as it has ended. */
export class Lines implements RecordReader, LineEnds {
  private next = 1;
  private unfinished = '';
  private lastEnd = '';
  /** The text that is being read. Its line ends are listed only if a record spans lines. */
  private piece: { text: string; first: number; endBefore: string; ends?: string[] } = {
    text: '',
    first: 1,
    endBefore: '',
  };

  constructor(private readonly reader: LineReader) {}

  read(chunk: string, found: Found): void {
    const endsReturn = this.lastEnd === '\r' && this.unfinished === '' && chunk.startsWith('\n');
    if (endsReturn) this.lastEnd = '\r\n';
    const text = endsReturn ? chunk.slice(1) : chunk;
    const lines = text.split(text.includes('\r') ? LINE_END : '\n');
    const rest = lines.pop() as string;
    if (lines.length > 0) {
      const first = this.next;
      const end = text.length - rest.length;
      this.piece = { text, first, endBefore: this.lastEnd };
      this.lastEnd = text.endsWith('\r\n', end) ? '\r\n' : text.charAt(end - 1);
      lines[0] = this.unfinished + (lines[0] as string);
      this.unfinished = '';
      this.next += lines.length;
      checkSize(lines[0], first, true);
      for (let offset = 0; offset < lines.length; offset++)
        this.reader.read(lines[offset] as string, first + offset, found, this);
    }
    checkSize((this.unfinished += rest), this.next, false);
  }

  finish(found: Found): void {
    if (this.unfinished !== '') this.read('\n', found);
    this.reader.finish?.(found);
  }

  endBefore(line: number): string {
    const { piece } = this;
    if (line === piece.first) return piece.endBefore;
    piece.ends ??= piece.text.match(LINE_END) ?? [];
    return piece.ends[line - piece.first - 1] as string;
  }
}
