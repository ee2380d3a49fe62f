import type { Hashmap } from '../../model/process.js';
import type { Value } from '../../model/values.js';
import { blobsIn } from '../codec/blobs.js';
import { Decoder } from '../codec/decoder.js';
import type { BlobRow } from '../rows.js';
import type { Connection } from './connection.js';

export type Decoded = Value | Hashmap | undefined;

const VALUES_KEPT = 64;

/** Fetches large values by their hashes, and keeps the latest few, so that a long list is not read at every step. */
export class BlobReader {
  private readonly recent = new Map<string, Decoded>();

  constructor(private readonly connection: Connection) {}

  /** The values that the encoded texts refer to directly. */
  async valuesFor(texts: readonly string[]): Promise<Map<string, Decoded>> {
    const wanted = new Set(texts.flatMap(blobsIn));
    const contents = new Map<string, string>();
    for (let missing = [...wanted].filter((hash) => !this.recent.has(hash)); missing.length > 0;) {
      const rows = await this.connection.query<BlobRow>(
        'SELECT hash, content FROM klaim_blobs WHERE hash = ANY($1)',
        missing,
      );
      for (const { hash, content } of rows) contents.set(hash, content);
      missing = [...new Set(rows.flatMap(({ content }) => blobsIn(content)))].filter(
        (hash) => !contents.has(hash),
      );
    }

    const decoder = new Decoder(contents);
    const values = new Map([...wanted].map((hash) => [hash, this.recent.get(hash) ?? decoder.blob(hash)]));
    for (const [hash, value] of values) {
      this.recent.delete(hash);
      this.recent.set(hash, value);
    }
    for (const hash of [...this.recent.keys()].slice(0, -VALUES_KEPT)) this.recent.delete(hash);
    return values;
  }
}

/**
 * Deletes the blobs that nothing leads to. One that was stored after the oldest open root began
 * is kept, since a Storm tuple of that root may refer to it.
 */
export async function sweepBlobs(connection: Connection): Promise<void> {
  // In the run's state an encoding is itself inside a JSON string, with its quotes escaped.
  const references = (column: string): string =>
    String.raw`(regexp_matches(${column}, 'blob\\?":\\?"([\w-]{22})', 'g'))[1]`;
  await connection.query(`
    WITH RECURSIVE
      horizon AS (SELECT coalesce(min(id), (SELECT last_value FROM klaim_ids)) AS id FROM klaim_roots),
      holders (text) AS (SELECT process FROM klaim_roots UNION ALL SELECT waiting FROM klaim_waiters
        UNION ALL SELECT waiting FROM klaim_kept_waiters
        UNION ALL SELECT entry FROM klaim_journal UNION ALL SELECT value FROM klaim_run),
      live (hash) AS (
        SELECT ${references('text')} FROM holders WHERE text LIKE '%blob%'
        UNION SELECT hash FROM klaim_blobs WHERE touched >= (SELECT id FROM horizon)
        UNION SELECT found.hash FROM live JOIN klaim_blobs USING (hash), LATERAL (SELECT ${references('content')} AS hash) AS found)
    DELETE FROM klaim_blobs WHERE hash IN (
      SELECT hash FROM klaim_blobs WHERE touched < (SELECT id FROM horizon) AND NOT EXISTS (SELECT FROM live WHERE live.hash = klaim_blobs.hash)
      FOR UPDATE SKIP LOCKED)`);
}
