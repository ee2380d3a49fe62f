import { Queue } from '../../collections/queue.js';
import { remember, setEntry } from '../../collections/undo.js';
import { InputError } from '../../model/errors.js';
import { RecordValue, type Value } from '../../model/values.js';
import { inputName, NO_TIME, type Arrival, type InputChannel } from '../../semantics/arrivals.js';
import type { Program, Trigger } from '../../semantics/program.js';
import { nextToRead } from '../../semantics/record-order.js';
import { detached } from '../../semantics/values/texts.js';
import type { InputState, StreamState } from '../../store/store.js';
import { watchIdlePartitions } from './idle-watch.js';
import { Judge, Late } from './judge.js';
import { LateStreak } from './late-streak.js';
import { ReadAhead } from './read-ahead.js';
import {
  recordMessage,
  Unreadable,
  type Cursor,
  type RecordBatch,
  type RecordSource,
  type SourceRecord,
} from './source.js';

class Channel implements InputChannel {
  readonly trigger: Trigger<'input'>;
  readonly partition: number | undefined;
  readonly late: number;
  readonly isLive: boolean;
  readonly batches: ReadAhead;
  greatest: number;
  taken: number;
  refusal: InputError | undefined = undefined;
  /** The other triggers of its input, on the same partition. */
  siblings: readonly Channel[] = [];
  /** While this is set, it stops short of its end, and of a last line that may be only half a record. */
  holdsEnd = false;
  private readonly cursor: Cursor | undefined;
  private readonly judge: Judge;
  private readonly errorSpout: number | undefined;
  private readonly reported: Map<number, true>;
  private readonly ahead = new Queue<Arrival>();
  private readonly lateStreak = new LateStreak();

  constructor(
    readonly source: RecordSource,
    private readonly program: Program,
    wake: () => void,
    streams: StreamState | undefined,
  ) {
    const stored = streams?.inputs[source.key];
    const cursor = (this.cursor = source.cursor);
    this.trigger = program.component(source.trigger) as Trigger<'input'>;
    this.partition = source.partition;
    this.judge = new Judge(program, this.trigger, streams?.time ?? NO_TIME);
    this.late = this.judge.late;
    this.isLive = source.size === undefined;
    this.errorSpout = program.triggers('error')[0]?.index;
    this.greatest = stored?.greatest ?? NO_TIME;
    this.reported = new Map(stored?.reported.map((number) => [number, true]));
    this.taken = cursor?.records ?? 0;
    this.batches = new ReadAhead(source, wake);
  }

  get hasEnded(): boolean {
    return this.batches.end === 'ended' && this.ahead.size === 0 && !this.holdsEnd;
  }

  get isPaused(): boolean {
    const { batches, cursor } = this;
    return (
      this.holdsEnd &&
      (batches.end === 'ended' ||
        (cursor?.provisional !== undefined && batches.current === cursor.provisional))
    );
  }

  get state(): InputState {
    const { taken, greatest, late } = this;
    return { taken, greatest, late, reported: [...this.reported.keys()] };
  }

  take(): Arrival | undefined {
    return this.ahead.size > 0 ? this.ahead.shift() : this.read();
  }

  /** Keeps the next record for `take`. False if it still has to be read. */
  judgeNext(): boolean {
    this.batches.refill();
    const arrival = this.read();
    if (this.refusal) throw this.refusal;
    if (arrival) this.ahead.push(arrival);
    return !this.batches.isReading;
  }

  private read(): Arrival | undefined {
    const { batches, reported } = this;
    for (let batch; !this.refusal && !this.isPaused && (batch = batches.current);) {
      const { position } = batches;
      if (batch.arrivals) {
        const arrival = this.pass(batch.arrivals[position]);
        if (arrival) return arrival;
        continue;
      }
      const number = this.taken + 1;
      const verdict = this.judge.judge(batch.records[position] as SourceRecord, number, this.greatest);
      remember(this);
      if (verdict instanceof Unreadable && this.errorSpout === undefined) {
        const message = recordMessage(batch.file, batch.lineOf(position), verdict.cause);
        return void (this.refusal = new InputError(message, this.trigger.span.line));
      }
      this.cursor?.note(batch, position);
      this.taken = number;
      batches.step();
      const wasReported = reported.size > 0 && reported.has(number);
      if (wasReported) setEntry(reported, number, undefined);
      if (!(verdict instanceof Unreadable)) {
        if (verdict.time !== undefined && verdict.time > this.greatest) this.greatest = verdict.time;
        return verdict;
      }
      if (verdict instanceof Late) this.lateStreak.note(number, this.greatest, batch, position, this.source);
      if (!wasReported) return this.report(batch, position, verdict);
    }
    if (batches.end instanceof Error && !this.refusal) {
      remember(this);
      this.refusal = batches.end;
    }
    return undefined;
  }

  private pass(arrival: Arrival | undefined): Arrival | undefined {
    remember(this);
    this.taken++;
    this.batches.step();
    if (arrival?.time !== undefined && arrival.time > this.greatest) this.greatest = arrival.time;
    return arrival;
  }

  private report(batch: RecordBatch, position: number, { cause }: Unreadable): Arrival {
    const { taken: number, greatest, errorSpout: spout = NaN } = this;
    for (const sibling of this.siblings) if (sibling.taken < number) setEntry(sibling.reported, number, true);
    const error = new Map<string, Value>([
      ['input', this.trigger.operation.source ?? null],
      ['file', batch.file],
      ['line', batch.lineOf(position)],
      ['text', detached(batch.textOf(position))],
      ['message', cause],
    ]);
    const variables = this.program.boundTo(spout, new RecordValue(error));
    return { spout, variables, number, time: this.trigger.operation.by && greatest };
  }
}

/** The records of all input triggers. Within a batch they are at hand, and only `refill` goes on to the next. */
export class InputFeed {
  readonly channels: readonly Channel[];
  private readonly idleWatch: NodeJS.Timeout | undefined;

  constructor(
    program: Program,
    readonly sources: readonly RecordSource[],
    wake: () => void,
    private readonly stored?: StreamState,
  ) {
    this.channels = sources.map((source) => new Channel(source, program, wake, stored));
    this.idleWatch = watchIdlePartitions(this.channels);
    for (const channel of this.channels)
      channel.siblings = this.channels.filter(
        (other) =>
          other !== channel &&
          other.partition === channel.partition &&
          inputName(other.trigger) === inputName(channel.trigger),
      );
  }

  get recordsTaken(): number {
    return this.channels.reduce((sum, { taken }) => sum + taken, 0);
  }

  get hasEnded(): boolean {
    return this.channels.every(({ hasEnded }) => hasEnded);
  }

  /** A file's next batch is still being read. A pipe never stalls a run, since it may stay silent. */
  get isStalled(): boolean {
    return this.channels.some(({ isLive, batches }) => !isLive && batches.isReading);
  }

  get canRefill(): boolean {
    return this.channels.some(({ batches }) => batches.canRefill);
  }

  get state(): StreamState['inputs'] {
    // An input that has gone from files to a topic, or back, may return.
    const states = this.channels.map(({ source, state }) => [source.key, state] as const);
    return { ...this.stored?.inputs, ...Object.fromEntries(states) };
  }

  refill(): void {
    for (const { batches } of this.channels) batches.refill();
  }

  /** For verify and its schedules. It reads in a run's order, so that the same trigger reports a bad record. False until all is read. */
  judgeAll(): boolean {
    for (;;) {
      const next = nextToRead(this.channels, ({ batches }) => !batches.end);
      if (!next) return true;
      if (!next.judgeNext()) return false;
    }
  }

  close(): void {
    clearInterval(this.idleWatch);
    for (const source of this.sources) source.close();
  }
}
