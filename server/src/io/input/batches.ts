import type { InputParameter } from '../../model/operations.js';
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
  count = 0;
  private readonly records: SourceRecord[];
  private readonly lines: number[];
  private readonly texts: string[];

  constructor(
    readonly decoder: Decoder,
    /** Making room at once is quicker than growing. */
    likelyCount: number,
  ) {
    this.records = new Array<SourceRecord>(likelyCount);
    this.lines = new Array<number>(likelyCount);
    this.texts = new Array<string>(likelyCount);
  }

  add(record: SourceRecord, line: number, text: string): void {
    const flaw = this.decoder.flawIn(text);
    const position = this.count++;
    this.records[position] = flaw === undefined ? record : new Unreadable(flaw);
    this.lines[position] = line;
    this.texts[position] = text;
  }

  batchOf(file: string, isUnended: boolean): RecordBatch {
    const { records, lines, texts } = this;
    records.length = this.count;
    return {
      file,
      records,
      isUnended,
      lineOf: (position) => lines[position] as number,
      textOf: (position) => texts[position] as string,
    };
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
  let lastCount = 0;
  function* batchOf(chunk?: Uint8Array): Generator<RecordBatch, void> {
    const found = new Found(decoder, Math.ceil(lastCount * 1.1));
    try {
      reader.read(decoder.decode(chunk), found);
      if (!chunk) reader.finish(found);
    } finally {
      lastCount = found.count;
      if (found.count > 0) yield found.batchOf(file, !chunk && found.count === 1);
    }
  }
  for await (const chunk of chunks) yield* batchOf(chunk);
  yield* batchOf();
}
