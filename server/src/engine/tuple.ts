import type { Link } from '../collections/chain.js';

export interface Bolt {
  /** Must lead to one `ack` or `fail` of the tuple, now or later. */
  execute(tuple: StormTuple): void;
}

export interface TaskContext {
  readonly component: string;
  /** Counts from 1 through the sorted component ids, as in Storm. */
  readonly taskId: number;
}

export interface TreeOwner {
  settle(messageId: unknown, succeeded: boolean): void;
}

/** All that the acker keeps about the tuples descended from one spout tuple. */
export interface Tree {
  readonly owner: TreeOwner;
  readonly messageId: unknown;
  /** The XOR of every edge id that has been created or acked: zero when all are acked. */
  high: number;
  low: number;
  deadline: number;
  /** Its place among the pending trees; undefined once the spout has heard the outcome. */
  link: Link<Tree> | undefined;
}

/** A tuple's membership of one tree: the XOR of the 64-bit ids of the edges by which it belongs to it. */
export interface Lineage {
  readonly tree: Tree;
  high: number;
  low: number;
  readonly other: Lineage | undefined;
}

export interface StreamId {
  readonly component: string;
  readonly stream: string;
  readonly fields: readonly string[];
}

/** One copy of an emitted tuple, on its way to one task. */
export class StormTuple {
  /** The XOR of the edge ids of the tuples anchored to this one. */
  childrenHigh = 0;
  childrenLow = 0;
  isSettled = false;

  constructor(
    readonly values: readonly unknown[],
    readonly source: StreamId,
    readonly target: TaskContext & { readonly bolt: Bolt },
    readonly lineage: Lineage | undefined,
  ) {}
}
