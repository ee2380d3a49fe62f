import { messageOf } from '../../model/errors.js';
import { lineOf } from '../codec/tuple-rows.js';
import { cannotWrite } from '../durable/refusals.js';
import {
  LINES_AT_A_TIME,
  type Changes,
  type Database,
  type LineRow,
  type Rows,
  type RunRow,
} from '../rows.js';
import type { Line } from '../store.js';
import type { RunAddress } from './address.js';
import { Connection } from './connection.js';
import type { ShapeCatalogue } from './keys.js';
import { ensureSchema, migrate, TUPLE_COLUMNS } from './schema.js';
import { readState, writeState } from './state.js';
import { appendLines, writeChanges } from './write.js';

/** For `klaim run`, which is the only writer while it lasts. */
export async function openPostgres(address: RunAddress, catalogue: ShapeCatalogue): Promise<Database> {
  const connection = new Connection(address, 'alone');
  await ensureSchema(connection);
  const database = await databaseOn(connection, catalogue);
  let migration: Promise<void> | undefined;
  const migrated = (): Promise<void> => (migration ??= migrate(connection));
  return {
    ...database,
    load: () => migrated().then(() => database.load()),
    write: (changes, run) => migrated().then(() => database.write(changes, run)),
  };
}

/** A whole run in the present format, as it stands while nothing else changes it. */
export async function databaseOn(connection: Connection, catalogue: ShapeCatalogue): Promise<Database> {
  const rows = <Row>(table: string, columns: string, order: string): Promise<Row[]> =>
    connection.query<Row>(`SELECT ${columns} FROM klaim_${table} ORDER BY ${order}`);
  return {
    name: connection.description,
    run: await readRun(connection),
    load: async (): Promise<Rows> => ({
      tuples: await rows('tuples', TUPLE_COLUMNS, 'id'),
      waiters: await rows('waiters', 'DISTINCT ON (id) id, waiting', 'id'),
      roots: await rows('roots', 'id, cause, process', 'id'),
      journal: await rows('journal', 'root, step, entry', 'root, step'),
      blobs: await rows('blobs', 'hash, content', 'hash'),
    }),
    write: (changes, run) =>
      connection
        .transaction(() => write(connection, changes, run, catalogue))
        .catch((error: unknown) => {
          throw cannotWrite(
            connection.description,
            messageOf(error).replace(`Cannot use ${connection.description}: `, '').replace(/\.$/, ''),
          );
        }),
    linesAfter: (count) => linesAfter(connection, count),
    close: () => connection.close(),
  };
}

export async function linesAfter(connection: Connection, count: number): Promise<Line[]> {
  const rows = await connection.query<LineRow>(
    'SELECT line, output, exact FROM klaim_output WHERE number > $1 ORDER BY number LIMIT $2',
    count,
    LINES_AT_A_TIME,
  );
  return rows.map(lineOf);
}

/** One sequence stands for all the counters, so that a run can move between one process and a cluster. */
async function readRun(connection: Connection): Promise<RunRow | undefined> {
  const state = await readState(connection);
  if (!state.fingerprint) return undefined;
  const { next } = await connection.one<{ next: number }>('SELECT last_value + 1 AS next FROM klaim_ids');
  const counts = (state.counts ?? []).slice();
  const onCluster = await connection.query<{ component: number; steps: number }>(
    'SELECT component, sum(steps)::bigint AS steps FROM klaim_counts GROUP BY 1',
  );
  for (const { component, steps } of onCluster) {
    const [emitted, acked, failed] = counts[component] ?? [0, 0, 0];
    counts[component] = [emitted + steps, acked + steps, failed];
  }
  const {
    fingerprint,
    phase = 'main',
    mainVariables,
    error,
    time = 0,
    choices,
    cursors = {},
    streams,
    linesPrinted = 0,
    linesShown = 0,
  } = state;
  return {
    fingerprint,
    phase,
    mainVariables,
    error,
    time,
    choices,
    cursors,
    streams,
    linesPrinted,
    linesShown,
    counts,
    counters: { nextId: next, nextRootId: next, freshLocations: next },
  };
}

async function write(
  connection: Connection,
  changes: Changes,
  { counters, ...run }: RunRow,
  catalogue: ShapeCatalogue,
): Promise<void> {
  await connection.query(
    "SELECT setval('klaim_ids', greatest(last_value, $1)) FROM klaim_ids",
    Math.max(...Object.values(counters)),
  );
  await writeChanges(connection, changes, catalogue);
  await appendLines(connection, changes.lines);
  // `run.counts` includes what a cluster has counted.
  await connection.query('DELETE FROM klaim_counts');
  await writeState(connection, { ...run, isSealed: undefined });
}
