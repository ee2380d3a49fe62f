import { createHash, type Hash } from 'node:crypto';
import { OptionError } from '../../model/errors.js';
import { counted } from '../../model/prose.js';
import { canonical } from '../../model/value-text.js';
import type { Tuple } from '../../model/values.js';
import type { RunRow, Segment } from '../../store/rows.js';
import { Unreadable, type RecordBatch, type RecordSource } from '../input/source.js';

/** Text is hashed in pieces of about this length, which is much faster than record by record. */
const PIECE_LENGTH = 1 << 16;

/** The hash of records as the program sees them, so line endings and unused columns make no difference. */
class RecordHash {
  records = 0;
  private readonly hash: Hash = createHash('sha256');
  private pending = '';

  add(record: Tuple): void {
    this.records++;
    for (const field of record)
      this.pending += typeof field === 'string' ? `${field.length}"${field}` : `${canonical(field)},`;
    if (this.pending.length > PIECE_LENGTH) this.flush();
  }

  get segment(): Segment {
    this.flush();
    return { records: this.records, hash: this.hash.copy().digest('base64url') };
  }

  private flush(): void {
    this.hash.update(this.pending, 'utf16le');
    this.pending = '';
  }
}

/** How far one input has been read, in a form that lets a resumed run check that it is the same input. */
export class InputCursor {
  /** Records that were read while skipping, and are new. */
  unread: RecordBatch | undefined;

  private constructor(
    private readonly earlier: readonly Segment[],
    private readonly current = new RecordHash(),
  ) {}

  /** For input that is all new. */
  static after(segments: readonly Segment[]): InputCursor {
    return new InputCursor(segments.filter(({ records }) => records > 0));
  }

  /** Reads past what the run has read before: all of it, or only what came with the last `--append`. */
  static async skipping(
    source: RecordSource,
    segments: readonly Segment[],
    database: string,
  ): Promise<InputCursor> {
    const last = segments.at(-1);
    if (!last) return InputCursor.after([]);
    let attempts = [new Comparison(segments), ...(segments.length > 1 ? [new Comparison([last])] : [])];
    for (
      let batch = await source.batches.next();
      !batch.done && attempts.length > 0;
      batch = await source.batches.next()
    ) {
      for (let position = 0; position < batch.value.records.length; position++) {
        const record = hashedPart(batch.value, position);
        attempts = attempts.filter((attempt) => attempt.accepts(record));
        const whole = attempts.find(({ isComplete }) => isComplete);
        if (whole)
          return Object.assign(new InputCursor(segments.slice(0, -1), whole.hash), {
            unread: batchFrom(batch.value, position + 1),
          });
      }
    }
    const read = counted(recordsIn(segments), 'record');
    throw new OptionError(
      'append',
      `${source.name} does not begin with the ${read} that the run in ${database} has read. Give the same input again, or add --append if all of it is new.`,
    );
  }

  get records(): number {
    return recordsIn(this.earlier) + this.current.records;
  }

  get segments(): readonly Segment[] {
    return this.current.records > 0 ? [...this.earlier, this.current.segment] : this.earlier;
  }

  note(record: Tuple): void {
    this.current.add(record);
  }
}

export function segmentsByTrigger(
  sources: readonly RecordSource[],
  cursors: readonly InputCursor[],
): RunRow['cursors'] {
  return Object.fromEntries(
    sources.map(({ trigger }, position) => [trigger, cursors[position]?.segments ?? []]),
  );
}

/** Holds records, one by one, against a list of segments. */
class Comparison {
  hash = new RecordHash();
  isComplete = false;
  private position = 0;

  constructor(private readonly segments: readonly Segment[]) {}

  accepts(record: Tuple): boolean {
    const expected = this.segments[this.position] as Segment;
    this.hash.add(record);
    if (this.hash.records < expected.records) return true;
    if (this.hash.segment.hash !== expected.hash) return false;
    this.isComplete = ++this.position === this.segments.length;
    if (!this.isComplete) this.hash = new RecordHash();
    return true;
  }
}

function recordsIn(segments: readonly Segment[]): number {
  return segments.reduce((sum, { records }) => sum + records, 0);
}

/** A record that cannot be read is known by its text. */
export function hashedPart(batch: RecordBatch, position: number): Tuple {
  const record = batch.records[position];
  return record instanceof Unreadable ? [batch.textOf(position)] : (record as Tuple);
}

function batchFrom(batch: RecordBatch, first: number): RecordBatch | undefined {
  if (first === batch.records.length) return undefined;
  return {
    file: batch.file,
    records: batch.records.slice(first),
    lineOf: (position) => batch.lineOf(first + position),
    textOf: (position) => batch.textOf(first + position),
  };
}
