import { undoWith } from './undo.js';

/** The head of a ring that is empty. */
export const NONE = -1;

/** Circular, doubly linked lists of small numbers, each in at most one. A ring is known by its head, the oldest. */
export class Rings {
  /** For each number, its successor and then its predecessor. */
  private readonly links: number[] = [];

  /** Returns the head. */
  append(head: number, item: number): number {
    while (this.links.length <= 2 * item) this.links.push(NONE, NONE);
    Rings.link(this.links, item, head === NONE ? item : head);
    undoWith(Rings.unlink, this.links, item);
    return head === NONE ? item : head;
  }

  /** Returns the head. */
  remove(head: number, item: number): number {
    const next = this.after(item);
    Rings.unlink(this.links, item);
    undoWith(Rings.link, this.links, item, next);
    if (next === item) return NONE;
    return item === head ? next : head;
  }

  after(item: number): number {
    return this.links[2 * item] as number;
  }

  before(item: number): number {
    return this.links[2 * item + 1] as number;
  }

  /** The oldest. */
  take(head: number, most: number): number[] {
    const items: number[] = [];
    for (let item = head; item !== NONE && items.length < most;) {
      items.push(item);
      item = this.after(item);
      if (item === head) break;
    }
    return items;
  }

  private static link(this: void, links: number[], item: number, next: number): void {
    const previous = next === item ? item : (links[2 * next + 1] as number);
    links[2 * item] = next;
    links[2 * item + 1] = previous;
    links[2 * previous] = links[2 * next + 1] = item;
  }

  private static unlink(this: void, links: number[], item: number): void {
    const next = links[2 * item] as number;
    const previous = links[2 * item + 1] as number;
    links[2 * previous] = next;
    links[2 * next + 1] = previous;
  }
}
