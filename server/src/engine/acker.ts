import { Chain } from '../collections/chain.js';
import { Random } from '../collections/random.js';
import { remember } from '../collections/undo.js';
import type { Clock } from '../model/clock.js';
import type { Lineage, StormTuple, Tree, TreeOwner } from './tuple.js';

/** Storm's XOR acker. The 64-bit ids are held as two halves, which stay unboxed. */
export class Acker {
  /** By deadline, since all trees have the same timeout. */
  private readonly pending = new Chain<Tree>();
  private readonly edgeIds = new Random(0);

  constructor(
    private readonly clock: Clock,
    private readonly timeout: number,
  ) {}

  get pendingCount(): number {
    return this.pending.size;
  }

  get hasOverdue(): boolean {
    const oldest = this.pending.first;
    return oldest !== undefined && oldest.item.deadline <= this.clock.now();
  }

  open(owner: TreeOwner, messageId: unknown): Tree {
    const tree: Tree = {
      owner,
      messageId,
      high: 0,
      low: 0,
      deadline: this.clock.now() + this.timeout,
      link: undefined,
    };
    tree.link = this.pending.append(tree);
    return tree;
  }

  /** For one delivered copy of a spout's tuple. */
  rootEdge(tree: Tree): Lineage {
    const high = this.edgeIds.bits();
    const low = this.edgeIds.bits();
    tree.high ^= high;
    tree.low ^= low;
    return { tree, high, low, other: undefined };
  }

  /** Adds an edge from an anchor to a new tuple, whose lineage so far is given. */
  anchorEdge(anchor: StormTuple, lineage: Lineage | undefined): Lineage | undefined {
    if (anchor.isSettled) throw new Error('A tuple cannot be an anchor after it was acked or failed.');
    const high = this.edgeIds.bits();
    const low = this.edgeIds.bits();
    remember(anchor);
    anchor.childrenHigh ^= high;
    anchor.childrenLow ^= low;
    let joined = lineage;
    for (let entry = anchor.lineage; entry; entry = entry.other) {
      let known = lineage;
      while (known && known.tree !== entry.tree) known = known.other;
      if (known) {
        known.high ^= high;
        known.low ^= low;
      } else {
        joined = { tree: entry.tree, high, low, other: joined };
      }
    }
    return joined;
  }

  ack(tuple: StormTuple): void {
    this.markSettled(tuple);
    for (let entry = tuple.lineage; entry; entry = entry.other) {
      remember(entry.tree);
      entry.tree.high ^= entry.high ^ tuple.childrenHigh;
      entry.tree.low ^= entry.low ^ tuple.childrenLow;
      this.closeIfComplete(entry.tree);
    }
  }

  fail(tuple: StormTuple): void {
    this.markSettled(tuple);
    for (let entry = tuple.lineage; entry; entry = entry.other) this.close(entry.tree, false);
  }

  resetTimeout(tuple: StormTuple): void {
    for (let entry = tuple.lineage; entry; entry = entry.other) {
      const { tree } = entry;
      if (!tree.link) continue;
      remember(tree);
      this.pending.remove(tree.link);
      tree.deadline = this.clock.now() + this.timeout;
      tree.link = this.pending.append(tree);
    }
  }

  failOverdue(): void {
    while (this.hasOverdue) this.close(this.pending.first?.item as Tree, false);
  }

  closeIfComplete(tree: Tree): void {
    if (tree.high === 0 && tree.low === 0) this.close(tree, true);
  }

  private markSettled(tuple: StormTuple): void {
    if (tuple.isSettled) throw new Error('A tuple was acked or failed twice.');
    remember(tuple);
    tuple.isSettled = true;
  }

  private close(tree: Tree, succeeded: boolean): void {
    if (!tree.link) return;
    remember(tree);
    this.pending.remove(tree.link);
    tree.link = undefined;
    tree.owner.settle(tree.messageId, succeeded);
  }
}

export function ackerValue({ high, low }: Pick<Tree, 'high' | 'low'>): string {
  return `0x${[high, low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('')}`;
}
