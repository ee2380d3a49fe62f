/** A binary min-heap of small numbers, each with a key. */
export class Heap {
  size = 0;
  items = new Int32Array(16);
  private keys = new Float64Array(16);

  /** `winsTie` has to order any two items with one key. */
  constructor(private readonly winsTie: (a: number, b: number) => boolean) {}

  add(item: number, key: number): void {
    if (this.size === this.items.length) [this.items, this.keys] = [doubled(this.items), doubled(this.keys)];
    this.rise(item, key, this.size++);
  }

  /** Drops the first. The hole goes down to a leaf, from where the last item seldom has far to rise. */
  shift(): void {
    const { items, keys } = this;
    const size = --this.size;
    let hole = 0;
    for (let child; (child = 2 * hole + 1) < size; hole = child) {
      const gap = child + 1 < size ? (keys[child + 1] as number) - (keys[child] as number) : 1;
      child += gap === 0 ? +this.winsTie(items[child + 1] as number, items[child] as number) : +(gap < 0);
      items[hole] = items[child] as number;
      keys[hole] = keys[child] as number;
    }
    if (size > 0) this.rise(items[size] as number, keys[size] as number, hole);
  }

  private rise(item: number, key: number, from: number): void {
    const { items, keys } = this;
    let hole = from;
    for (let parent; hole > 0; hole = parent) {
      const above = keys[(parent = (hole - 1) >> 1)] as number;
      if (above < key || (above === key && this.winsTie(items[parent] as number, item))) break;
      items[hole] = items[parent] as number;
      keys[hole] = above;
    }
    items[hole] = item;
    keys[hole] = key;
  }
}

export function doubled<Numbers extends Int32Array | Float64Array>(numbers: Numbers): Numbers {
  const larger = new (numbers.constructor as new (length: number) => Numbers)(2 * numbers.length);
  larger.set(numbers);
  return larger;
}
