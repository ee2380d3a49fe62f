import type { Random } from '../../collections/random.js';
import type { OperationOf } from '../../model/operations.js';
import type { Hashmap } from '../../model/process.js';
import type { Tuple } from '../../model/values.js';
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

/** One source, read at most one batch ahead. That is the back pressure on a file or a pipe. */
class Channel {
  taken = 0;
  private batch: readonly Tuple[] = [];
  private position = 0;
  private ahead: readonly Tuple[] | 'ended' | InputError | undefined;
  private readonly bind: (values: Tuple) => Hashmap;

  constructor(
    readonly source: RecordSource,
    program: Program,
    private readonly wake: () => void,
  ) {
    const { operation, scope } = program.component(source.trigger);
    const { parameters, counter } = operation as OperationOf<'input'>;
    this.bind = program.binder(scope, [...parameters.map(({ name }) => name), counter]);
    this.readAhead();
  }

  get hasRecord(): boolean {
    return this.position < this.batch.length || Array.isArray(this.ahead);
  }

  /** What comes after the records at hand, once none is left; undefined while that is being read. */
  get ending(): 'ended' | InputError | undefined {
    return this.hasRecord ? undefined : (this.ahead as 'ended' | InputError | undefined);
  }

  take(): InputRecord {
    if (this.position === this.batch.length) {
      [this.batch, this.position] = [this.ahead as Tuple[], 0];
      this.readAhead();
    }
    const values = this.batch[this.position++] as Tuple;
    return {
      trigger: this.source.trigger,
      variables: this.bind([...values, ++this.taken]),
      endsBatch: this.position === this.batch.length,
    };
  }

  private readAhead(): void {
    this.ahead = undefined;
    void this.source.batches
      .next()
      .then(
        ({ value }) => (this.ahead = value ?? 'ended'),
        (error: InputError) => (this.ahead = error),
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
  ) {
    this.channels = sources.map((source) => new Channel(source, program, wake));
  }

  get recordsTaken(): number {
    return this.channels.reduce((sum, { taken }) => sum + taken, 0);
  }

  get isUsedUp(): boolean {
    return this.channels.every(({ ending }) => ending === 'ended');
  }

  /** A file's next batch is still being read. A pipe never stalls a run, since it may stay silent. */
  get isStalled(): boolean {
    return this.channels.some(
      ({ source, hasRecord, ending }) => source.size !== undefined && !hasRecord && !ending,
    );
  }

  /** The bad record that an input has come to. No more records are taken then. */
  get refusal(): InputError | undefined {
    for (const { ending } of this.channels) if (typeof ending === 'object') return ending;
    return undefined;
  }

  take(): InputRecord | undefined {
    const { channels } = this;
    if (this.refusal) return undefined;
    const first = this.random?.below(channels.length) ?? this.turn;
    for (let offset = 0; offset < channels.length; offset++) {
      const channel = channels[(first + offset) % channels.length] as Channel;
      if (!channel.hasRecord) continue;
      this.turn = (first + offset + 1) % channels.length;
      return channel.take();
    }
    return undefined;
  }

  close(): void {
    for (const source of this.sources) source.close();
  }
}
