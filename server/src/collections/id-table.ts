import { undoWith } from './undo.js';

const SLOTS = 1024;

/**
 * Items by an id that rises. Most are gone again soon, and a Map that is added to and deleted from all the
 * time is slow and keeps the collector busy. So only those that a younger one displaces go into one.
 */
export class IdTable<Item extends { readonly id: number }> {
  size = 0;
  private readonly slots = new Array<Item | undefined>(SLOTS).fill(undefined);
  private readonly displaced = new Map<number, Item>();

  get(id: number): Item | undefined {
    const item = this.slots[id & (SLOTS - 1)];
    return item?.id === id ? item : this.displaced.get(id);
  }

  add(item: Item): void {
    const slot = item.id & (SLOTS - 1);
    const older = this.slots[slot];
    if (older) this.displaced.set(older.id, older);
    this.slots[slot] = item;
    this.size++;
    undoWith(IdTable.takeOut<Item>, this, item);
  }

  remove(item: Item): void {
    const slot = item.id & (SLOTS - 1);
    if (this.slots[slot] === item) this.slots[slot] = undefined;
    else this.displaced.delete(item.id);
    this.size--;
    undoWith(IdTable.putBack<Item>, this, item);
  }

  /** Those with an id from `first` up to `end`, in that order. */
  between(first = 0, end = Infinity): Item[] {
    if (end - first < SLOTS + this.size)
      return Array.from({ length: end - first }, (_, offset) => this.get(first + offset)).filter(
        (item) => item !== undefined,
      );
    return [...this.displaced.values(), ...this.slots]
      .filter((item): item is Item => item !== undefined && item.id >= first && item.id < end)
      .sort((a, b) => a.id - b.id);
  }

  private static takeOut<Item extends { id: number }>(this: void, table: IdTable<Item>, item: Item): void {
    table.remove(item);
  }

  private static putBack<Item extends { id: number }>(this: void, table: IdTable<Item>, item: Item): void {
    table.add(item);
  }
}
