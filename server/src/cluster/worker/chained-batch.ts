import { Queue } from '../../collections/queue.js';
import { Chainer } from '../../embedded/chainer.js';
import type { Process } from '../../model/process.js';
import { Effects } from '../../semantics/effects.js';
import { RunError } from '../../semantics/run-error.js';
import { ROOT_BUDGET } from '../../semantics/step.js';
import { takeBundles, takeNextBundle } from '../../store/postgres/bundles.js';
import type { Connection } from '../../store/postgres/connection.js';
import type { Root } from '../../store/store.js';
import type { Transaction } from '../shared-run.js';
import { GatedEffects } from './gated-effects.js';
import { isBundle, type WireTurn } from './wire.js';

/** For this long a transaction runs whatever it can, so that a loop or a ping-pong costs no trip through Storm. */
const SHORTEST_MS = 50;
/** It takes no further bundle after this long. */
const LONGEST_MS = 2500;
/** What it takes to write a row, against reading it. */
const WRITE_COST = 2;
const STEPS_BETWEEN_CLOCK_READS = 4096;

/**
 * One transaction of a chained topology. It closes the roots that it is given and runs their processes with the
 * embedded engine's chainer. What is left over goes on in new roots, so there is never a journal.
 */
export class ChainedBatch {
  private readonly chainer: Chainer;
  private blocked: Process[] = [];
  /** The new roots that the store has got, but for calls. */
  private readonly stored = new Queue<Root>();
  /** Each process that it was given brings the steps of a root. */
  private stepsLeft = 0;
  private isOver = false;
  /** The milliseconds spent on steps, and on loading rows. */
  private computing = 0;
  private loading = 0;

  constructor(
    private readonly transaction: Transaction,
    private readonly connection: Connection,
  ) {
    const { program, store, clock, choices } = transaction;
    const effects = new Effects(program, store, clock, choices, (cause, process) =>
      this.chainer.open(cause, process),
    );
    this.chainer = new Chainer({
      program,
      store,
      effects: new GatedEffects(transaction, effects, (process) => {
        // The chainer counts a step that stops at its request as taken.
        (this.chainer.counts[process.at] as number)--;
        this.blocked.push(process);
      }),
      admit: (root) => root.cause === 'call' || this.stored.push(root),
    });
  }

  async run(turns: readonly WireTurn[]): Promise<'stopped' | undefined> {
    const { transaction, chainer, connection } = this;
    chainer.begin();
    await this.takeRoots(turns.filter((turn) => !isBundle(turn)));
    const bundles = turns.filter(isBundle).map(({ root }) => root);
    let records = bundles.length > 0 ? await takeBundles(connection, bundles) : [];
    try {
      do await this.admit(records);
      while (
        (await this.runAll()) &&
        records.length > 0 &&
        this.isWorthGoingOn &&
        (records = await takeNextBundle(connection)).length > 0
      );
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      transaction.error = error;
    }
    chainer.end();
    for (const process of this.blocked) transaction.store.openRoot('cut', process);
    for (const [component, steps] of chainer.counts.entries())
      if (steps > 0) transaction.steps.set(component, steps);
    return transaction.error && 'stopped';
  }

  /** The next records are likely to need the same rows. That pays until steps take longer than rows, and then keeps locks from others. */
  private get isWorthGoingOn(): boolean {
    const { computing, loading } = this;
    return !this.isOver && computing < (1 + WRITE_COST) * loading && computing + loading < LONGEST_MS;
  }

  private async takeRoots(turns: readonly WireTurn[]): Promise<void> {
    if (turns.length === 0) return;
    const { store, stepper } = this.transaction;
    const decoder = await store.decoderFor(turns.map(({ process }) => process));
    const begun = await store.lockRoots(
      new Map(turns.map(({ root, process }) => [root, decoder.process(process)])),
    );
    // Another engine may have left them part of the way through.
    for (const id of begun) stepper.settle(store.root(id) as Root, undefined);
    for (const root of store.roots().filter(({ cause }) => cause !== 'call')) {
      store.closeRoot(root);
      this.chainer.open(root.cause, root.process);
      this.stepsLeft += ROOT_BUDGET;
    }
  }

  private async admit(records: readonly string[]): Promise<void> {
    const decoder = await this.transaction.store.decoderFor(records);
    for (const record of records) this.chainer.open('input', decoder.process(record));
    this.stepsLeft += ROOT_BUDGET * records.length;
  }

  /** False if another transaction holds a lock that it needs. */
  private async runAll(): Promise<boolean> {
    const { store } = this.transaction;
    for (;;) {
      const [start, waited] = [performance.now(), store.locks.waited];
      this.runBlocked();
      this.runReady(start + SHORTEST_MS - this.computing - this.loading);
      const end = performance.now();
      this.computing += end - start;
      if (this.blocked.length === 0) return true;
      if (!(await store.fetch())) return false;
      this.loading += performance.now() - end - (store.locks.waited - waited);
    }
  }

  /** Even when the time is up, each takes the step that it has stopped at. One that loops cannot starve it then. */
  private runBlocked(): void {
    const { chainer, blocked: earlier, transaction } = this;
    const blocked: Process[] = (this.blocked = []);
    let next = 0;
    try {
      while (next < earlier.length) {
        const count = blocked.length;
        if (!chainer.isHolding) chainer.begin();
        chainer.run(transaction.store.newRootIds(1), 'cut', earlier[next++] as Process);
        this.stepsLeft -= chainer.steps;
        if (this.isOver && chainer.steps > 1 && blocked.length > count)
          chainer.open('cut', blocked.pop() as Process);
      }
    } finally {
      this.blocked = blocked.concat(earlier.slice(next));
    }
  }

  private runReady(deadline: number): void {
    const { chainer } = this;
    for (let nextLook = 0; ; this.stepsLeft -= chainer.steps) {
      if (this.stepsLeft <= nextLook) {
        if ((this.isOver ||= performance.now() > deadline)) return;
        nextLook = this.stepsLeft - STEPS_BETWEEN_CLOCK_READS;
      }
      if (!chainer.isHolding) chainer.begin();
      const root = this.stored.shift();
      if (root) {
        this.transaction.store.closeRoot(root);
        chainer.run(root.id, root.cause, root.process);
      } else if (chainer.hasHeldRoots) {
        chainer.runHeld(STEPS_BETWEEN_CLOCK_READS);
      } else {
        return;
      }
    }
  }
}
