import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { inMegabytes, LIMITS } from '../../model/limits.js';
import { RecordError } from './record-error.js';

/** Whole lines as they arrive. */
export interface LineBatch {
  /** The number of the first line, from 1. */
  readonly first: number;
  /** Without their line endings. */
  readonly lines: string[];
}

export function tooLong(line: number): RecordError {
  return new RecordError(line, `this record is longer than the limit of ${inMegabytes(LIMITS.recordBytes)}`);
}

export function isTooLong(text: string): boolean {
  return text.length * 3 > LIMITS.recordBytes && Buffer.byteLength(text) > LIMITS.recordBytes;
}

/** Splits bytes into lines that end in LF, CRLF or CR. */
export async function* readLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<LineBatch, void> {
  let [next, unfinished, endedInReturn] = [1, '', false];
  for await (const { text, isBroken } of decode(chunks)) {
    const lines = (endedInReturn ? text.replace(/^\n/, '') : text).split(
      text.includes('\r') ? /\r\n?|\n/ : '\n',
    );
    if (text !== '') endedInReturn = text.endsWith('\r');
    lines[0] = unfinished + (lines[0] ?? '');
    if (lines[0].length > LIMITS.recordBytes || (lines.length > 1 && isTooLong(lines[0])))
      throw tooLong(next);
    unfinished = lines.pop() ?? '';
    if (lines.length > 0) yield { first: next, lines };
    next += lines.length;
    if (isBroken) throw new RecordError(next, 'this line is not valid UTF-8. Save the file as UTF-8');
  }
  if (isTooLong(unfinished)) throw tooLong(next);
  if (unfinished !== '') yield { first: next, lines: [unfinished] };
}

/** A broken piece is the last, and holds the text up to the first byte that is not valid. */
async function* decode(
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<{ text: string; isBroken?: boolean }, void> {
  let strict: InstanceType<typeof TextDecoder> | undefined;
  let current: Uint8Array | undefined;
  try {
    for await (current of chunks) {
      strict ??= new TextDecoder(getBOMEncoding(current) ?? 'utf-8', { fatal: true });
      yield { text: strict.decode(current, { stream: true }) };
    }
    current = undefined;
    strict?.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    yield {
      text: /^.?[^\uFFFD]*/su.exec(new TextDecoder(strict?.encoding).decode(current))?.[0] ?? '',
      isBroken: true,
    };
  }
}
