import type { Random } from '../collections/random.js';
import { remember } from '../collections/undo.js';
import type { InputError } from '../model/errors.js';
import type { Due } from '../model/schedule.js';
import type { Store } from '../store/store.js';
import {
  awaitedBy,
  comesAfterTimed,
  NO_TIME,
  refusalOf,
  type Arrival,
  type InputChannel,
} from './arrivals.js';
import { watermarkOf, type EventTime } from './event-time.js';
import type { ProvisionalEnd } from './provisional-end.js';
import type { Starter } from './starter.js';

const hasEnded = (channel: InputChannel): boolean => channel.hasEnded;
const hasComeToEnd = (channel: InputChannel): boolean => channel.hasEnded || channel.isPaused;

/** Channels without `by`, which take turns. */
export class Turns {
  private turn = 0;

  constructor(private readonly random?: Random) {}

  take(channels: readonly InputChannel[]): Arrival | undefined {
    if (channels.length === 1) return channels[0]?.take();
    const first = channels.length > 0 ? (this.random?.below(channels.length) ?? this.turn) : 0;
    for (let offset = 0; offset < channels.length; offset++) {
      const channel = channels[(first + offset) % channels.length] as InputChannel;
      const arrival = channel.take();
      if (!arrival && (channel.hasEnded || channel.isLive || channel.isPaused)) continue;
      remember(this);
      if (arrival) this.turn = (first + offset + 1) % channels.length;
      return arrival;
    }
    return undefined;
  }
}

/** Decides which record starts next and, under event time, which tick or timer. */
export class RecordOrder {
  /** The channels without `by` whose records may start, and those that still wait for their `after`. */
  private open: readonly InputChannel[];
  private closed: readonly InputChannel[];
  private readonly turns: Turns;
  /** What was fired last, while more of its time may follow before it has come to rest. */
  private lastDue: Due | undefined = undefined;

  constructor(
    private readonly channels: readonly InputChannel[],
    private readonly store: Store,
    private readonly starter: Starter,
    readonly eventTime: EventTime | undefined,
    private readonly end: ProvisionalEnd | undefined,
    random: Random | undefined,
  ) {
    const untimed = channels.filter(({ trigger }) => !trigger.operation.by);
    this.closed = untimed.filter(
      ({ trigger, taken }) => trigger.operation.after !== undefined && taken === 0,
    );
    this.open = untimed.filter((channel) => !this.closed.includes(channel));
    this.turns = new Turns(random);
  }

  get isUsedUp(): boolean {
    return this.channels.every(hasComeToEnd) && (this.eventTime?.isUsedUp ?? true);
  }

  get refusal(): InputError | undefined {
    return refusalOf(this.channels);
  }

  /** The channels that wait for their `after`. */
  get waiting(): readonly InputChannel[] {
    return this.closed;
  }

  /** Starts one thing, if any may start. With `joinsLast`, that may be of the same time and kind as the one before. */
  startNext(joinsLast: boolean): boolean {
    if (this.refusal) return false;
    const arrival = this.turns.take(this.open);
    if (arrival) {
      this.starter.record(arrival);
      return true;
    }
    const { eventTime, open, closed } = this;
    if (this.store.census.roots > 0) return joinsLast && this.join();
    if (this.end?.settle(closed, this.isAnythingDue)) return this.startNext(false);
    if (closed.length > 0 && this.openAfter(false)) return this.startNext(false);
    if (!eventTime || !open.every(hasEnded)) return false;

    const due = eventTime.find();
    if (due === 'input') return false;
    const { clock, dueAt } = eventTime;
    const movesOn = dueAt > (clock.isStarted ? clock.time : NO_TIME);
    if (movesOn && closed.length > 0 && this.openAfter(true)) return this.startNext(false);
    if (movesOn && !clock.isStarted) {
      eventTime.start();
      return this.startNext(false);
    }
    if (due) eventTime.fire(due);
    if (due !== this.lastDue) remember(this);
    this.lastDue = due;
    return due !== undefined;
  }

  /** For a schedule: starts all that is at hand of the open channels, and before that opens one. Returns the processes' ids. */
  startAll(trigger?: number): number[] {
    const opened = this.closed.filter((channel) => channel.trigger.index === trigger);
    this.setOpen(opened);
    const ids: number[] = [];
    for (const channel of this.open)
      for (let arrival; (arrival = channel.take());) ids.push(this.starter.record(arrival));
    return ids;
  }

  /** On the data's clock, whatever more the inputs may bring. */
  private readonly isAnythingDue = (): boolean =>
    this.open.every(hasEnded) && (this.eventTime?.find() ?? 'input') !== 'input';

  private join(): boolean {
    const { eventTime, lastDue } = this;
    if (!eventTime?.clock.isStarted || !lastDue || !this.open.every(hasEnded)) return false;
    if (eventTime.find() !== lastDue || eventTime.dueAt !== eventTime.clock.time) return false;
    eventTime.fire(lastDue);
    return true;
  }

  /** Those that come after a timed input open between two times of the clock, and the others before it starts. */
  private openAfter(isBetweenTimes: boolean): boolean {
    const { channels } = this;
    const triggers = channels.map(({ trigger }) => trigger);
    const opened = this.closed.filter(({ trigger }) => {
      if (comesAfterTimed(trigger, triggers) !== isBetweenTimes) return false;
      const awaited = awaitedBy(trigger, triggers);
      return channels.every((other) => !awaited.includes(other.trigger) || this.isDone(other));
    });
    this.setOpen(opened);
    return opened.length > 0;
  }

  private isDone(channel: InputChannel): boolean {
    if (!channel.hasEnded || this.closed.includes(channel)) return false;
    const clock = this.eventTime?.clock;
    return channel.greatest === NO_TIME || (clock?.isStarted === true && channel.greatest <= clock.time);
  }

  private setOpen(opened: readonly InputChannel[]): void {
    if (opened.length === 0) return;
    remember(this);
    this.lastDue = undefined;
    this.open = [...this.open, ...opened];
    this.closed = this.closed.filter((channel) => !opened.includes(channel));
  }
}

/** Of those that have records left, the one that a plain run reads next, as far as that decides which comes to a record first. */
export function nextToRead<Channel extends InputChannel>(
  channels: readonly Channel[],
  hasMore: (channel: Channel) => boolean,
): Channel | undefined {
  const triggers = channels.map(({ trigger }) => trigger);
  const stageOf = ({ trigger }: Channel): number =>
    trigger.operation.by
      ? 2
      : comesAfterTimed(trigger, triggers)
        ? 3
        : Number(trigger.operation.after !== undefined);
  return channels
    .filter(hasMore)
    .sort(
      (a, b) => stageOf(a) - stageOf(b) || (a.trigger.operation.by ? watermarkOf(a) - watermarkOf(b) : 0),
    )[0];
}
