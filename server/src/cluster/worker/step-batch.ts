import { groupingKey } from '../../semantics/grouping-key.js';
import { RunError } from '../../semantics/run-error.js';
import { ROOT_BUDGET } from '../../semantics/step.js';
import type { Turn } from '../../semantics/stepper.js';
import type { SharedRun, Transaction } from '../shared-run.js';
import { ChainedBatch } from './chained-batch.js';
import { isReady } from './readiness.js';
import type { WireTurn } from './wire.js';

/** A turn for another component, with the key that it is grouped on. */
export type Onward = WireTurn & { readonly key: string };

/** `source` is the position of the Storm tuple that a turn descends from. */
interface Work<Item = Turn> {
  readonly turn: Item;
  readonly source: number;
}

/**
 * Takes the steps of some Storm tuples. Chained, each process runs as far as one transaction gets it; otherwise it
 * takes one step, in as few transactions as the locks allow. Returns what each tuple has to emit, once that is committed.
 */
export async function takeSteps(
  run: SharedRun,
  stormTuples: readonly (readonly WireTurn[])[],
  isChained: boolean,
): Promise<Onward[][] | 'stopped'> {
  const onward = stormTuples.map((): Onward[] => []);
  if (isChained) {
    const turns = stormTuples.flat();
    return (
      (await run.transact((transaction) => new ChainedBatch(transaction, run.connection).run(turns))) ??
      onward
    );
  }
  let pending: Work<WireTurn>[] = stormTuples.flatMap((turns, source) =>
    turns.map((turn) => ({ turn, source })),
  );
  while (pending.length > 0) {
    const work = pending;
    const batch = await run.transact((transaction) => new StepBatch(transaction).run(work));
    if (batch === 'stopped') return batch;
    for (const { turn, source } of batch.onward) onward[source]?.push(turn);
    pending = batch.leftOver;
  }
  return onward;
}

class StepBatch {
  private readonly onward: Work<Onward>[] = [];
  /** For each root that is here from its first step on, its turns that have yet to end. */
  private readonly unfinished = new Map<number, number>();

  constructor(private readonly transaction: Transaction) {}

  async run(
    arrived: readonly Work<WireTurn>[],
  ): Promise<{ onward: Work<Onward>[]; leftOver: Work<WireTurn>[] } | 'stopped'> {
    const { transaction } = this;
    let blocked = await this.admit(arrived);
    try {
      do blocked = this.runReady(blocked);
      while (blocked.length > 0 && (await transaction.store.fetch()));
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      transaction.error = error;
      return 'stopped';
    }
    const leftOver = blocked.map(({ turn, source }) => ({ turn: this.toWire(turn), source }));
    return { onward: this.onward, leftOver };
  }

  private async admit(arrived: readonly Work<WireTurn>[]): Promise<Work[]> {
    const { store, replayedRoots } = this.transaction;
    const decoder = await store.decoderFor(arrived.map(({ turn }) => turn.process));
    const work = arrived.map(({ turn: { root, attempt, step, limit, process }, source }) => ({
      turn: { process: decoder.process(process), root, attempt, step, limit },
      source,
    }));
    for (const root of await store.lockRoots(new Map(work.map(({ turn }) => [turn.root, turn.process]))))
      replayedRoots.add(root);

    const seen = new Set<number>();
    for (const { turn } of work) {
      if (seen.has(turn.root)) replayedRoots.add(turn.root);
      seen.add(turn.root);
      if (turn.step === 0 && turn.limit === ROOT_BUDGET) this.unfinished.set(turn.root, 0);
    }
    for (const { turn } of work) this.count(turn.root, 1);
    return work.filter(({ turn }) => store.root(turn.root));
  }

  /** Returns the turns that lack a lock or a row. */
  private runReady(turns: readonly Work[]): Work[] {
    const blocked: Work[] = [];
    for (const work of turns) {
      if (isReady(this.transaction, work.turn.process)) this.step(work);
      else blocked.push(work);
    }
    return blocked;
  }

  private step({ turn, source }: Work): void {
    const { stepper, steps, program } = this.transaction;
    const turns = stepper.take(turn);
    steps.set(turn.process.at, 1 + (steps.get(turn.process.at) ?? 0));
    for (const next of turns)
      this.onward.push({ turn: { ...this.toWire(next), key: groupingKey(program, next.process) }, source });
    this.count(turn.root, turns.length - 1);
  }

  /** A root that begins and ends within one transaction is closed in it, and so never needs a journal. */
  private count(id: number, change: number): void {
    const before = change === 0 ? undefined : this.unfinished.get(id);
    if (before === undefined) return;
    this.unfinished.set(id, before + change);
    const root = before + change === 0 ? this.transaction.store.root(id) : undefined;
    if (root) this.transaction.store.closeRoot(root);
  }

  private toWire(turn: Turn): WireTurn {
    return { ...turn, at: turn.process.at, process: this.transaction.store.encode(turn.process) };
  }
}
