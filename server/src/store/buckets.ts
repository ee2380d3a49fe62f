import { Chain, type Link } from '../collections/chain.js';
import { remember, setEntry } from '../collections/undo.js';
import type { Key } from './pattern.js';

/** Items by their key for one shape, oldest first within a key. */
export class Buckets<Item> {
  private chains = new Map<Key, Chain<Item>>();
  private emptyChains = 0;

  constructor(readonly shape: string) {}

  /** How many keys have an item. If there are as many as items, no two share one. */
  get keyCount(): number {
    return this.chains.size - this.emptyChains;
  }

  get(key: Key): Chain<Item> | undefined {
    return this.chains.get(key);
  }

  add(key: Key, item: Item): Link<Item> {
    let chain = this.chains.get(key);
    remember(this);
    if (!chain) setEntry(this.chains, key, (chain = new Chain()));
    else if (chain.size === 0) this.emptyChains--;
    return chain.append(item);
  }

  remove(link: Link<Item>): void {
    remember(this);
    link.chain.remove(link);
    if (link.chain.size === 0 && ++this.emptyChains > 16 + this.chains.size / 2) this.sweep();
  }

  /** Empty buckets go in bulk: a large Map slows to a crawl when one key is deleted and set again and again. */
  private sweep(): void {
    const occupied = new Map<Key, Chain<Item>>();
    for (const [key, chain] of this.chains) if (chain.size > 0) occupied.set(key, chain);
    this.chains = occupied;
    this.emptyChains = 0;
  }
}
