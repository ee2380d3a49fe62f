import type { Hashmap } from '../../model/process.js';
import { List, Location, ProcValue, RecordValue, type Value } from '../../model/values.js';
import type { Recorded } from '../store.js';
import type { Blobs } from './blobs.js';

// The encoding is JSON. A string, number, boolean or null stands for itself, an array for a hashmap or a tuple,
// and {} for an empty slot. The rest is {"at": name}, {"list": […]}, {"record": [[key, value], …]},
// {"proc": name, "args": list}, {"concat": [list, …]} and {"blob": hash}.

/** A longer encoding becomes a blob. */
const LONGEST_INLINE = 1024;
/** A long list is stored as aligned runs of 64, 64², … elements, so that appending rewrites only its tail. */
const CHUNK = 64;
const STRINGS_REMEMBERED = 64;

/** Writes values as text, exactly. A large value costs its size once, however often it is met. */
export class Encoder {
  private readonly objectHashes = new WeakMap<object, string>();
  private readonly chunkHashes = new WeakMap<object, Map<string, string>>();
  private readonly stringHashes = new Map<string, string>();

  /** Without blobs, everything is written in line. */
  constructor(private readonly blobs?: Blobs) {}

  /** For a value that was read from a blob, which need not be encoded or stored again. */
  adopt(hash: string, value: Value | Hashmap | undefined): void {
    if (typeof value !== 'object' || value === null) return;
    this.objectHashes.set(value, hash);
    this.blobs?.noteStored({ hash, content: '' });
  }

  recorded(entry: Recorded): string {
    return this.value(entry);
  }

  value(value: Value | Hashmap | undefined): string {
    if (value === undefined) return '{}';
    if (typeof value === 'string' && value.length > LONGEST_INLINE) {
      if (this.stringHashes.size > STRINGS_REMEMBERED) this.stringHashes.clear();
      return this.shared(this.stringHashes, value, () => JSON.stringify(value));
    }
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    if (value instanceof Location) return `{"at":${JSON.stringify(value.name)}}`;
    return this.shared(this.objectHashes, value, () => this.contentOf(value));
  }

  private contentOf(value: List | RecordValue | ProcValue | Hashmap): string {
    if (value instanceof ProcValue)
      return `{"proc":${JSON.stringify(value.name)},"args":${this.value(value.args)}}`;
    if (value instanceof List) return this.list(value);
    if (!(value instanceof RecordValue)) return `[${Array.from(value, (slot) => this.value(slot)).join()}]`;
    return `{"record":[${Array.from(value.entries, ([key, item]) => `[${JSON.stringify(key)},${this.value(item)}]`).join()}]}`;
  }

  /** In line, equal lists get the same text however they were made. */
  private list(list: List): string {
    const { buffer, start, length, halves } = list;
    if (!this.blobs) return this.items(list.toArray());
    if (!halves) return this.run(buffer, start, start + length);
    return `{"concat":[${this.value(halves.left)},${this.value(halves.right)}]}`;
  }

  private items(items: readonly Value[]): string {
    return `{"list":[${items.map((item) => this.value(item)).join()}]}`;
  }

  private run(buffer: readonly Value[], start: number, end: number): string {
    if (end - start <= CHUNK) return this.items(buffer.slice(start, end));
    let size = CHUNK;
    while (size * CHUNK < end - start) size *= CHUNK;
    const hashes = this.chunkHashes.get(buffer) ?? new Map<string, string>();
    this.chunkHashes.set(buffer, hashes);

    const pieces: string[] = [];
    for (let from = start, to; from < end; from = to) {
      to = Math.min(end, from - (from % size) + size);
      const piece = this.run.bind(this, buffer, from, to);
      pieces.push(to - from === size ? this.shared(hashes, `${from}+${size}`, piece, 0) : piece());
    }
    return `{"concat":[${pieces.join()}]}`;
  }

  private shared<Key>(
    hashes: { get(key: Key): string | undefined; set(key: Key, hash: string): unknown },
    key: Key,
    encode: () => string,
    longestInline = LONGEST_INLINE,
  ): string {
    if (!this.blobs) return encode();
    let hash = hashes.get(key);
    if (hash === undefined || !this.blobs.has(hash)) {
      const content = encode();
      if (content.length <= longestInline) return content;
      hashes.set(key, (hash = this.blobs.put(content)));
    }
    return `{"blob":"${hash}"}`;
  }
}
