let nextReference = 1;

/** Numbers for the things of one stop. None is used twice, so a late request cannot get another stop's answer. */
export class References<Item> {
  private readonly items = new Map<number, Item>();

  create(item: Item): number {
    this.items.set(nextReference, item);
    return nextReference++;
  }

  get(reference: number): Item | undefined {
    return this.items.get(reference);
  }
}
