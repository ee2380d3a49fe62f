import { BUNDLE_LANE } from './bundles.js';
import type { Connection } from './connection.js';

/** Deletes each root with its journal, in a transaction of its own. */
export function closeRoots(connection: Connection, ids: readonly number[]): Promise<void> {
  return connection.transaction(async () => {
    const closed = await connection.query<{ id: number }>(
      'DELETE FROM klaim_roots WHERE id IN (SELECT id FROM klaim_roots WHERE id = ANY($1) ORDER BY id FOR UPDATE) RETURNING id',
      ids,
    );
    // A statement of its own, so that it sees what a straggler wrote while the one above waited for its lock.
    if (closed.length > 0)
      await connection.query(
        'DELETE FROM klaim_journal WHERE root = ANY($1)',
        closed.map(({ id }) => id),
      );
  });
}

/** For each lane, as many of its oldest open roots as it has room for. A bundle comes without its processes. */
export function oldestRoots(
  connection: Connection,
  roomByLane: ReadonlyMap<string, number>,
  except: readonly number[],
): Promise<{ id: number; lane: string; process: string }[]> {
  return connection.query(
    `SELECT found.* FROM unnest($1::text[], $2::int[]) AS asked (name, room), LATERAL (
     SELECT id, lane, CASE lane WHEN '${BUNDLE_LANE}' THEN '' ELSE process END AS process FROM klaim_roots
     WHERE lane = name AND id NOT IN (SELECT unnest($3::bigint[])) ORDER BY lane, id LIMIT room) AS found`,
    [...roomByLane.keys()],
    [...roomByLane.values()],
    except,
  );
}

export async function openAmong(connection: Connection, ids: readonly number[]): Promise<Set<number>> {
  const rows = await connection.query<{ id: number }>('SELECT id FROM klaim_roots WHERE id = ANY($1)', ids);
  return new Set(rows.map(({ id }) => id));
}

/** Counts no further than `most`. */
export async function countForegroundRoots(connection: Connection, most: number): Promise<number> {
  const sql = 'SELECT count(*) FROM (SELECT FROM klaim_roots WHERE NOT background LIMIT $1) AS few';
  return (await connection.one<{ count: number }>(sql, most)).count;
}
