import type { Bookmark, DurableStore } from '../store/durable/durable-store.js';
import type { Root } from '../store/store.js';
import { heapShare } from '../system/memory.js';

/** Without lines or calls that wait for it, a commit comes this long after the last. */
const INTERVAL_MS = 250;
/** The run gets this many times as long as each commit took, which bounds what durability costs. */
const WORK_PER_COMMIT = 8;
/** A commit needs about as much memory as what it adds, so it does not wait for more than this share of the limit. */
const MOST_GROWTH = 0.05;

/** Decides when to commit, and holds back the calls to services until the steps that made them are safe. */
export class Committer {
  private heldCalls: Root[] = [];
  private lastEnd = -Infinity;
  private lastCost = 0;
  private leastHeapShare = Infinity;

  constructor(
    private readonly store: DurableStore,
    private readonly bookmark: (isFinal: boolean) => Bookmark,
    private readonly releaseCall: (root: Root) => void,
  ) {}

  /** Milliseconds until the next commit is due. */
  get delay(): number {
    if (!this.store.isDirty) return Infinity;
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
    const [start, calls] = [performance.now(), this.heldCalls];
    this.heldCalls = [];
    await this.store.commit(this.bookmark(isFinal));
    this.lastEnd = performance.now();
    this.lastCost = this.lastEnd - start;
    this.leastHeapShare = Infinity;
    calls.forEach(this.releaseCall);
  }

  private hasHeapGrown(): boolean {
    const share = heapShare();
    this.leastHeapShare = Math.min(this.leastHeapShare, share);
    return share > this.leastHeapShare + MOST_GROWTH;
  }
}
