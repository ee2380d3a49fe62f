import type { Random } from '../../collections/random.js';
import { remember } from '../../collections/undo.js';
import type { Hashmap } from '../../model/process.js';
import type { Tuple } from '../../model/values.js';
import type { InputCursor } from '../durable/input-cursor.js';
import type { Program } from '../program.js';
import type { InputError } from './input-error.js';
import type { RecordSource } from './source.js';

export interface InputRecord {
  /** The index of the INPUTspout. */
  readonly trigger: number;
  readonly variables: Hashmap;
  /** Whether the next one is at hand then depends on the speed of the disk. */
  readonly endsBatch: boolean;
}

/** Each batch leads to the next, so going back in time needs only the batch that was current then. */
interface Batch {
  readonly records: readonly Tuple[];
  next?: Batch | 'reading' | 'ended' | InputError;
}

/** One source, read at most one batch ahead. That is the back pressure on a file or a pipe. */
class Channel {
  taken: number;
  private batch: Batch;
  private position = 0;
  private readonly bind: (values: Tuple) => Hashmap;

  constructor(
    readonly source: RecordSource,
    program: Program,
    private readonly wake: () => void,
    private readonly cursor: InputCursor | undefined,
  ) {
    this.taken = cursor?.records ?? 0;
    this.batch = { records: cursor?.unread ?? [] };
    this.bind = program.recordBinder(source.trigger);
    this.readAfter(this.batch);
  }

  get state(): 'ready' | 'reading' | 'ended' | InputError {
    const { records, next = 'reading' } = this.batch;
    return this.position < records.length || (typeof next === 'object' && 'records' in next) ? 'ready' : next;
  }

  take(): InputRecord {
    remember(this);
    if (this.position === this.batch.records.length) {
      [this.batch, this.position] = [this.batch.next as Batch, 0];
      this.readAfter(this.batch);
    }
    const { records } = this.batch;
    const record = records[this.position++] as Tuple;
    this.cursor?.note(record);
    const variables = this.bind([...record, ++this.taken]);
    return { trigger: this.source.trigger, variables, endsBatch: this.position === records.length };
  }

  private readAfter(batch: Batch): void {
    if (batch.next) return;
    batch.next = 'reading';
    void this.source.batches
      .next()
      .then(
        ({ value: records }) => (batch.next = records ? { records } : 'ended'),
        (error: InputError) => (batch.next = error),
      )
      .then(this.wake);
  }
}

/** The records of all input triggers, which take turns. */
export class InputFeed {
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

  /** The bad record that an input has come to. No more records are taken then. */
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
