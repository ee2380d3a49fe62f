import { scramble } from '../collections/random.js';
import { inMegabytes } from '../model/limits.js';
import { Incomplete, MAX_STATE_BYTES } from './limits.js';

/** Before its words, a state has their number, its hash and the address of the state that it was reached from. */
const [LENGTH, HASH, PARENT, HEADER] = [0, 1, 2, 3];

export const NO_STATE = -1;

/**
 * Every state met, whole, packed one after another outside the collector's sight. A state is known by its address.
 * They lie in the order of discovery, so the set is also the queue of a breadth-first search.
 */
export class StateSet {
  size = 0;
  private words = new Int32Array(1 << 16);
  private end = 0;
  /** Open addressing, at most half full. */
  private slots = new Int32Array(1 << 12).fill(NO_STATE);

  /** Returns the address that the state has, or has had since it was first added. */
  add(state: readonly number[], parent: number): number {
    let hash = 0;
    for (const word of state) hash = scramble(hash + word + 1);
    const mask = this.slots.length - 1;
    let slot = hash & mask;
    for (let address; (address = this.slots[slot] as number) !== NO_STATE; slot = (slot + 1) & mask) {
      if (this.words[address + HASH] === hash && this.holdsAt(address, state)) return address;
    }

    const address = this.end;
    this.reserve(HEADER + state.length);
    this.words.set([state.length, hash, parent], address);
    this.words.set(state, address + HEADER);
    this.slots[slot] = address;
    if (++this.size * 2 > this.slots.length) this.rehash();
    return address;
  }

  at(address: number): Int32Array {
    return this.words.subarray(address + HEADER, address + HEADER + (this.words[address + LENGTH] as number));
  }

  parentOf(address: number): number {
    return this.words[address + PARENT] as number;
  }

  /** The state that was added next, if there is one yet. */
  following(address: number): number {
    const next = address + HEADER + (this.words[address + LENGTH] as number);
    return next < this.end ? next : NO_STATE;
  }

  holdsAt(address: number, state: readonly number[]): boolean {
    const { words } = this;
    if (words[address + LENGTH] !== state.length) return false;
    for (let index = 0; index < state.length; index++)
      if (words[address + HEADER + index] !== state[index]) return false;
    return true;
  }

  private reserve(count: number): void {
    const needed = this.end + count;
    if (needed * Int32Array.BYTES_PER_ELEMENT > MAX_STATE_BYTES)
      throw new Incomplete(`The states fill the limit of ${inMegabytes(MAX_STATE_BYTES)}.`);
    if (needed > this.words.length) {
      const grown = new Int32Array(2 ** Math.ceil(Math.log2(needed)));
      grown.set(this.words);
      this.words = grown;
    }
    this.end = needed;
  }

  private rehash(): void {
    const slots = new Int32Array(this.slots.length * 2).fill(NO_STATE);
    for (let address = 0; address !== NO_STATE; address = this.following(address)) {
      let slot = (this.words[address + HASH] as number) & (slots.length - 1);
      while (slots[slot] !== NO_STATE) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = address;
    }
    this.slots = slots;
  }
}
