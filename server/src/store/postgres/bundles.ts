// A bundle is one row among the roots that stands for many records, each a line with its lane, a tab and its process.
import type { Connection } from './connection.js';

export const BUNDLE_LANE = 'bundles';

export async function addBundle(
  connection: Connection,
  records: readonly (readonly [lane: string, process: string])[],
): Promise<void> {
  await connection.query(
    `INSERT INTO klaim_roots VALUES (nextval('klaim_ids'), 'input', '${BUNDLE_LANE}', false, $1)`,
    records.map(([lane, process]) => `${lane}\t${process}`).join('\n'),
  );
}

/** Deletes those that are still there, and returns their processes. */
export function takeBundles(connection: Connection, ids: readonly number[]): Promise<string[]> {
  return take(connection, 'id = ANY($1) ORDER BY id FOR UPDATE', ids);
}

/** The same for the oldest that no other task has begun. */
export function takeNextBundle(connection: Connection): Promise<string[]> {
  return take(connection, 'lane = $1 ORDER BY lane, id LIMIT 1 FOR UPDATE SKIP LOCKED', BUNDLE_LANE);
}

async function take(connection: Connection, which: string, value: unknown): Promise<string[]> {
  const rows = await connection.query<{ process: string }>(
    `DELETE FROM klaim_roots WHERE id = ANY(ARRAY(SELECT id FROM klaim_roots WHERE ${which})) RETURNING process`,
    value,
  );
  return rows.flatMap(({ process }) => process.split('\n').map((line) => line.slice(line.indexOf('\t') + 1)));
}

export async function countBundles(connection: Connection): Promise<number> {
  const sql = 'SELECT count(*) FROM klaim_roots WHERE lane = $1';
  return (await connection.one<{ count: number }>(sql, BUNDLE_LANE)).count;
}

/** Makes a root of each record, for whoever takes them one by one. */
export async function unbundle(connection: Connection): Promise<void> {
  await connection.query(String.raw`WITH bundles AS (DELETE FROM klaim_roots WHERE lane = '${BUNDLE_LANE}' RETURNING id, process)
    INSERT INTO klaim_roots SELECT nextval('klaim_ids'), 'input', split_part(line, E'\t', 1), false, split_part(line, E'\t', 2)
    FROM bundles, string_to_table(process, E'\n') WITH ORDINALITY AS record (line, position) ORDER BY id, position`);
}
