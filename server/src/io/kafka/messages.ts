import { inMegabytes, LIMITS } from '../../model/limits.js';
import type { Trigger } from '../../semantics/program.js';
import { Decoder } from '../input/decoder.js';
import { JsonRecords } from '../input/json-records.js';
import { MissingKeys } from '../input/missing-keys.js';
import { FieldName } from '../input/names.js';
import { Unreadable, type RecordBatch, type SourceRecord } from '../input/source.js';
import { isBlank } from '../input/split-row.js';
import { lineRecords } from '../input/text-reader.js';
import type { TopicPlan } from './plan.js';

/** The records of some messages of one partition. A record's line is its offset. */
export class MessageBatch implements RecordBatch {
  readonly records: SourceRecord[] = [];
  readonly isUnended = false;
  bytes = 0;
  private readonly offsets: number[] = [];
  private readonly texts: string[] = [];

  constructor(readonly file: string) {}

  add(record: SourceRecord, offset: number, text: string): void {
    this.records.push(record);
    this.offsets.push(offset);
    this.texts.push(text);
    this.bytes += text.length + 1;
  }

  lineOf(position: number): number {
    return this.offsets[position] as number;
  }

  textOf(position: number): string {
    return this.texts[position] as string;
  }
}

/** Turns messages into the records of one trigger. */
export class MessageReader {
  private readonly missingKeys: MissingKeys;
  private partitionsLeft: number;
  private readonly recordOf: (text: string) => SourceRecord;
  private readonly isText: boolean;
  private readonly encoding: string;

  constructor(
    { operation: { parameters, whole } }: Trigger<'input'>,
    { url, partitions, reading: { format, decimal, encoding = 'utf-8' } }: TopicPlan,
    notify: (message: string) => void,
  ) {
    const wanted = { parameters, isWhole: whole !== undefined };
    const names = parameters.flatMap((parameter) => FieldName.of(parameter) ?? []);
    this.missingKeys = new MissingKeys(names, url, notify);
    const json = new JsonRecords(wanted, 'message', this.missingKeys);
    this.isText = format === 'text';
    this.recordOf = this.isText ? lineRecords(wanted, decimal) : (text) => json.of(text);
    this.encoding = encoding;
    this.partitionsLeft = partitions.length;
  }

  read(batch: MessageBatch, offset: number, bytes: Buffer, start: number, end: number): void {
    if (end - start > LIMITS.recordBytes) {
      const cause = `this message is longer than the limit of ${inMegabytes(LIMITS.recordBytes)}`;
      return batch.add(new Unreadable(cause), offset, '');
    }
    let text = bytes.toString('utf8', start, end);
    let isValid = true;
    // Most messages need no decoder.
    if (this.encoding !== 'utf-8' || text.charCodeAt(0) === 0xfeff || text.includes('\uFFFD')) {
      const decoder = new Decoder(this.encoding);
      text = decoder.decode(bytes.subarray(start, end)) + decoder.decode();
      isValid = decoder.flawIn(text) === undefined;
    }
    if (!this.isText && isBlank(text)) return;
    batch.add(isValid ? this.recordOf(text) : this.undecodable(), offset, text);
  }

  /** For each partition, once all of it has been read. */
  finish(): void {
    if (--this.partitionsLeft === 0) this.missingKeys.report(true);
  }

  close(): void {
    this.missingKeys.report(false);
  }

  private undecodable(): Unreadable {
    return new Unreadable(
      `this message is not valid ${this.encoding.toUpperCase()}. If it is text, name its encoding, as in --encoding windows-1252`,
    );
  }
}
