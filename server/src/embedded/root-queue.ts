import { Queue } from '../collections/queue.js';
import { setEntry } from '../collections/undo.js';
import type { Root, Store } from '../store/store.js';

/** The open roots that no spout has in flight. This is kept in memory only; the store has the roots. */
export class RootQueue {
  readonly ready = new Queue<Root>();
  private readonly failures = new Map<number, number>();

  constructor(
    private readonly store: Store,
    private readonly onFailure?: (root: Root) => void,
  ) {}

  /** Counts from 1. */
  attemptAt(root: Root): number {
    return this.failures.size === 0 ? 1 : 1 + (this.failures.get(root.id) ?? 0);
  }

  /** For a root that was open when the run was loaded, and so may have begun. */
  countAsFailed(root: Root): void {
    setEntry(this.failures, root.id, this.attemptAt(root));
  }

  acked(root: Root): void {
    if (this.failures.size > 0) setEntry(this.failures, root.id, undefined);
    this.store.closeRoot(root);
  }

  failed(root: Root): void {
    this.countAsFailed(root);
    this.ready.push(root);
    this.onFailure?.(root);
  }
}
