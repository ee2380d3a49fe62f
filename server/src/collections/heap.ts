import { undoWith } from './undo.js';

/** An item is in one heap at a time, which keeps its place there up to date. */
export interface HeapItem {
  position: number;
}

/** A binary min-heap from which any item can be removed. */
export class Heap<Item extends HeapItem> {
  private readonly items: Item[] = [];

  constructor(private readonly precedes: (a: Item, b: Item) => boolean) {}

  peek(): Item | undefined {
    return this.items[0];
  }

  add(item: Item): void {
    undoWith(Heap.takeOut<Item>, this, item);
    this.settle(item, this.items.length);
  }

  remove(item: Item): void {
    undoWith(Heap.putBack<Item>, this, item);
    const last = this.items.pop() as Item;
    if (last !== item) this.settle(last, item.position);
  }

  /** Moves the hole at `position` up or down until the item fits in it. */
  private settle(item: Item, position: number): void {
    const { items, precedes } = this;
    let hole = position;
    for (
      let parent;
      hole > 0 && precedes(item, (parent = items[(hole - 1) >> 1] as Item));
      hole = (hole - 1) >> 1
    )
      (items[hole] = parent).position = hole;
    for (let child = 2 * hole + 1; hole >= position && child < items.length; child = 2 * hole + 1) {
      if (child + 1 < items.length && precedes(items[child + 1] as Item, items[child] as Item)) child++;
      if (!precedes(items[child] as Item, item)) break;
      (items[hole] = items[child] as Item).position = hole;
      hole = child;
    }
    (items[hole] = item).position = hole;
  }

  private static takeOut<Item extends HeapItem>(this: void, heap: Heap<Item>, item: Item): void {
    heap.remove(item);
  }

  private static putBack<Item extends HeapItem>(this: void, heap: Heap<Item>, item: Item): void {
    heap.add(item);
  }
}
