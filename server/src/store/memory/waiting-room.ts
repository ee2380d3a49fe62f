import { NONE } from '../../collections/rings.js';
import { remember, undoWith } from '../../collections/undo.js';
import type { Tuple } from '../../model/values.js';
import { keyOfPattern, withShape, type Pattern } from '../pattern.js';
import type { Waiter } from '../store.js';
import { KeyIndex } from './key-index.js';

/** The processes that wait at one table. Each has a seat for each template there, found by its shape and key. */
export class WaitingRoom {
  size = 0;
  private indexes: readonly KeyIndex[] = [];
  /** By seat: the waiter or, for a free one, the next free seat. */
  private readonly seats: (Waiter | number)[] = [];
  private firstFree = 0;

  /** Returns the seat. */
  add(waiter: Waiter, pattern: Pattern): number {
    const { seats, firstFree: seat } = this;
    const { shape } = pattern;
    remember(this);
    let index = withShape(this.indexes, shape);
    if (!index) this.indexes = [...this.indexes, (index = new KeyIndex(shape))];
    this.size++;
    this.firstFree = seat < seats.length ? (seats[seat] as number) : seat + 1;
    undoWith(setSeat, seats, seat, this.firstFree);
    seats[seat] = waiter;
    index.add(keyOfPattern(pattern), seat);
    return seat;
  }

  remove(seat: number, pattern: Pattern): void {
    const { seats } = this;
    remember(this);
    this.size--;
    undoWith(setSeat, seats, seat, seats[seat]);
    seats[seat] = this.firstFree;
    this.firstFree = seat;
    withShape(this.indexes, pattern.shape)?.remove(keyOfPattern(pattern), seat);
  }

  /** Of those that the tuple would serve. */
  oldestFor(fields: Tuple): Waiter | undefined {
    let oldest: Waiter | undefined;
    for (const index of this.indexes) {
      const seat = index.oldest(index.keyOf(fields));
      const first = seat === NONE ? undefined : (this.seats[seat] as Waiter);
      if (first && (!oldest || first.id < oldest.id)) oldest = first;
    }
    return oldest;
  }

  /** For each shape that has any, up to that many of the waiters that the tuple would serve, oldest first. */
  allFor(fields: Tuple, most: number): Waiter[][] {
    return this.indexes
      .map((index) =>
        index.rings.take(index.oldest(index.keyOf(fields)), most).map((seat) => this.seats[seat] as Waiter),
      )
      .filter(({ length }) => length > 0);
  }

  /** How many of the waiters that a tuple would serve are sure to take it, counting no further than `most`. */
  takersFor(fields: Tuple, most: number): number {
    const takers = new Set<Waiter>();
    for (const index of this.indexes) {
      const first = index.oldest(index.keyOf(fields));
      for (let seat = first; seat !== NONE && takers.size < most;) {
        const waiter = this.seats[seat] as Waiter;
        if (waiter.templates.every(({ removes }) => removes)) takers.add(waiter);
        if ((seat = index.rings.after(seat)) === first) break;
      }
    }
    return takers.size;
  }
}

function setSeat(seats: (Waiter | number)[], seat: number, content: Waiter | number): void {
  seats[seat] = content;
}
