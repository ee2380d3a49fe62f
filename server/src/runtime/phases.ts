import { remember } from '../collections/undo.js';
import type { Clock } from '../engine/contracts.js';
import { MAX_OPEN_ROOTS } from '../model/topology.js';
import { describe } from '../model/value-text.js';
import type { Hashmap } from '../model/process.js';
import type { Cause, Store } from '../store/store.js';
import type { Effects } from './effects.js';
import type { InputFeed } from './input/feed.js';
import { evaluateConstant } from './params.js';
import type { Program, Trigger } from './program.js';
import { RunError } from './run-error.js';
import { triggeredProcessId } from './stepper.js';

export interface Ticker {
  readonly index: number;
  readonly period: number;
  due: number;
}

export interface PhaseParts {
  readonly program: Program;
  readonly store: Store;
  readonly effects: Effects;
  readonly input: Pick<InputFeed, 'take' | 'isUsedUp' | 'refusal'>;
  readonly clock: Clock;
}

/** Decides, from the store's census, when each spout may start a process and when the run is over. */
export class Phases {
  constructor(
    private readonly parts: PhaseParts,
    private readonly tickers: readonly Ticker[] = tickersOf(parts.program, parts.clock.now()),
  ) {}

  get isFinished(): boolean {
    return this.parts.store.progress.phase === 'end' && this.isQuiet;
  }

  /** When the next tick or timeout is due, or Infinity. */
  get nextDue(): number {
    const { store } = this.parts;
    const timeout = store.nextToTimeOut(false)?.deadline ?? Infinity;
    if (!this.hasForegroundWork) return timeout;
    const ticks = this.mayTick ? this.tickers.map(({ due }) => due) : [];
    return Math.min(timeout, store.nextToTimeOut(true)?.deadline ?? Infinity, ...ticks);
  }

  startMain(): void {
    const main = this.parts.program.mainProcess();
    if (main) this.parts.effects.carryOn('main', main);
  }

  fireTimers(): void {
    const { store, effects, clock } = this.parts;
    const due = this.nextDue;
    if (due === Infinity) return;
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
      this.start('tick', ticker.index);
    }
  }

  /** Moves on to the next phase if this one is over, and lets in up to `records` records. */
  advance(records: number): void {
    const { store, input, program } = this.parts;
    if (store.progress.phase === 'main' && store.census.movingRoots === 0) store.advance({ phase: 'input' });
    if (store.progress.phase !== 'input') return;

    for (let taken = 0; taken < records && store.census.roots < MAX_OPEN_ROOTS; taken++) {
      const record = input.take();
      if (!record) break;
      this.start('input', record.trigger, record.variables);
      if (record.endsBatch) break;
    }
    // The records before a bad one are seen through first.
    if (input.refusal && store.census.foregroundRoots === 0) throw input.refusal;
    if (!input.isUsedUp || !this.isQuiet) return;
    store.advance({ phase: 'end' });
    for (const { index } of program.triggers('end')) this.start('end', index);
  }

  private get isQuiet(): boolean {
    const { roots, deadlines } = this.parts.store.census;
    return roots === 0 && deadlines === 0;
  }

  /** Without any, no more ticks or timeouts of idle daemons start. */
  get hasForegroundWork(): boolean {
    const { foregroundRoots, foregroundDeadlines } = this.parts.store.census;
    return foregroundRoots > 0 || foregroundDeadlines > 0 || !this.parts.input.isUsedUp;
  }

  private get mayTick(): boolean {
    const { progress, census } = this.parts.store;
    return (
      this.tickers.length > 0 &&
      progress.phase !== 'end' &&
      census.roots - census.foregroundRoots < MAX_OPEN_ROOTS
    );
  }

  start(cause: Cause, spout: number, variables?: Hashmap): void {
    const { program, store, effects } = this.parts;
    effects.carryOn(cause, program.processAtSpout(spout, triggeredProcessId(store.nextRootId), variables));
  }
}

/** Throws a `RunError` for a period that is not a time. */
export function tickersOf(program: Program, now: number): Ticker[] {
  return program.triggers('tick').map((trigger) => {
    const period = periodOf(trigger, program);
    return { index: trigger.index, period, due: now + period };
  });
}

function periodOf({ operation, span }: Trigger<'tick'>, { settings }: Program): number {
  const period = evaluateConstant(operation.period, span.line, settings);
  if (typeof period === 'number' && period > 0) return period;
  throw new RunError(`'on every' needs a time above zero, not ${describe(period)}.`, span.line, false);
}
