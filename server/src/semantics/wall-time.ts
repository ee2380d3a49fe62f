import { remember } from '../collections/undo.js';
import type { Clock } from '../model/clock.js';
import { MAX_OPEN_ROOTS } from '../model/topology.js';
import type { Store } from '../store/store.js';
import type { Effects } from './effects.js';
import type { Program } from './program.js';
import type { Starter } from './starter.js';
import { tickersOf, type Ticker } from './ticks.js';

export interface DueTicker extends Ticker {
  due: number;
}

export function firstTicks(program: Program, now: number): DueTicker[] {
  return tickersOf(program).map((ticker) => ({ ...ticker, due: now + ticker.period }));
}

export interface WallTimeParts {
  readonly store: Store;
  readonly effects: Effects;
  readonly starter: Starter;
  readonly clock: Clock;
  /** In milliseconds since 1970, for `on every(…) at t`. */
  readonly calendar: Clock;
  readonly input: { readonly isUsedUp: boolean };
}

/** The timers and ticks of a program without `by`, which go by real time. */
export class WallTime {
  constructor(
    private readonly parts: WallTimeParts,
    private readonly tickers: readonly DueTicker[],
  ) {}

  /** When the next tick or timeout is due, or Infinity. */
  get nextDue(): number {
    const { store } = this.parts;
    const timeout = store.nextToTimeOut(false)?.deadline ?? Infinity;
    if (!this.hasForegroundWork) return timeout;
    const ticks = this.mayTick ? this.tickers.map(({ due }) => due) : [];
    return Math.min(timeout, store.nextToTimeOut(true)?.deadline ?? Infinity, ...ticks);
  }

  /** Without any, no more ticks or timeouts of idle daemons start. */
  get hasForegroundWork(): boolean {
    const { foregroundRoots, foregroundDeadlines } = this.parts.store.census;
    return foregroundRoots > 0 || foregroundDeadlines > 0 || !this.parts.input.isUsedUp;
  }

  fireTimers(): void {
    const { store, effects, starter, clock, calendar } = this.parts;
    if (this.nextDue === Infinity) return;
    const now = clock.now();
    for (const idle of this.hasForegroundWork ? [false, true] : [false]) {
      for (let waiter; (waiter = store.nextToTimeOut(idle)) && waiter.deadline <= now;)
        effects.timeOut(waiter);
    }
    if (!this.hasForegroundWork || !this.mayTick) return;
    for (const ticker of this.tickers) {
      if (ticker.due > now) continue;
      remember(ticker);
      // Periods that were missed are dropped, not made up for in a burst.
      ticker.due += ticker.period * (1 + Math.floor((now - ticker.due) / ticker.period));
      starter.tick(ticker.index, Math.floor(calendar.now()));
    }
  }

  private get mayTick(): boolean {
    const { progress, census } = this.parts.store;
    return (
      this.tickers.length > 0 &&
      progress.phase !== 'end' &&
      census.roots - census.foregroundRoots < MAX_OPEN_ROOTS
    );
  }
}
