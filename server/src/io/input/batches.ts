import type { InputParameter } from '../../model/operations.js';
import { detached } from '../../semantics/values/texts.js';
import { Decoder } from './decoder.js';
import { Unreadable, type RecordBatch, type SourceRecord } from './source.js';

/** What a trigger asks of each record. */
export interface Wanted {
  readonly parameters: readonly InputParameter[];
  /** It has an `as`. */
  readonly isWhole: boolean;
}

/** Turns the text of one file into records. Where the rest is unreadable, it throws a `RecordError`. */
export interface RecordReader {
  /** The text may be cut anywhere. */
  read(text: string, found: Found): void;
  finish(found: Found): void;
}

/** The records that end in one chunk. */
export class Found {
  readonly records: SourceRecord[] = [];
  readonly lines: number[] = [];
  readonly texts: string[] = [];

  constructor(readonly decoder: Decoder) {}

  add(record: SourceRecord, line: number, text: string): void {
    const flaw = this.decoder.flawIn(text);
    this.records.push(flaw === undefined ? record : new Unreadable(flaw));
    this.lines.push(line);
    this.texts.push(text);
  }
}

/** An error comes after the records before it. */
export async function* readBatches(
  file: string,
  chunks: AsyncIterable<Uint8Array>,
  encoding: string | undefined,
  reader: RecordReader,
): AsyncGenerator<RecordBatch, void> {
  const decoder = new Decoder(encoding);
  function* batchOf(chunk?: Uint8Array): Generator<RecordBatch, void> {
    const found = new Found(decoder);
    const { records, lines, texts } = found;
    try {
      reader.read(decoder.decode(chunk), found);
      if (!chunk) reader.finish(found);
    } finally {
      if (records.length > 0)
        yield {
          file,
          records,
          lineOf: (position) => lines[position] as number,
          textOf: (position) => detached(texts[position] as string),
        };
    }
  }
  for await (const chunk of chunks) yield* batchOf(chunk);
  yield* batchOf();
}
