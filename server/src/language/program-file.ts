import { closeSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { fileProblem, UsageError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';

export interface ProgramFile {
  /** As the user named it. */
  readonly path: string;
  /** Without a byte order mark. */
  readonly text: string;
  /** The encoding that the file's byte order mark stands for, if it has one. */
  readonly bom?: string;
}

/** Enough for the parser to see that a file is over the limit, even if it is UTF-16. */
const MOST_BYTES_READ = 2 * LIMITS.programBytes + 16;

export function readProgramFile(path: string): ProgramFile {
  const bytes = readStart(path);
  const bom = getBOMEncoding(bytes) ?? undefined;
  try {
    const text = new TextDecoder(bom, { fatal: true }).decode(bytes, {
      stream: bytes.length === MOST_BYTES_READ,
    });
    return { path, text, bom };
  } catch {
    const [before = ''] = new TextDecoder(bom).decode(bytes).split('\uFFFD', 1);
    throw new UsageError(
      `${path}:${linesOf(before).length}: this line is not valid UTF-8. Save the file as UTF-8.`,
    );
  }
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

function readStart(path: string): Uint8Array {
  try {
    const descriptor = openSync(path, 'r');
    const buffer = Buffer.allocUnsafe(MOST_BYTES_READ);
    let length = 0;
    try {
      for (let read; (read = readSync(descriptor, buffer, length, buffer.length - length, null)) > 0;)
        length += read;
    } finally {
      closeSync(descriptor);
    }
    return buffer.subarray(0, length);
  } catch (error) {
    throw new UsageError(fileProblem(path, error));
  }
}
