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
  private last: Link<Item> | undefined = undefined;

  append(item: Item): Link<Item> {
    const link: Link<Item> = { item, chain: this, previous: this.last, next: undefined };
    if (this.last) this.last.next = link;
    else this.first = link;
    this.last = link;
    this.size++;
    return link;
  }

  remove(link: Link<Item>): void {
    const { previous, next } = link;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    // A removed link that is still held must not keep its neighbours alive.
    link.previous = link.next = undefined;
    this.size--;
  }

  at(position: number): Item | undefined {
    let link = this.first;
    for (let skipped = 0; skipped < position; skipped++) link = link?.next;
    return link?.item;
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let link = this.first; link; link = link.next) yield link.item;
  }
}
