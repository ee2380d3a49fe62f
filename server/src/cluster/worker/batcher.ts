import { setImmediate } from 'node:timers/promises';
import { Queue } from '../../collections/queue.js';

/** Hands items on in batches. A batch is whatever is waiting, up to a weight, so a lone item is not held up. */
export class Batcher<Item> {
  private readonly waiting = new Queue<[item: Item, weight: number]>();
  private isWorking = false;

  /** `work` must not reject. */
  constructor(
    private readonly heaviest: number,
    private readonly work: (items: Item[]) => Promise<void>,
  ) {}

  add(item: Item, weight = 1): void {
    this.waiting.push([item, weight]);
    if (!this.isWorking) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isWorking = true;
    while (this.waiting.size > 0) {
      // What has arrived in the same read joins in.
      await setImmediate();
      const items: Item[] = [];
      for (let total = 0, next; total < this.heaviest && (next = this.waiting.shift()); total += next[1])
        items.push(next[0]);
      await this.work(items);
    }
    this.isWorking = false;
  }
}
