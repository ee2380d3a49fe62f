import { undoWith } from './undo.js';

export interface Link<Item> {
  readonly item: Item;
  readonly chain: Chain<Item>;
  previous: Link<Item> | undefined;
  next: Link<Item> | undefined;
}

/** A doubly linked list: oldest first, and any item leaves in constant time. */
export class Chain<Item> {
  first: Link<Item> | undefined = undefined;
  size = 0;
  last: Link<Item> | undefined = undefined;

  append(item: Item): Link<Item> {
    const link: Link<Item> = { item, chain: this, previous: undefined, next: undefined };
    Chain.insert(link, this.last, undefined);
    undoWith(Chain.extract, link);
    return link;
  }

  remove(link: Link<Item>): void {
    undoWith(Chain.insert<Item>, link, link.previous, link.next);
    Chain.extract(link);
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let link = this.first; link; link = link.next) yield link.item;
  }

  private static insert<Item>(
    this: void,
    link: Link<Item>,
    previous: Link<Item> | undefined,
    next: Link<Item> | undefined,
  ): void {
    const { chain } = link;
    link.previous = previous;
    link.next = next;
    if (previous) previous.next = link;
    else chain.first = link;
    if (next) next.previous = link;
    else chain.last = link;
    chain.size++;
  }

  private static extract<Item>(this: void, link: Link<Item>): void {
    const { chain, previous, next } = link;
    if (previous) previous.next = next;
    else chain.first = next;
    if (next) next.previous = previous;
    else chain.last = previous;
    // A removed link that is still held must not keep its neighbours alive.
    link.previous = link.next = undefined;
    chain.size--;
  }
}
