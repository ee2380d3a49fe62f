import { undoWith } from './undo.js';

/** A binary min-heap from which any item can be removed. */
export class Heap<Item> {
  private readonly items: Item[] = [];
  private readonly positions = new Map<Item, number>();

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  peek(): Item | undefined {
    return this.items[0];
  }

  add(item: Item): void {
    undoWith(() => this.remove(item));
    this.settle(item, this.items.length);
  }

  remove(item: Item): void {
    const position = this.positions.get(item);
    if (position === undefined) return;
    undoWith(() => this.add(item));
    this.positions.delete(item);
    const last = this.items.pop() as Item;
    if (last !== item) this.settle(last, position);
  }

  /** Moves the hole at `position` up or down until the item fits in it. */
  private settle(item: Item, position: number): void {
    const { items } = this;
    let hole = position;
    const precedes = (at: number, other: Item): boolean =>
      at < items.length && this.compare(items[at] as Item, other) < 0;
    const fillFrom = (at: number): void => {
      this.put(items[at] as Item, hole);
      hole = at;
    };
    while (hole > 0 && !precedes((hole - 1) >> 1, item)) fillFrom((hole - 1) >> 1);
    for (let left = 2 * hole + 1; hole >= position && left < items.length; left = 2 * hole + 1) {
      const child = precedes(left + 1, items[left] as Item) ? left + 1 : left;
      if (!precedes(child, item)) break;
      fillFrom(child);
    }
    this.put(item, hole);
  }

  private put(item: Item, position: number): void {
    this.items[position] = item;
    this.positions.set(item, position);
  }
}
