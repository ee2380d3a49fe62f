import { undoWith } from './undo.js';

/** A first-in, first-out ring buffer. */
export class Queue<Item> {
  size = 0;
  /** Its length is a power of two. */
  private slots: (Item | undefined)[] = new Array<Item | undefined>(16).fill(undefined);
  private head = 0;

  push(item: Item): void {
    if (this.size === this.slots.length) this.grow();
    this.slots[this.slotOf(this.size++)] = item;
    undoWith(Queue.dropLast, this);
  }

  peek(): Item | undefined {
    return this.slots[this.head];
  }

  shift(): Item | undefined {
    if (this.size === 0) return undefined;
    const item = this.slots[this.head];
    this.slots[this.head] = undefined;
    this.head = this.slotOf(1);
    this.size--;
    undoWith(Queue.putFirst<Item>, this, item);
    return item;
  }

  /** The position of the last item that passes the test, or -1. */
  findLastIndex(test: (item: Item) => boolean): number {
    let position = this.size - 1;
    while (position >= 0 && !test(this.at(position) as Item)) position--;
    return position;
  }

  /** Undefined out of range. */
  at(position: number): Item | undefined {
    return position >= 0 && position < this.size ? this.slots[this.slotOf(position)] : undefined;
  }

  /** Lets the item at a position change places with the first. */
  promote(position: number): void {
    const { slots, head } = this;
    const slot = this.slotOf(position);
    [slots[head], slots[slot]] = [slots[slot], slots[head]];
    undoWith(Queue.swapBack, this, position);
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let position = 0; position < this.size; position++) yield this.slots[this.slotOf(position)] as Item;
  }

  private static dropLast(this: void, queue: Queue<unknown>): void {
    queue.slots[queue.slotOf(--queue.size)] = undefined;
  }

  private static putFirst<Item>(this: void, queue: Queue<Item>, item: Item): void {
    queue.head = queue.slotOf(-1);
    queue.slots[queue.head] = item;
    queue.size++;
  }

  private static swapBack(this: void, queue: Queue<unknown>, position: number): void {
    queue.promote(position);
  }

  private slotOf(position: number): number {
    return (this.head + position) & (this.slots.length - 1);
  }

  private grow(): void {
    const spare = new Array<Item | undefined>(this.size).fill(undefined);
    this.slots = this.slots.slice(this.head).concat(this.slots.slice(0, this.head), spare);
    this.head = 0;
  }
}
