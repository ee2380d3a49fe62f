import type { Random } from '../collections/random.js';
import type { InputFeed } from '../io/input/feed.js';
import type { Clock } from '../model/clock.js';
import type { Effects } from '../semantics/effects.js';
import { EventTime, type DataClock } from '../semantics/event-time.js';
import { Phases } from '../semantics/phases.js';
import type { Program } from '../semantics/program.js';
import { RecordOrder } from '../semantics/record-order.js';
import { Starter } from '../semantics/starter.js';
import { tickersOf } from '../semantics/ticks.js';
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
}

/** All that starts processes or runs out timers in a run, wired together. It has one of the two kinds of time. */
export class Triggers {
  readonly starter: Starter;
  readonly order: RecordOrder;
  readonly phases: Phases;
  readonly eventTime: EventTime | undefined;
  readonly wallTime: WallTime | undefined;
  private readonly input: InputFeed;

  constructor(
    { program, store, effects, input, clock }: TriggerParts,
    { calendar, dataClock, random, stored }: TriggerOptions,
  ) {
    const starter = (this.starter = new Starter(program, store, effects));
    const channels = input.channels.filter(({ trigger }) => trigger.operation.by);
    this.input = input;
    this.eventTime =
      dataClock &&
      new EventTime({ store, effects, starter, clock: dataClock, channels }, tickersOf(program), stored);
    const order = (this.order = new RecordOrder(input.channels, store, starter, this.eventTime, random));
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
    return { time, ticks: tickers.map(({ multiple }) => multiple), inputs: this.input.state };
  }
}
