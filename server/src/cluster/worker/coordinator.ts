import { setTimeout } from 'node:timers/promises';
import { Phases } from '../../semantics/phases.js';
import { Starter } from '../../semantics/starter.js';
import { firstTicks, WallTime, type DueTicker } from '../../semantics/wall-time.js';
import { sweepBlobs } from '../../store/postgres/blob-reader.js';
import { DatabaseError } from '../../store/postgres/connection.js';
import { takeSnapshot } from '../../store/postgres/coordination.js';
import { hasSchema } from '../../store/postgres/schema.js';
import { Nimbus } from '../../storm/nimbus.js';
import { SUBMISSION_KEY, type Job } from '../job.js';
import type { Transaction } from '../shared-run.js';
import type { TaskContext } from './task-context.js';

const CLOCK_SAVED_EVERY_MS = 1000;
const BLOBS_SWEPT_EVERY_MS = 30_000;
/** Long enough for Storm to end the worker after a kill. */
const AFTER_KILL_MS = 2000;

/** Drives a run's timers and phases from inside the topology, by the embedded engine's own rules. */
export class Coordinator {
  private tickers: readonly DueTicker[] | undefined;
  private nextSweep = performance.now() + BLOBS_SWEPT_EVERY_MS;

  constructor(private readonly context: TaskContext) {}

  /** Removes the topology once the run has stopped. */
  async act(): Promise<void> {
    const { run, job } = this.context;
    const outcome = await run.transact((transaction) => this.decide(transaction));
    if (outcome === 'stopped') return removeTopology(job);
    if (performance.now() < this.nextSweep) return;
    const start = performance.now();
    await run.exclusively(() => sweepBlobs(run.connection));
    this.nextSweep = performance.now() + Math.max(BLOBS_SWEPT_EVERY_MS, 20 * (performance.now() - start));
  }

  /** A topology whose schema has been dropped has nothing to come back to. */
  async leaveIfDropped(error: unknown): Promise<void> {
    const { run, job } = this.context;
    if (!(error instanceof DatabaseError)) return;
    if (!(await run.exclusively(() => hasSchema(run.connection)).catch(() => true)))
      await removeTopology(job).catch(() => undefined);
  }

  private async decide(transaction: Transaction): Promise<'stopped' | 'going'> {
    const { connection } = this.context.run;
    const { store, effects, clock, program, newState } = transaction;
    // A spout that Storm has replaced may still be at work, so the snapshot comes with a lock.
    const { state, census, deadline, idleDeadline } = await takeSnapshot(connection);
    const { phase = 'main', isSealed = false, time = 0 } = state;
    const input = {
      isUsedUp: isSealed || program.triggers('input').length === 0,
      startNext: () => false,
      refusal: undefined,
    };
    const parts = { store, effects, input, starter: new Starter(program, store, effects) };
    const phases = new Phases(parts);
    const timers = new WallTime(
      { ...parts, clock, calendar: Date },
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
}

/** Another topology may have taken the name by now, so it first makes sure that this one is its own. */
export async function removeTopology({ nimbus: address, address: { name }, submission }: Job): Promise<void> {
  const nimbus = new Nimbus(address);
  const topology = await nimbus.topology(name);
  if (topology && (await nimbus.configOf(topology.id))[SUBMISSION_KEY] === submission)
    await nimbus.kill(name);
  await setTimeout(AFTER_KILL_MS);
}
