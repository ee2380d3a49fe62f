import { remember } from '../collections/undo.js';
import type { Clock } from '../model/clock.js';
import type { Due } from '../model/schedule.js';
import type { Store, StreamState, Waiter } from '../store/store.js';
import { NO_TIME, type InputChannel } from './arrivals.js';
import type { Effects } from './effects.js';
import type { ProvisionalEnd } from './provisional-end.js';
import type { Starter } from './starter.js';
import { firstTickAfter, type Ticker } from './ticks.js';

/** The clock of a program with a `by`. Until it starts it stands at 0, so that a deadline is a duration. */
export class DataClock implements Clock {
  isStarted: boolean;
  time: number;

  constructor(storedTime: number | undefined) {
    this.isStarted = storedTime !== undefined;
    this.time = storedTime ?? 0;
  }

  now(): number {
    return this.time;
  }
}

interface DataTicker extends Ticker {
  /** Which multiple of its period comes next. */
  multiple: number;
}

export interface EventTimeParts {
  readonly store: Store;
  readonly effects: Effects;
  readonly starter: Starter;
  readonly clock: DataClock;
  /** Those with a `by`. */
  readonly channels: readonly InputChannel[];
  readonly end: ProvisionalEnd | undefined;
}

/** Puts ticks, timers and records in the order of the data's clock. It reads only as far ahead as it must to be sure. */
export class EventTime {
  /** The time of what `find` has found last. */
  dueAt = 0;
  readonly tickers: readonly DataTicker[];

  constructor(
    private readonly parts: EventTimeParts,
    tickers: readonly Ticker[],
    stored: (ticker: Ticker) => StreamState['ticks'][string] | undefined,
  ) {
    this.tickers = tickers.map((ticker) => {
      const [multiple, period] = stored(ticker) ?? [];
      // An upgrade can bring a new trigger, or another period.
      return {
        ...ticker,
        multiple: period === ticker.period ? (multiple as number) : firstTickAfter(parts.clock.time, ticker),
      };
    });
  }

  get clock(): DataClock {
    return this.parts.clock;
  }

  /** No record or tick is still to come. */
  get isUsedUp(): boolean {
    return !this.slowestChannel && !this.parts.store.nextHeld() && !this.nextTicker;
  }

  /** The input that could still bring the earliest record, and so holds the clock back. */
  private get slowestChannel(): InputChannel | undefined {
    return slowestOf(this.parts.channels);
  }

  /** Those that have a tick to come, as far as the input has been read. */
  get pendingTickers(): DataTicker[] {
    return this.clock.isStarted ? this.tickers.filter((ticker) => this.hasTickLeft(ticker)) : [];
  }

  /** The next thing to happen. `input`: more has to be read first. */
  find(): Due | 'input' | undefined {
    const { store, starter, channels, end } = this.parts;
    for (;;) {
      const slowest = this.slowestChannel;
      const held = store.nextHeld();
      const due = this.earliest(held, slowest !== undefined);
      if (!slowest) return due;
      const watermark = watermarkOf(slowest);
      if (this.dueAt < watermark) return due;
      if (this.dueAt === watermark && (due !== 'record' || (held?.heldBy as number) <= slowest.trigger.index))
        return due;

      const channel = slowest.isPaused
        ? end?.nextBeside(slowest, slowestOf(channels.filter(({ isPaused }) => !isPaused)))
        : slowest;
      const arrival = channel?.take();
      if (channel && arrival) starter.hold(arrival, channel.trigger.index);
      else if (!channel?.hasEnded) return 'input';
    }
  }

  /** Sets the clock to the first record's time, from which the timers that are already set then count. */
  start(): void {
    const { store, clock } = this.parts;
    const time = store.nextHeld()?.deadline ?? 0;
    remember(clock);
    [clock.time, clock.isStarted] = [time, true];
    // All are parked again, to keep their order.
    for (const waiter of store.waiters()) {
      store.unpark(waiter);
      store.park({ ...waiter, deadline: time + waiter.deadline });
    }
    for (const ticker of this.tickers) {
      remember(ticker);
      ticker.multiple = firstTickAfter(time, ticker);
    }
  }

  /** For what `find` has just found. */
  fire(due: Due): void {
    const { store, starter } = this.parts;
    this.moveTo(this.dueAt);
    if (due === 'record') starter.release(store.nextHeld() as Waiter);
    else if (due === 'tick') this.tick(this.nextTicker as DataTicker);
    else this.timeOut();
  }

  /** For a schedule, which has seen to it that nothing lies before. Returns the ids of the processes that start. */
  fireAll(due: Due, time: number): number[] {
    const { store, starter } = this.parts;
    if (!this.clock.isStarted && time > NO_TIME) this.start();
    this.moveTo(time);
    const ids: number[] = [];
    for (let held; due === 'record' && (held = store.nextHeld()) && held.deadline === time;)
      ids.push(starter.release(held));
    for (let ticker; due === 'tick' && (ticker = this.nextTicker) && timeOf(ticker) === time;)
      ids.push(this.tick(ticker));
    return ids;
  }

  /** Takes all that is at hand, for a schedule. */
  holdAll(): void {
    const { channels, starter } = this.parts;
    for (const channel of channels)
      for (let arrival; (arrival = channel.take());) starter.hold(arrival, channel.trigger.index);
  }

  /** Also sets `dueAt`. */
  private earliest(held: Waiter | undefined, mayReadMore: boolean): Due | undefined {
    const { isStarted } = this.parts.clock;
    const timer = isStarted ? this.nextTimer(mayReadMore || held !== undefined) : undefined;
    const ticker = isStarted ? this.nextTicker : undefined;
    const first = timer && !(held && held.deadline < timer.deadline) ? timer : held;
    if (ticker && !(first && first.deadline < timeOf(ticker))) {
      this.dueAt = timeOf(ticker);
      return 'tick';
    }
    this.dueAt = first ? first.deadline : Infinity;
    return first && (first === held ? 'record' : 'timer');
  }

  /** An idle daemon's counts only while something else is due then or later. */
  private nextTimer(hasRecordsLeft: boolean): Waiter | undefined {
    const { store } = this.parts;
    const timer = store.nextToTimeOut(false);
    const idle = store.nextToTimeOut(true);
    if (!idle || (timer && (timer.deadline - idle.deadline || timer.id - idle.id) < 0)) return timer;
    const counts =
      hasRecordsLeft ||
      store.census.foregroundDeadlines > 0 ||
      this.tickers.some((ticker) => idle.deadline <= this.lastTickOf(ticker));
    return counts ? idle : timer;
  }

  private timeOut(): void {
    const { store, effects, clock } = this.parts;
    const timer = this.nextTimer(!!this.slowestChannel || !!store.nextHeld()) as Waiter;
    effects.timeOut(timer);
    if (timer.idle || timer.process.identity.background || store.census.foregroundDeadlines > 0) return;
    // The idle daemons' timers of this time may have nothing else left to count by.
    for (let idle; (idle = store.nextToTimeOut(true)) && idle.deadline <= clock.time;) effects.timeOut(idle);
  }

  private get nextTicker(): DataTicker | undefined {
    let next: DataTicker | undefined;
    for (const ticker of this.tickers)
      if (this.hasTickLeft(ticker) && (!next || timeOf(ticker) < timeOf(next))) next = ticker;
    return next;
  }

  private hasTickLeft({ multiple, period }: DataTicker): boolean {
    return (multiple - 1) * period <= this.latest;
  }

  private lastTickOf(ticker: Ticker): number {
    return firstTickAfter(this.latest, ticker) * ticker.period;
  }

  /** The greatest time that has been read. */
  private get latest(): number {
    let latest = NO_TIME;
    for (const { greatest } of this.parts.channels) if (greatest > latest) latest = greatest;
    return latest;
  }

  private tick(ticker: DataTicker): number {
    remember(ticker);
    return this.parts.starter.tick(ticker.index, ticker.multiple++ * ticker.period);
  }

  private moveTo(time: number): void {
    const { clock } = this.parts;
    if (time <= clock.time) return;
    remember(clock);
    clock.time = time;
  }
}

export function timeOf({ multiple, period }: DataTicker): number {
  return multiple * period;
}

/** No record that is let in from now on has an earlier time. */
export function watermarkOf({ greatest, late }: Pick<InputChannel, 'greatest' | 'late'>): number {
  return greatest - late;
}

/** Of those that have not ended, the first with the lowest watermark. */
export function slowestOf<Channel extends InputChannel>(channels: readonly Channel[]): Channel | undefined {
  let slowest: Channel | undefined;
  for (const channel of channels)
    if ((!slowest || watermarkOf(channel) < watermarkOf(slowest)) && !channel.hasEnded) slowest = channel;
  return slowest;
}
