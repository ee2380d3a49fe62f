import type { Random } from '../collections/random.js';
import type { InputFeed } from '../io/input/feed.js';
import type { Clock } from '../model/clock.js';
import type { Effects } from '../semantics/effects.js';
import { EventTime, type DataClock } from '../semantics/event-time.js';
import { Phases } from '../semantics/phases.js';
import type { Program } from '../semantics/program.js';
import { ProvisionalEnd } from '../semantics/provisional-end.js';
import { RecordOrder } from '../semantics/record-order.js';
import { Starter } from '../semantics/starter.js';
import { tickersOf, type Ticker } from '../semantics/ticks.js';
import { firstTicks, WallTime } from '../semantics/wall-time.js';
import type { Store, StreamState } from '../store/store.js';

export interface TriggerParts {
  readonly program: Program;
  readonly store: Store;
  readonly effects: Effects;
  readonly input: InputFeed;
  readonly clock: Clock;
}

export interface TriggerOptions {
  readonly calendar: Clock;
  /** Present if the program has a `by`. */
  readonly dataClock: DataClock | undefined;
  readonly random: Random | undefined;
  readonly stored: StreamState | undefined;
  /** Makes the checkpoint of a stored run that has none. */
  readonly keep: (() => void) | undefined;
}

/** All that starts processes or runs out timers in a run, wired together. It has one of the two kinds of time. */
export class Triggers {
  readonly starter: Starter;
  readonly order: RecordOrder;
  readonly phases: Phases;
  readonly eventTime: EventTime | undefined;
  readonly wallTime: WallTime | undefined;
  readonly end: ProvisionalEnd | undefined;
  private readonly program: Program;
  private readonly input: InputFeed;

  constructor(
    { program, store, effects, input, clock }: TriggerParts,
    { calendar, dataClock, random, stored, keep }: TriggerOptions,
  ) {
    const starter = (this.starter = new Starter(program, store, effects));
    const channels = input.channels.filter(({ trigger }) => trigger.operation.by);
    const end = (this.end = keep && new ProvisionalEnd(input.channels, store, keep));
    const storedTick = ({ index }: Ticker): StreamState['ticks'][string] | undefined =>
      stored?.ticks[program.names.statementName(index)];
    [this.program, this.input] = [program, input];
    this.eventTime =
      dataClock &&
      new EventTime(
        { store, effects, starter, clock: dataClock, channels, end },
        tickersOf(program),
        storedTick,
      );
    const order = (this.order = new RecordOrder(input.channels, store, starter, this.eventTime, end, random));
    this.phases = new Phases({ store, effects, starter, input: order });
    this.wallTime = dataClock
      ? undefined
      : new WallTime(
          { store, effects, starter, clock, calendar, input: order },
          firstTicks(program, clock.now()),
        );
  }

  /** When real time next brings something, or Infinity. */
  get nextDue(): number {
    return this.wallTime?.nextDue ?? Infinity;
  }

  get state(): StreamState {
    const { clock, tickers = [] } = this.eventTime ?? {};
    const time = clock?.isStarted ? clock.time : undefined;
    const ticks = tickers.map(
      ({ index, multiple, period }) => [this.program.names.statementName(index), [multiple, period]] as const,
    );
    return { time, ticks: Object.fromEntries(time === undefined ? [] : ticks), inputs: this.input.state };
  }
}
