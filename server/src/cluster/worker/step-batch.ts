import { groupingKey } from '../../semantics/grouping-key.js';
import { RunError } from '../../semantics/run-error.js';
import { ROOT_BUDGET } from '../../semantics/step.js';
import { firstTurn, type Turn } from '../../semantics/stepper.js';
import type { SharedRun, Transaction } from '../shared-run.js';
import { isReady } from './readiness.js';
import type { WireTurn } from './wire.js';

/** A turn for another component, with the key that it is grouped on. */
export type Onward = WireTurn & { readonly key: string };

/** `source` is the position of the Storm tuple that a turn descends from; undefined in a root opened here. */
interface Work<Item = Turn> {
  readonly turn: Item;
  readonly source: number | undefined;
}

/** For this long a transaction also runs the roots that it opens. After that they go to whichever task is next. */
const KEEPS_NEW_ROOTS_MS = 50;

/**
 * Takes the steps of some Storm tuples in as few transactions as the locks allow. Chained, each process runs to the
 * end of its root here; otherwise it takes one step. Returns what each tuple has to emit, once that is committed.
 */
export async function takeSteps(
  run: SharedRun,
  stormTuples: readonly (readonly WireTurn[])[],
  isChained: boolean,
): Promise<Onward[][] | 'stopped'> {
  const onward = stormTuples.map((): Onward[] => []);
  let pending: Work<WireTurn>[] = stormTuples.flatMap((turns, source) =>
    turns.map((turn) => ({ turn, source })),
  );
  while (pending.length > 0) {
    const work = pending;
    const batch = await run.transact((transaction) => new StepBatch(transaction, isChained).run(work));
    if (batch === 'stopped') return batch;
    for (const { turn, source = -1 } of batch.onward) onward[source]?.push(turn);
    pending = batch.leftOver;
  }
  return onward;
}

class StepBatch {
  private readonly onward: Work<Onward>[] = [];
  /** For each root that is here from its first step on, its turns that have yet to end. */
  private readonly unfinished = new Map<number, number>();
  private keepsNewRootsUntil = 0;

  constructor(
    private readonly transaction: Transaction,
    private readonly isChained: boolean,
  ) {}

  async run(
    arrived: readonly Work<WireTurn>[],
  ): Promise<{ onward: Work<Onward>[]; leftOver: Work<WireTurn>[] } | 'stopped'> {
    const { transaction } = this;
    let blocked = await this.admit(arrived);
    // Without a journal, a root that is begun here and emitted later would repeat its steps.
    if (this.isChained && transaction.delivery === 'exactly-once')
      this.keepsNewRootsUntil = performance.now() + KEEPS_NEW_ROOTS_MS;
    try {
      do blocked = this.runReady(blocked);
      while (blocked.length > 0 && (await transaction.store.fetch()));
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      transaction.error = error;
      return 'stopped';
    }
    const leftOver = blocked
      .filter(({ source }) => source !== undefined)
      .map(({ turn, source }) => ({ turn: this.toWire(turn), source }));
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
  private runReady(first: readonly Work[]): Work[] {
    const { transaction } = this;
    const blocked: Work[] = [];
    for (let wave = first; wave.length > 0;) {
      const next: Work[] = [];
      for (const work of wave) {
        if (isReady(transaction, work.turn.process)) this.step(work, next);
        else blocked.push(work);
      }
      wave = next.concat(this.keptRoots());
    }
    return blocked;
  }

  private step({ turn, source }: Work, next: Work[]): void {
    const { stepper, steps, program } = this.transaction;
    const turns = stepper.take(turn);
    steps.set(turn.process.at, 1 + (steps.get(turn.process.at) ?? 0));
    for (const following of turns) {
      if (this.isChained) next.push({ turn: following, source });
      else
        this.onward.push({
          turn: { ...this.toWire(following), key: groupingKey(program, following.process) },
          source,
        });
    }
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

  private keptRoots(): Work[] {
    const { opened } = this.transaction;
    if (opened.length === 0) return [];
    const kept = opened.splice(0).filter(({ cause }) => cause !== 'call');
    if (performance.now() > this.keepsNewRootsUntil) return [];
    for (const { id } of kept) this.unfinished.set(id, 1);
    return kept.map((root) => ({ turn: firstTurn(root, 1), source: undefined }));
  }

  private toWire(turn: Turn): WireTurn {
    return { ...turn, at: turn.process.at, process: this.transaction.store.encode(turn.process) };
  }
}
