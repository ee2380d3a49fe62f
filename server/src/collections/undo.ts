// Whatever changes the state of a run says here how to take the change back. That costs one test
// unless an `UndoLog` is recording, which only the debugger does, and only within a synchronous call.

type Inverse = (a: unknown, b: unknown, c: unknown) => void;

/** Each change is an inverse and its three arguments. Closures would take several times the memory. */
const ENTRY_LENGTH = 4;

/** The log is a list of chunks, so that forgetting its start moves nothing. */
const CHUNK_LENGTH = 1 << 12;

let recording: unknown[] | undefined;
/** Within `coarsely`, the objects whose fields are on record. */
let remembered: Set<object> | undefined;

export function isRecording(): boolean {
  return recording !== undefined;
}

export function undoWith<A = void, B = void, C = void>(
  inverse: (a: A, b: B, c: C) => unknown,
  a?: A,
  b?: B,
  c?: C,
): void {
  if (recording !== undefined) record(inverse as Inverse, a, b, c);
}

function record(inverse: Inverse, a: unknown, b: unknown, c: unknown): void {
  const entries = recording as unknown[];
  // V8 inlines a push of one item, but not of four.
  entries.push(inverse);
  entries.push(a);
  entries.push(b);
  entries.push(c);
}

/** Call before changing any of the object's own fields. */
export function remember(object: object): void {
  if (recording !== undefined) recordFields(object);
}

/** Apart, as `record` is, so that its caller is small enough to be inlined everywhere. */
function recordFields(object: object): void {
  if (remembered?.has(object)) return;
  remembered?.add(object);
  undoWith(Object.assign, object, { ...object });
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
  private readonly chunks = [{ start: 0, entries: [] as unknown[] }];

  /** Grows with each change. */
  get position(): number {
    const { start, entries } = this.last;
    return start + entries.length;
  }

  /** A position for `rewindTo` and `forgetBefore`. */
  mark(): number {
    const { position, last } = this;
    if (last.entries.length < CHUNK_LENGTH) return position;
    this.chunks.push({ start: position, entries: [] });
    if (recording === last.entries) recording = this.last.entries;
    return position;
  }

  record<Result>(work: () => Result): Result {
    if (recording) return work();
    recording = this.last.entries;
    try {
      return work();
    } finally {
      recording = undefined;
    }
  }

  /** For work that will only be taken back as a whole, so that an object has to be remembered only once. */
  coarsely(work: () => void): void {
    remembered = new Set();
    try {
      work();
    } finally {
      remembered = undefined;
    }
  }

  rewindTo(position: number): void {
    const wasRecording = recording !== undefined;
    recording = undefined;
    for (;;) {
      const { start, entries } = this.last;
      const kept = Math.max(0, position - start);
      for (let at = entries.length - ENTRY_LENGTH; at >= kept; at -= ENTRY_LENGTH)
        (entries[at] as Inverse)(entries[at + 1], entries[at + 2], entries[at + 3]);
      entries.length = kept;
      if (start <= position) break;
      this.chunks.pop();
    }
    if (wasRecording) recording = this.last.entries;
  }

  forgetBefore(position: number): void {
    this.chunks.splice(
      0,
      this.chunks.findLastIndex(({ start }) => start <= position),
    );
  }

  private get last(): UndoLog['chunks'][number] {
    return this.chunks.at(-1) as UndoLog['chunks'][number];
  }
}
