/** An iterator whose next item can be looked at without taking it. */
export class Peekable<Item> implements AsyncIterator<Item, void> {
  private peeked: Promise<IteratorResult<Item, void>> | undefined;

  constructor(private readonly items: AsyncIterator<Item, void>) {}

  peek(): Promise<IteratorResult<Item, void>> {
    return (this.peeked ??= this.items.next());
  }

  next(): Promise<IteratorResult<Item, void>> {
    const next = this.peek();
    this.peeked = undefined;
    return next;
  }
}
