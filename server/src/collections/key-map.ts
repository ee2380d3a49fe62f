/** No input can be made to collide on purpose. Nothing depends on the order of the entries. */
const SEED = (Math.random() * 2 ** 31) | 0;
const EMPTY = 0;

const doubles = new Float64Array(1);
const halves = new Int32Array(doubles.buffer);

/**
 * Maps texts and numbers to small numbers, no two to the same. With open addressing and the hashes in the table,
 * a look-up misses the cache half as often as in a Map, and an entry can come and go without a cost.
 */
export class KeyMap<Key extends string | number> {
  size = 0;
  /** For each place a hash, and the item plus one. */
  private places = new Int32Array(8);
  /** By item. */
  private readonly keys: (Key | undefined)[] = [];

  get(key: Key): number | undefined {
    const item = this.places[this.placeOf(key, hashOf(key)) + 1] as number;
    return item === EMPTY ? undefined : item - 1;
  }

  set(key: Key, item: number): void {
    if (4 * this.size >= this.places.length) this.grow();
    const { places, keys } = this;
    const hash = hashOf(key);
    const place = this.placeOf(key, hash);
    const old = places[place + 1] as number;
    if (old === EMPTY) this.size++;
    else keys[old - 1] = undefined;
    places[place] = hash;
    places[place + 1] = item + 1;
    while (keys.length < item) keys.push(undefined);
    keys[item] = key;
  }

  /** The key has to be there. */
  delete(key: Key): void {
    const { places } = this;
    const mask = places.length - 2;
    let gap = this.placeOf(key, hashOf(key));
    this.keys[(places[gap + 1] as number) - 1] = undefined;
    this.size--;
    // Later entries move up, unless that would take them in front of their own place.
    for (let place = (gap + 2) & mask; places[place + 1] !== EMPTY; place = (place + 2) & mask) {
      const home = (places[place] as number) & mask;
      if (((place - home) & mask) < ((place - gap) & mask)) continue;
      places[gap] = places[place] as number;
      places[gap + 1] = places[place + 1] as number;
      gap = place;
    }
    places[gap + 1] = EMPTY;
  }

  /** Where the key is, or would go. */
  private placeOf(key: Key, hash: number): number {
    const { places, keys } = this;
    const mask = places.length - 2;
    for (let place = hash & mask; ; place = (place + 2) & mask) {
      const item = places[place + 1] as number;
      if (item === EMPTY || (places[place] === hash && keys[item - 1] === key)) return place;
    }
  }

  private grow(): void {
    const old = this.places;
    const places = (this.places = new Int32Array(2 * old.length));
    const mask = places.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === EMPTY) continue;
      let place = (old[from] as number) & mask;
      while (places[place + 1] !== EMPTY) place = (place + 2) & mask;
      places[place] = old[from] as number;
      places[place + 1] = old[from + 1] as number;
    }
  }
}

function hashOf(key: string | number): number {
  let hash = SEED;
  if (typeof key === 'string') {
    for (let index = 0; index < key.length; index++) hash = mix(hash, key.charCodeAt(index));
  } else {
    doubles[0] = key + 0;
    hash = mix(mix(hash, halves[0] as number), halves[1] as number);
  }
  return mix(hash, 0);
}

function mix(hash: number, bits: number): number {
  const product = Math.imul(hash ^ bits, 0x9e3779b1);
  return product ^ (product >>> 15);
}
