import { lastLinesOf } from '../../io/storage/input/resume.js';
import { Phases } from '../../semantics/phases.js';
import { Starter } from '../../semantics/starter.js';
import { firstTicks, WallTime, type DueTicker } from '../../semantics/wall-time.js';
import { sweepBlobs } from '../../store/postgres/blob-reader.js';
import { countBundles } from '../../store/postgres/bundles.js';
import { drawIds, takeSnapshot, type Snapshot } from '../../store/postgres/coordination.js';
import type { State } from '../../store/postgres/state.js';
import { Feeder } from '../feeder.js';
import { toRoots } from '../outlets.js';
import type { Transaction } from '../shared-run.js';
import { removeTopology } from './leaving.js';
import type { TaskContext } from './task-context.js';

const CLOCK_SAVED_EVERY_MS = 1000;
const BLOBS_SWEPT_EVERY_MS = 30_000;
/** What does not come to rest for so long after the input may be polling for a last line. */
const RESTLESS_MS = 20_000;

/** Drives a run's timers and phases from inside the topology, by the embedded engine's own rules. */
export class Coordinator {
  private tickers: readonly DueTicker[] | undefined;
  private nextSweep = performance.now() + BLOBS_SWEPT_EVERY_MS;
  private restlessSince = Infinity;

  constructor(private readonly context: TaskContext) {}

  /** Removes the topology once the run has stopped. */
  async act(): Promise<void> {
    const { run, job } = this.context;
    const outcome = await run.transact((transaction) => this.decide(transaction));
    if (outcome === 'stopped') return removeTopology(job);
    if (outcome !== 'going') {
      const state = outcome.lastLinesAfter;
      const outlet = toRoots(run.connection, job.isChained);
      const sources = lastLinesOf(run.program, state).filter(({ cursor }) => cursor.lastLine);
      const feeder = new Feeder('last lines', run, sources, state, outlet);
      while (await feeder.feed(state, false));
    }
    if (performance.now() < this.nextSweep) return;
    const start = performance.now();
    await run.exclusively(() => sweepBlobs(run.connection));
    this.nextSweep = performance.now() + Math.max(BLOBS_SWEPT_EVERY_MS, 20 * (performance.now() - start));
  }

  private async decide(transaction: Transaction): Promise<'stopped' | 'going' | { lastLinesAfter: State }> {
    const { connection } = this.context.run;
    const { store, effects, clock, program, newState } = transaction;
    // A spout that Storm has replaced may still be at work, so the snapshot comes with a lock.
    const snapshot = await takeSnapshot(connection);
    const { state, census, deadline, idleDeadline } = snapshot;
    transaction.state = state;
    const { phase = 'main', time = 0, checkpoint, lastLines = {} } = state;
    const ends = program
      .triggers('input')
      .map(({ index }) => state.ends?.[program.names.statementName(index)]);
    const refusal = ends.find((end) => typeof end === 'object');
    // The records before a bad one are seen through first.
    if (refusal && census.foregroundRoots === 0) {
      newState.halt = { ...refusal, cause: 'input' };
      return 'stopped';
    }

    const isFed = phase === 'end' || ends.every((end) => end === true);
    const hasLastLines = Object.keys(lastLines).length > 0;
    if (phase === 'input' && isFed) {
      // Without input, timers are no part of the end.
      if (!checkpoint && census.roots === 0 && (ends.length > 0 || census.deadlines === 0))
        return this.keep(transaction);
      if (hasLastLines && (checkpoint ?? (await this.isRestless(snapshot)))) return { lastLinesAfter: state };
    }

    const input = {
      isUsedUp: checkpoint !== undefined && isFed && !hasLastLines,
      startNext: () => false,
      refusal: undefined,
    };
    const parts = { store, effects, input, starter: new Starter(program, store, effects) };
    const phases = new Phases(parts);
    const timers = new WallTime(
      { ...parts, input: { isUsedUp: isFed }, clock, calendar: Date },
      (this.tickers ??= firstTicks(program, clock.now())),
    );
    Object.assign(store.census, census);
    store.setProgress({ phase });

    const now = clock.now();
    const isOverdue = Math.min(deadline, timers.hasForegroundWork ? idleDeadline : Infinity) <= now;
    if (isOverdue) await store.fetchOverdue(now, timers.hasForegroundWork);
    timers.fireTimers();
    // Timeouts have changed counts that were not exact, so the phase is decided from the next snapshot.
    if (!isOverdue) phases.moveOn(0);

    if (store.progress.phase !== phase) newState.phase = store.progress.phase;
    if (now - time > CLOCK_SAVED_EVERY_MS) newState.time = now;
    if (isOverdue || !phases.isFinished) return 'going';
    newState.isFinished = true;
    return 'stopped';
  }

  /** With no root open, no other task can be writing. */
  private async keep({ state, newState, clock }: Transaction): Promise<'going'> {
    const {
      choices,
      cursors = {},
      lastLines,
      topics,
      streams,
      counts,
      mainVariables,
      linesPrinted = 0,
    } = state;
    const [firstId] = (await drawIds(this.context.run.connection, 1)) as [number];
    const positions = { cursors, lastLines, topics, streams };
    newState.checkpoint = {
      ...positions,
      time: clock.now(),
      choices,
      counts,
      firstId,
      mainVariables,
      linesPrinted,
    };
    return 'going';
  }

  private async isRestless({ census }: Snapshot): Promise<boolean> {
    const isMoving = census.movingRoots > 0 && (await countBundles(this.context.run.connection)) === 0;
    this.restlessSince = isMoving ? Math.min(this.restlessSince, performance.now()) : Infinity;
    return performance.now() - this.restlessSince > RESTLESS_MS;
  }
}
