import { inMegabytes, LIMITS } from '../../model/limits.js';

/** From this line on, nothing can be read. The reader of the file adds its name. */
export class RecordError extends Error {
  constructor(
    readonly line: number,
    cause: string,
  ) {
    super(cause);
  }
}

/** Counting bytes takes a pass over the text, so a record that is still growing is held to its length alone. */
export function checkSize(text: string, line: number, isComplete: boolean): void {
  const { recordBytes } = LIMITS;
  const size = isComplete && text.length * 3 > recordBytes ? Buffer.byteLength(text) : text.length;
  if (size > recordBytes)
    throw new RecordError(line, `this record is longer than the limit of ${inMegabytes(recordBytes)}`);
}
