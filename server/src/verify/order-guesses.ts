import type { TupleItem } from './items.js';
import { Incomplete } from './limits.js';

/** The tuples in all guesses together. Beyond that, keeping the real order is likely to be cheaper. */
const BUDGET = 200_000;

/**
 * Lets a search forget in which order tuples came, by giving a `readall` every order instead.
 * That covers each real run and perhaps others, so after a guess only "verified" can be trusted.
 */
export class OrderGuesses {
  private spent = 0;

  get wereMade(): boolean {
    return this.spent > 0;
  }

  ordersOf(tuples: readonly TupleItem[]): TupleItem[][] {
    const orders: TupleItem[][] = [];
    for (
      let order: TupleItem[] | undefined = tuples.toSorted((a, b) => a.id - b.id);
      order;
      order = following(order)
    ) {
      if (orders.push(order) > 1) this.spent += order.length;
      if (this.spent > BUDGET) throw new Incomplete('There are too many orders to guess.');
    }
    return orders;
  }
}

/** The next permutation, in lexicographic order. */
function following(order: readonly TupleItem[]): TupleItem[] | undefined {
  const pivot = order.findLastIndex(({ id }, position) => id < (order[position + 1]?.id ?? -1));
  const low = order[pivot];
  if (!low) return undefined;
  const swap = order.findLastIndex(({ id }) => id > low.id);
  return [
    ...order.slice(0, pivot),
    order[swap] as TupleItem,
    ...order
      .with(swap, low)
      .slice(pivot + 1)
      .reverse(),
  ];
}
