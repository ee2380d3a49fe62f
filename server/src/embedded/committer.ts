import type { InputFeed } from '../io/input/feed.js';
import { positionsOf } from '../io/storage/input/resume.js';
import type { Storage } from '../io/storage/open-storage.js';
import type { Clock } from '../model/clock.js';
import type { Component } from '../model/topology.js';
import type { RunView } from '../report/result.js';
import type { Choices } from '../semantics/choices.js';
import type { Effects } from '../semantics/effects.js';
import type { Stepper } from '../semantics/stepper.js';
import type { DurableStore } from '../store/durable/durable-store.js';
import type { Bookmark } from '../store/rows.js';
import type { Root } from '../store/store.js';
import { heapShare } from '../system/memory.js';
import type { Triggers } from './triggers.js';

/** Without lines or calls that wait for it, a commit comes this long after the last. */
const INTERVAL_MS = 250;
/** The run gets this many times as long as each commit took, which bounds what durability costs. */
const WORK_PER_COMMIT = 8;
/** A commit needs about as much memory as what it adds, so it does not wait for more than this share of the limit. */
const MOST_GROWTH = 0.05;

interface Resumable extends Pick<RunView, 'program' | 'countsOf'> {
  readonly clock: Clock;
  readonly choices: Choices;
  readonly input: InputFeed;
  readonly triggers: Triggers;
  readonly effects: Effects;
  readonly stepper: Stepper;
}

/** Decides when to commit, and holds back the calls to services until the steps that made them are safe. */
export class Committer {
  private heldCalls: Root[] = [];
  private lastEnd = -Infinity;
  private lastCost = 0;
  private leastHeapShare = Infinity;
  private readonly store: DurableStore;
  private readonly recordsAtStart: number;

  constructor(
    private readonly run: Resumable,
    private readonly storage: Storage,
    private readonly releaseCall: (root: Root) => void,
  ) {
    this.store = storage.store;
    this.recordsAtStart = run.input.recordsTaken;
  }

  /** Milliseconds until the next commit is due. */
  get delay(): number {
    if (!this.store.isDirty || this.awaitsRecord) return Infinity;
    const isAwaited = this.heldCalls.length > 0 || this.store.hasUncommittedLines;
    return (
      this.lastEnd +
      Math.max(this.lastCost * WORK_PER_COMMIT, isAwaited ? 0 : INTERVAL_MS) -
      performance.now()
    );
  }

  hold(call: Root): void {
    this.heldCalls.push(call);
  }

  /** Returns whether that released any call. A run with nothing else to do does not keep its calls waiting. */
  async commitIfDue(isIdle: boolean): Promise<boolean> {
    const hasCalls = this.heldCalls.length > 0;
    if (this.delay > 0 && !(isIdle && hasCalls) && !this.hasHeapGrown()) return false;
    await this.commit(false);
    return hasCalls;
  }

  async commit(isFinal: boolean): Promise<void> {
    const {
      store,
      storage: { files },
    } = this;
    if (this.awaitsRecord) return;
    const [start, calls] = [performance.now(), this.heldCalls];
    this.heldCalls = [];
    if (store.takingBack) files.takeBack();
    await store.commit({ ...this.bookmark(isFinal), files: files.stateAfter(store.linesOut) });
    this.lastEnd = performance.now();
    this.lastCost = this.lastEnd - start;
    this.leastHeapShare = Infinity;
    calls.forEach(this.releaseCall);
  }

  /** At the provisional end of the input. */
  keep(): void {
    for (const { cursor } of this.storage.sources) if ('keepLastLine' in cursor) cursor.keepLastLine();
    this.store.keep(this.bookmark(true));
  }

  /** Stores each process where it stands, and lets go of the database and the files. */
  async close(): Promise<void> {
    const { store, run } = this;
    try {
      run.effects.observer = undefined;
      for (const root of store.roots()) run.stepper.settle(root, store.progress.error?.process);
      if (store.isDirty) await this.commit(true);
    } finally {
      this.storage.files.close();
      await store.database.close();
    }
  }

  /** The end is taken back with the first new record, so a file that cannot be read leaves the result as it was. */
  private get awaitsRecord(): boolean {
    return (
      this.store.takingBack !== undefined &&
      this.run.input.recordsTaken === this.recordsAtStart &&
      this.heldCalls.length === 0
    );
  }

  private bookmark(isFinal: boolean): Bookmark {
    const { run, storage } = this;
    const { program, clock, choices, triggers } = run;
    const counts = (component: Component): [string, [number, number, number]] => {
      const { emitted, acked, failed } = run.countsOf(component);
      return [program.names.statementName(component.index), [emitted, acked, failed]];
    };
    return {
      ...positionsOf(program, storage.sources, storage.earlier),
      time: clock.now(),
      choices: choices.random.state,
      streams: triggers.state,
      counts: isFinal ? Object.fromEntries(program.components.map(counts)) : storage.earlier?.counts,
    };
  }

  private hasHeapGrown(): boolean {
    const share = heapShare();
    this.leastHeapShare = Math.min(this.leastHeapShare, share);
    return share > this.leastHeapShare + MOST_GROWTH;
  }
}
