import { keyOfPattern, type Key, type Pattern } from '../pattern.js';

/** How much of the rows with one key a transaction has loaded. They are loaded oldest first. */
export interface Extent {
  readonly location: string;
  readonly shape: string;
  readonly key: Key;
  /** The id of the last one loaded. */
  through: number;
  isComplete: boolean;
  /** How many to load next time. It doubles, so that draining a key takes few round trips. */
  limit: number;
}

const FIRST_LIMIT = 32;

/** The extents of one kind of row, and which of them some step needs more of. */
export class Coverage {
  private readonly extents = new Map<string, Map<string, Map<Key, Extent>>>();
  private wanted = new Set<Extent>();

  of(location: string, shape: string, key: Key): Extent {
    const byShape = this.extents.get(location) ?? new Map<string, Map<Key, Extent>>();
    const byKey = byShape.get(shape) ?? new Map<Key, Extent>();
    let extent = byKey.get(key);
    if (!extent) {
      extent = { location, shape, key, through: 0, isComplete: false, limit: FIRST_LIMIT };
      this.extents.set(location, byShape.set(shape, byKey.set(key, extent)));
    }
    return extent;
  }

  ofPattern(pattern: Pattern): Extent {
    return this.of(pattern.location.name, pattern.shape, keyOfPattern(pattern));
  }

  /** Asks for one more row, or for all. Returns false, for the caller to hand on as "not loaded yet". */
  want(extent: Extent, all = false): false {
    extent.limit = all ? Infinity : extent.limit + 1;
    this.wanted.add(extent);
    return false;
  }

  takeWanted(): Extent[] {
    const wanted = [...this.wanted];
    this.wanted = new Set();
    return wanted;
  }
}

/** Notes what a query brought. `position` counts the extents from 1. */
export function noteLoaded(
  extents: readonly Extent[],
  rows: readonly { id: number; position: number }[],
): void {
  const counts = extents.map(() => 0);
  for (const { id, position } of rows) {
    const extent = extents[position - 1] as Extent;
    extent.through = Math.max(extent.through, id);
    counts[position - 1] = (counts[position - 1] ?? 0) + 1;
  }
  for (const [index, extent] of extents.entries()) {
    extent.isComplete = (counts[index] ?? 0) < extent.limit;
    extent.limit *= 2;
  }
}
