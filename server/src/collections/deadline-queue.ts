import { undoWith } from './undo.js';

export interface Timed {
  readonly deadline: number;
  /** The queue's own note. An item that is removed keeps its place for a while. */
  standing: 'queued' | 'removed' | 'outside';
}

/** Removed items are cleared out once there are this many more of them than of the others. */
const SLACK = 1024;

/**
 * Items by their deadline. Timers of one length come in that order by themselves, and stand in a plain line.
 * The rest go into a heap, which has the deadlines in an array of their own, so that sifting touches no item.
 */
export class DeadlineQueue<Item extends Timed> {
  size = 0;
  private line: (Item | undefined)[] = [];
  private head = 0;
  private heap: Item[] = [];
  private deadlines: number[] = [];

  /** `winsTie` has to order any two items with one deadline. */
  constructor(private readonly winsTie: (a: Item, b: Item) => boolean) {}

  peek(): Item | undefined {
    if (this.size === 0) return undefined;
    for (;;) {
      const inLine = this.line[this.head];
      const inHeap = this.heap[0];
      const first = (inLine && !(inHeap && this.precedes(inHeap, inLine)) ? inLine : inHeap) as Item;
      if (first.standing === 'queued') return first;
      first.standing = 'outside';
      if (first === inLine) this.shiftLine();
      else this.shiftHeap();
    }
  }

  add(item: Item): void {
    undoWith(DeadlineQueue.takeOut<Item>, this, item);
    const hasPlace = item.standing === 'removed';
    item.standing = 'queued';
    this.size++;
    if (hasPlace) return;
    const last = this.line[this.line.length - 1];
    if (!last || this.precedes(last, item)) this.line.push(item);
    else this.addToHeap(item);
  }

  remove(item: Item): void {
    undoWith(DeadlineQueue.putBack<Item>, this, item);
    item.standing = 'removed';
    if (this.line.length - this.head + this.heap.length > 2 * --this.size + SLACK) this.clearOut();
  }

  /** In no order. */
  where(isWanted: (item: Item) => boolean): Item[] {
    const isListed = (item: Item | undefined): item is Item => item?.standing === 'queued' && isWanted(item);
    return this.line.filter(isListed).concat(this.heap.filter(isListed));
  }

  private precedes(a: Item, b: Item): boolean {
    return a.deadline < b.deadline || (a.deadline === b.deadline && this.winsTie(a, b));
  }

  private shiftLine(): void {
    this.line[this.head++] = undefined;
    if (this.head > SLACK && 2 * this.head > this.line.length)
      [this.line, this.head] = [this.line.slice(this.head), 0];
  }

  private addToHeap(item: Item): void {
    this.heap.push(item);
    this.rise(item, this.deadlines.push(item.deadline) - 1);
  }

  /** Moves the hole at the top down to a leaf, from where the last item seldom has far to rise. */
  private shiftHeap(): void {
    const { heap, deadlines } = this;
    const last = heap.pop() as Item;
    deadlines.pop();
    if (heap.length === 0) return;
    let hole = 0;
    for (let child; (child = 2 * hole + 1) < heap.length; hole = child) {
      const gap =
        child + 1 < heap.length ? (deadlines[child + 1] as number) - (deadlines[child] as number) : 1;
      child += +(gap === 0 ? this.winsTie(heap[child + 1] as Item, heap[child] as Item) : gap < 0);
      heap[hole] = heap[child] as Item;
      deadlines[hole] = deadlines[child] as number;
    }
    this.rise(last, hole);
  }

  private rise(item: Item, from: number): void {
    const { heap, deadlines } = this;
    const { deadline } = item;
    let hole = from;
    for (let parent; hole > 0; hole = parent) {
      const above = deadlines[(parent = (hole - 1) >> 1)] as number;
      if (above < deadline || (above === deadline && this.winsTie(heap[parent] as Item, item))) break;
      heap[hole] = heap[parent] as Item;
      deadlines[hole] = above;
    }
    heap[hole] = item;
    deadlines[hole] = deadline;
  }

  private clearOut(): void {
    const stays = (item: Item | undefined): item is Item => {
      if (item?.standing === 'removed') item.standing = 'outside';
      return item?.standing === 'queued';
    };
    const inHeap = this.heap.filter(stays);
    [this.line, this.head, this.heap, this.deadlines] = [this.line.filter(stays), 0, [], []];
    for (const item of inHeap) this.addToHeap(item);
  }

  private static takeOut<Item extends Timed>(this: void, queue: DeadlineQueue<Item>, item: Item): void {
    queue.remove(item);
  }

  private static putBack<Item extends Timed>(this: void, queue: DeadlineQueue<Item>, item: Item): void {
    queue.add(item);
  }
}
