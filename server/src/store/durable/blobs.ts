import { createHash } from 'node:crypto';
import type { BlobRow } from './rows.js';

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

  /** Forgets and returns the blobs that none of the encoded texts leads to. */
  sweep(live: Iterable<string>): string[] {
    const reached = new Set<string>();
    for (const encoded of live) for (const hash of blobsIn(encoded)) reached.add(hash);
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
