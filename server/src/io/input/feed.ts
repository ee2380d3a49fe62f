import type { Random } from '../../collections/random.js';
import { remember } from '../../collections/undo.js';
import { InputError } from '../../model/errors.js';
import type { Hashmap } from '../../model/process.js';
import type { Tuple } from '../../model/values.js';
import type { InputRecord, RecordSupply } from '../../semantics/phases.js';
import type { Program } from '../../semantics/program.js';
import type { InputCursor } from '../storage/input-cursor.js';
import {
  recordMessage,
  Unreadable,
  type RecordBatch,
  type RecordSource,
  type SourceRecord,
} from './source.js';

/** Each batch leads to the next, so going back in time needs only the batch that was current then. */
interface Batch {
  readonly records: readonly SourceRecord[];
  readonly read?: RecordBatch;
  next?: Batch | 'reading' | 'ended' | InputError;
}

/** One source, read at most one batch ahead. That is the back pressure on a file or a pipe. */
class Channel {
  taken: number;
  private batch: Batch;
  private position = 0;
  private readonly bind: (values: Tuple, number: number) => Hashmap;

  constructor(
    readonly source: RecordSource,
    private readonly program: Program,
    private readonly wake: () => void,
    private readonly cursor: InputCursor | undefined,
  ) {
    this.taken = cursor?.records ?? 0;
    this.batch = { records: cursor?.unread?.records ?? [], read: cursor?.unread };
    this.bind = program.recordBinder(source.trigger);
    this.readAfter(this.batch);
  }

  get state(): 'ready' | 'reading' | 'ended' | InputError {
    if (this.position < this.batch.records.length) return this.stateAt(this.batch, this.position);
    const { next = 'reading' } = this.batch;
    return typeof next === 'object' && 'records' in next ? this.stateAt(next, 0) : next;
  }

  private stateAt({ records, read }: Batch, position: number): 'ready' | InputError {
    const record = records[position];
    if (!(record instanceof Unreadable) || !read) return 'ready';
    const { line } = this.program.component(this.source.trigger).span;
    return new InputError(recordMessage(read.file, read.lineOf(position), record.cause), line);
  }

  take(): InputRecord {
    remember(this);
    if (this.position === this.batch.records.length) {
      const used = this.batch;
      [this.batch, this.position] = [used.next as Batch, 0];
      // Once old, a dead batch would keep all that follow it alive until a full collection.
      remember(used);
      used.next = undefined;
      this.readAfter(this.batch);
    }
    const { records } = this.batch;
    const record = records[this.position++] as Tuple;
    this.cursor?.note(record);
    const variables = this.bind(record, ++this.taken);
    return {
      trigger: this.source.trigger,
      variables,
      number: this.taken,
      endsBatch: this.position === records.length,
    };
  }

  private readAfter(batch: Batch): void {
    if (batch.next) return;
    batch.next = 'reading';
    void this.source.batches
      .next()
      .then(
        ({ value: read }) => (batch.next = read ? { records: read.records, read } : 'ended'),
        (error: InputError) => (batch.next = error),
      )
      .then(this.wake);
  }
}

/** The records of all input triggers, which take turns. */
export class InputFeed implements RecordSupply {
  private readonly channels: readonly Channel[];
  private turn = 0;

  constructor(
    program: Program,
    readonly sources: readonly RecordSource[],
    wake: () => void,
    private readonly random: Random | undefined,
    cursors?: readonly InputCursor[],
  ) {
    this.channels = sources.map(
      (source, position) => new Channel(source, program, wake, cursors?.[position]),
    );
  }

  get recordsTaken(): number {
    return this.channels.reduce((sum, { taken }) => sum + taken, 0);
  }

  get isUsedUp(): boolean {
    return this.channels.every(({ state }) => state === 'ended');
  }

  /** A file's next batch is still being read. A pipe never stalls a run, since it may stay silent. */
  get isStalled(): boolean {
    return this.channels.some(({ source, state }) => source.size !== undefined && state === 'reading');
  }

  get refusal(): InputError | undefined {
    for (const { state } of this.channels) if (typeof state === 'object') return state;
    return undefined;
  }

  take(): InputRecord | undefined {
    const { channels } = this;
    if (this.refusal) return undefined;
    const first = this.random?.below(channels.length) ?? this.turn;
    for (let offset = 0; offset < channels.length; offset++) {
      const channel = channels[(first + offset) % channels.length] as Channel;
      if (channel.state !== 'ready') continue;
      remember(this);
      this.turn = (first + offset + 1) % channels.length;
      return channel.take();
    }
    return undefined;
  }

  close(): void {
    for (const source of this.sources) source.close();
  }
}
