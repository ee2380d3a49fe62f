/** A binary min-heap. Sifting moves only numbers, so it neither misses the cache on items nor bothers the collector. */
export class Heap<Item> {
  size = 0;
  /** By slot, with gaps. */
  readonly items: (Item | undefined)[] = [];
  /** By position. Past `size` come the slots that are free. */
  private slots = new Int32Array(0);
  private keys = new Float64Array(0);

  /** `winsTie` has to order any two items with one key. */
  constructor(private readonly winsTie: (a: Item, b: Item) => boolean) {}

  get first(): Item | undefined {
    return this.size === 0 ? undefined : this.items[this.slots[0] as number];
  }

  add(item: Item, key: number): void {
    if (this.size === this.slots.length) this.grow();
    const slot = this.slots[this.size] as number;
    this.items[slot] = item;
    this.rise(slot, key, this.size++);
  }

  /** Drops the first. The hole goes down to a leaf, from where the last item seldom has far to rise. */
  shift(): void {
    const { slots, keys } = this;
    const size = --this.size;
    const freed = slots[0] as number;
    let hole = 0;
    for (let child; (child = 2 * hole + 1) < size; hole = child) {
      const gap = child + 1 < size ? (keys[child + 1] as number) - (keys[child] as number) : 1;
      child += gap === 0 ? +this.wins(slots[child + 1] as number, slots[child] as number) : +(gap < 0);
      slots[hole] = slots[child] as number;
      keys[hole] = keys[child] as number;
    }
    this.rise(slots[size] as number, keys[size] as number, hole);
    slots[size] = freed;
    this.items[freed] = undefined;
  }

  private rise(slot: number, key: number, from: number): void {
    const { slots, keys } = this;
    let hole = from;
    for (let parent; hole > 0; hole = parent) {
      const above = keys[(parent = (hole - 1) >> 1)] as number;
      if (above < key || (above === key && this.wins(slots[parent] as number, slot))) break;
      slots[hole] = slots[parent] as number;
      keys[hole] = above;
    }
    slots[hole] = slot;
    keys[hole] = key;
  }

  private wins(slot: number, other: number): boolean {
    return this.winsTie(this.items[slot] as Item, this.items[other] as Item);
  }

  private grow(): void {
    const { slots, keys, size } = this;
    this.slots = Int32Array.from({ length: 2 * size + 16 }, (_, position) => slots[position] ?? position);
    this.keys = new Float64Array(this.slots.length);
    this.keys.set(keys);
  }
}
