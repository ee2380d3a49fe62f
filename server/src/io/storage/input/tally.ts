import { createHash, type Hash } from 'node:crypto';
import { canonical } from '../../../model/value-text.js';
import { hashOf } from '../../../store/codec/blobs.js';
import type { Segment } from '../../../store/rows.js';
import { Unreadable, type RecordBatch, type SourceRecord } from '../../input/source.js';
import { extended, samplesText, type Samples } from './samples.js';

/** There is a mark after each of so many records, and from then on at each doubling. */
export const FIRST_RECORDS = 20;
/** Of each of a mark's two hashes, in characters. */
const SHORT = 6;

/** In what some records agree with as many of a segment's. */
export interface Agreement {
  readonly inValues: boolean;
  readonly inHead: boolean;
  /** In the text of all but the first. */
  readonly inText: boolean;
}

/**
 * The hashes of consecutive records: of their values as the trigger sees them, and of their text. Neither has line
 * ends or headers, so it makes no difference how the records are cut into files.
 */
export class Tally {
  records = 0;
  head = '';
  private marks = '';
  private samples: Samples = new Map();

  constructor(
    private readonly values: Hash = createHash('sha256'),
    private readonly text: Hash = createHash('sha256'),
  ) {}

  /** How many records there will be at the next mark. */
  get nextMark(): number {
    const passed = this.marks.length / (2 * SHORT);
    return passed < FIRST_RECORDS ? passed + 1 : FIRST_RECORDS * 2 ** (passed + 1 - FIRST_RECORDS);
  }

  get hashes(): Pick<Segment, 'records' | 'hash' | 'head' | 'text' | 'marks' | 'samples'> {
    const { records, head, marks } = this;
    const samples = samplesText(this.samples);
    return { records, hash: digestOf(this.values), head, text: digestOf(this.text), marks, samples };
  }

  copy(): Tally {
    const { records, head, marks, samples } = this;
    return Object.assign(new Tally(this.values.copy(), this.text.copy()), { records, head, marks, samples });
  }

  add(batch: RecordBatch, from: number, to: number): void {
    this.samples = extended(this.samples, this.records, batch, from, to);
    for (let first = from, end; first < to; first = end) {
      const { nextMark } = this;
      end = Math.min(to, first + nextMark - this.records);
      this.values.update(valuesText(batch, first, end), 'utf16le');
      if (this.records === 0) this.head = headOf(batch, first);
      else this.text.update(recordsText(batch, first, end));
      if ((this.records += end - first) === nextMark)
        this.marks += digestOf(this.values).slice(0, SHORT) + digestOf(this.text).slice(0, SHORT);
    }
  }

  /** For a tally of one record. It is quicker than `agreementWith`, which has the last word. */
  mayBegin({ head, marks }: Segment): boolean {
    return marks === undefined || head === this.head || marks.startsWith(this.marks.slice(0, SHORT));
  }

  /** Undefined unless the segment has a mark or its end here. */
  agreementWith(segment: Segment): Agreement | undefined {
    const inHead = this.head === segment.head;
    if (this.records === segment.records)
      return {
        inValues: digestOf(this.values) === segment.hash,
        inHead,
        inText: digestOf(this.text) === segment.text,
      };
    const { length } = this.marks;
    const isAtMark = this.records <= FIRST_RECORDS || 2 * this.records === this.nextMark;
    if (!isAtMark || segment.marks === undefined) return undefined;
    const agrees = (end: number): boolean =>
      this.marks.slice(end - SHORT, end) === segment.marks?.slice(end - SHORT, end);
    return { inValues: agrees(length - SHORT), inHead, inText: agrees(length) };
  }
}

export function headOf(batch: RecordBatch, position: number): string {
  return hashOf(batch.textOf(position));
}

function digestOf(hash: Hash): string {
  return hash.copy().digest('base64url');
}

/** A record that cannot be read counts by its text. */
function valuesText(batch: RecordBatch, from: number, to: number): string {
  let text = '';
  for (let position = from; position < to; position++) {
    const record = batch.records[position] as SourceRecord;
    for (const field of record instanceof Unreadable ? [batch.textOf(position)] : record)
      text += typeof field === 'string' ? `${field.length}"${field}` : `${canonical(field)},`;
  }
  return text;
}

function recordsText(batch: RecordBatch, from: number, to: number): string {
  let text = '';
  for (let position = from; position < to; position++) text += `${batch.textOf(position)}\n`;
  return text;
}
