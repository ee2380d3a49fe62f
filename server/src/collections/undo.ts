// Whatever changes the state of a run says here how to take the change back. That costs one test
// unless an `UndoLog` is recording, which only the debugger does, and only within a synchronous call.

type Inverse = (a: unknown, b: unknown, c: unknown) => void;

/** Each change is an inverse and its three arguments. Closures would take several times the memory. */
const ENTRY_LENGTH = 4;

let recording: unknown[] | undefined;

export function undoWith<A = void, B = void, C = void>(
  inverse: (a: A, b: B, c: C) => unknown,
  a?: A,
  b?: B,
  c?: C,
): void {
  recording?.push(inverse, a, b, c);
}

/** Call before changing any of the object's own fields. */
export function remember(object: object): void {
  if (recording) undoWith(Object.assign, object, { ...object });
}

interface Entries<Key, Item> {
  get(key: Key): Item | undefined;
  set(key: Key, item: Item): unknown;
  delete(key: Key): unknown;
}

/** Like `map.set` or, without an item, `map.delete`. */
export function setEntry<Key, Item>(map: Entries<Key, Item>, key: Key, item: Item | undefined): void {
  if (recording) undoWith(setEntry<Key, Item>, map, key, map.get(key));
  if (item === undefined) map.delete(key);
  else map.set(key, item);
}

export class UndoLog {
  private readonly entries: unknown[] = [];
  private forgotten = 0;

  /** Grows with each change; `rewindTo` takes it. */
  get position(): number {
    return this.forgotten + this.entries.length;
  }

  record<Result>(work: () => Result): Result {
    const outer = recording;
    recording = this.entries;
    try {
      return work();
    } finally {
      recording = outer;
    }
  }

  /** Not while recording. */
  rewindTo(position: number): void {
    const { entries } = this;
    for (let at = entries.length - ENTRY_LENGTH; at >= position - this.forgotten; at -= ENTRY_LENGTH) {
      (entries[at] as Inverse)(entries[at + 1], entries[at + 2], entries[at + 3]);
    }
    entries.length = position - this.forgotten;
  }

  forgetBefore(position: number): void {
    this.entries.copyWithin(0, position - this.forgotten);
    this.entries.length -= position - this.forgotten;
    this.forgotten = position;
  }
}
