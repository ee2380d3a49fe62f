import { KeyMap } from '../../collections/key-map.js';
import { NONE, Rings } from '../../collections/rings.js';
import { setEntry, undoWith } from '../../collections/undo.js';
import { Keys, type Key } from '../pattern.js';

/** The slots of a table, or the seats of its waiters, by their key for one shape, oldest first within a key. */
export class KeyIndex extends Keys {
  readonly rings = new Rings();
  private readonly heads = new KeyMap<Key>();

  /** If there are as many as slots, no two share one. */
  get keyCount(): number {
    return this.heads.size;
  }

  oldest(key: Key): number {
    return this.heads.get(key) ?? NONE;
  }

  add(key: Key, slot: number): void {
    const head = this.oldest(key);
    this.rings.append(head, slot);
    if (head !== NONE) return;
    this.heads.set(key, slot);
    undoWith(setEntry<Key, number>, this.heads, key, undefined);
  }

  remove(key: Key, slot: number): void {
    const head = this.rings.after(slot) === slot ? slot : this.oldest(key);
    const next = this.rings.remove(head, slot);
    if (next === head) return;
    if (next === NONE) this.heads.delete(key);
    else this.heads.set(key, next);
    undoWith(setEntry<Key, number>, this.heads, key, head);
  }
}
