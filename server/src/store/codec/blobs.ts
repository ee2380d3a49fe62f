import { createHash } from 'node:crypto';
import type { BlobRow, Changes, Rows } from '../rows.js';

const REFERENCE = /\{"blob":"([\w-]{22})"\}/g;
/** Unused blobs are looked for once the store has doubled and has grown by at least this many characters. */
const SWEEP_FROM = 4 << 20;

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

/** In a JSON string a quote is escaped, so no user's text can look like a reference. */
export function blobsIn(encoded: string): string[] {
  return encoded.includes('{"blob":')
    ? Array.from(encoded.matchAll(REFERENCE), ([, hash]) => hash as string)
    : [];
}

/** Which blobs the database has, and which of them refer to which. */
export class Blobs {
  private readonly stored = new Map<
    string,
    { readonly size: number; readonly references: readonly string[] }
  >();
  private unwritten: BlobRow[] = [];
  private size = 0;
  private sizeAfterSweep = 0;

  get wantsSweep(): boolean {
    return this.size > Math.max(SWEEP_FROM, 2 * this.sizeAfterSweep);
  }

  has(hash: string): boolean {
    return this.stored.has(hash);
  }

  /** Returns the hash. */
  put(content: string): string {
    const hash = hashOf(content);
    if (!this.has(hash)) {
      this.noteStored({ hash, content });
      this.unwritten.push({ hash, content });
    }
    return hash;
  }

  noteStored({ hash, content }: BlobRow): void {
    this.stored.set(hash, { size: content.length, references: blobsIn(content) });
    this.size += content.length;
  }

  takeUnwritten(): BlobRow[] {
    const rows = this.unwritten;
    this.unwritten = [];
    return rows;
  }

  /** Forgets and returns the blobs that none of those held leads to. */
  sweep(held: Iterable<string>): string[] {
    const reached = new Set(held);
    for (const hash of reached)
      for (const reference of this.stored.get(hash)?.references ?? []) reached.add(reference);
    const unused = [...this.stored].filter(([hash]) => !reached.has(hash));
    for (const [hash, { size }] of unused) {
      this.stored.delete(hash);
      this.size -= size;
    }
    this.sizeAfterSweep = this.size;
    return unused.map(([hash]) => hash);
  }
}

/**
 * Which blobs the stored rows refer to. Encoding a row's values again would not tell: a list that has been
 * read back can fall into other pieces than those that it was stored in.
 */
export class BlobHolders {
  private readonly byWaiter = new Map<number, Set<string>>();
  /** With its journal. */
  private readonly byRoot = new Map<number, Set<string>>();

  add({ waiters, roots, journal }: Pick<Rows, 'waiters' | 'roots' | 'journal'>): void {
    for (const { id, waiting } of waiters) note(this.byWaiter, id, waiting);
    for (const { id, process } of roots) note(this.byRoot, id, process);
    for (const { root, entry } of journal) note(this.byRoot, root, entry);
  }

  remove({ waiters, roots }: Changes['removed']): void {
    for (const id of waiters) this.byWaiter.delete(id);
    for (const id of roots) this.byRoot.delete(id);
  }

  *held(): Iterable<string> {
    for (const holders of [this.byWaiter, this.byRoot]) for (const hashes of holders.values()) yield* hashes;
  }
}

function note(holders: Map<number, Set<string>>, id: number, encoded: string): void {
  for (const hash of blobsIn(encoded)) holders.set(id, (holders.get(id) ?? new Set<string>()).add(hash));
}
