import type { Tree } from './acker.js';
import type { Bolt, TaskContext } from './contracts.js';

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
