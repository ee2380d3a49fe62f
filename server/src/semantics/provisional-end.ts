import type { Store } from '../store/store.js';
import type { InputChannel } from './arrivals.js';

/** Beside a timed input that has ended, so many records of the others are read to see whether they end too. */
const MOST_READ_AHEAD = 100_000;

const isPaused = (channel: InputChannel): boolean => channel.isPaused;
const isActive = (channel: InputChannel): boolean => !channel.isPaused && !channel.hasEnded;

/**
 * Holds back the ends of a stored run's inputs until all have come to theirs and nothing can move. That state is
 * kept, since all that follows from the end has to be taken back if more input comes.
 */
export class ProvisionalEnd {
  private isKept = false;
  /** The paused input that holds the clock back, and how many records of the others lie beyond its end. */
  private holder: InputChannel | undefined;
  private beyond = 0;

  constructor(
    private readonly channels: readonly InputChannel[],
    private readonly store: Store,
    private readonly keep: () => void,
  ) {
    for (const channel of channels) channel.holdsEnd = true;
  }

  /** For when nothing can move. `closed` wait for their `after`. Returns whether any end has come to count. */
  settle(closed: readonly InputChannel[], isAnythingDue: () => boolean): boolean {
    const { channels } = this;
    if (this.isKept || (channels.length > 0 && !channels.some(isPaused) && channels.some(isActive)))
      return false;
    if (isAnythingDue()) return false;
    const active = channels.filter(isActive);
    if (active.length === 0) {
      // Without input, timers are no part of the end.
      if (channels.length === 0 && this.store.census.deadlines > 0) return false;
      this.isKept = true;
      this.keep();
      return this.release(channels);
    }
    // Only the end of all inputs is provisional. One that others wait for has to end now.
    if (active.every((channel) => closed.includes(channel))) return this.release(channels);
    const isAwaited = active.some((channel) => channel.trigger.operation.by ?? closed.includes(channel));
    return isAwaited && this.releaseUntimed();
  }

  /** For a timed input that is paused and holds the clock back: `other` to read from meanwhile, or else it ends. */
  nextBeside(paused: InputChannel, other: InputChannel | undefined): InputChannel | undefined {
    if (!other) return undefined;
    if (paused !== this.holder) {
      // Those of earlier commands count too, or a partition that stays empty would let them pile up.
      this.holder = paused;
      this.beyond = this.store.heldRecords().filter(({ deadline }) => deadline > paused.greatest).length;
    }
    if (!other.isLive && this.beyond++ < MOST_READ_AHEAD) return other;
    this.release(
      this.channels.filter(({ trigger, greatest }) => trigger.operation.by && greatest <= paused.greatest),
    );
    return paused;
  }

  releaseUntimed(): boolean {
    return this.release(this.channels.filter(({ trigger }) => !trigger.operation.by));
  }

  /** Returns whether any of them was paused. */
  private release(channels: readonly InputChannel[]): boolean {
    const paused = channels.filter(isPaused);
    for (const channel of paused) channel.holdsEnd = false;
    return paused.length > 0;
  }
}
