import { Heap } from './heap.js';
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
 * The rest go into a heap.
 */
export class DeadlineQueue<Item extends Timed> {
  size = 0;
  private line: (Item | undefined)[] = [];
  private head = 0;
  private heap: Heap<Item>;

  /** `winsTie` has to order any two items with one deadline. */
  constructor(private readonly winsTie: (a: Item, b: Item) => boolean) {
    this.heap = new Heap(winsTie);
  }

  peek(): Item | undefined {
    if (this.size === 0) return undefined;
    for (;;) {
      const inLine = this.line[this.head];
      const inHeap = this.heap.first;
      const first = (inLine && !(inHeap && this.precedes(inHeap, inLine)) ? inLine : inHeap) as Item;
      if (first.standing === 'queued') return first;
      first.standing = 'outside';
      if (first === inLine) this.shiftLine();
      else this.heap.shift();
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
    else this.heap.add(item, item.deadline);
  }

  remove(item: Item): void {
    undoWith(DeadlineQueue.putBack<Item>, this, item);
    item.standing = 'removed';
    if (this.line.length - this.head + this.heap.size > 2 * --this.size + SLACK) this.clearOut();
  }

  /** In no order. */
  where(isWanted: (item: Item) => boolean): Item[] {
    const isListed = (item: Item | undefined): item is Item => item?.standing === 'queued' && isWanted(item);
    return this.line.filter(isListed).concat(this.heap.items.filter(isListed));
  }

  private precedes(a: Item, b: Item): boolean {
    return a.deadline < b.deadline || (a.deadline === b.deadline && this.winsTie(a, b));
  }

  private shiftLine(): void {
    this.line[this.head++] = undefined;
    if (this.head > SLACK && 2 * this.head > this.line.length)
      [this.line, this.head] = [this.line.slice(this.head), 0];
  }

  private clearOut(): void {
    const stays = (item: Item | undefined): item is Item => {
      if (item?.standing === 'removed') item.standing = 'outside';
      return item?.standing === 'queued';
    };
    const inHeap = this.heap.items.filter(stays);
    [this.line, this.head, this.heap] = [this.line.filter(stays), 0, new Heap(this.winsTie)];
    for (const item of inHeap) this.heap.add(item, item.deadline);
  }

  private static takeOut<Item extends Timed>(this: void, queue: DeadlineQueue<Item>, item: Item): void {
    queue.remove(item);
  }

  private static putBack<Item extends Timed>(this: void, queue: DeadlineQueue<Item>, item: Item): void {
    queue.add(item);
  }
}
