import { randomUUID } from 'node:crypto';
import { messageOf, UsageError } from '../../model/errors.js';
import { lineOf } from '../codec/tuple-rows.js';
import { FIRST_FORMAT, tableAt, takeBackSql } from '../durable/formats.js';
import { cannotWrite } from '../durable/refusals.js';
import {
  LINES_AT_A_TIME,
  type Commit,
  type Database,
  type LineRow,
  type Overview,
  type Rows,
  type RunRow,
} from '../rows.js';
import type { Line } from '../store.js';
import type { RunAddress } from './address.js';
import { backlogOn, trimBacklog } from './backlog.js';
import { BUNDLE_LANE, unbundle } from './bundles.js';
import { Connection, DatabaseError } from './connection.js';
import { lock } from './coordination.js';
import type { ShapeCatalogue } from './keys.js';
import { ensureSchema, hasSchema, migrate, readText, TUPLE_COLUMNS, writeProgram } from './schema.js';
import { mergedPositions, readState, writeState, type State } from './state.js';
import { appendLines, writeChanges } from './write.js';

/** For `klaim run`, which is the only writer while it lasts. */
export async function openPostgres(address: RunAddress, catalogue: ShapeCatalogue): Promise<Database> {
  const connection = new Connection(address, 'alone');
  await ensureSchema(connection);
  return databaseOn(connection, catalogue);
}

/** For the leader of an ordered run on a cluster. It alone writes tuples and processes, while a client feeds and follows it. */
export function leadPostgres(connection: Connection, catalogue: ShapeCatalogue): Promise<Database> {
  return databaseOn(connection, catalogue, async ({ run }) => {
    await lock(connection, 'input');
    const stored = await readState(connection);
    const { phase, time, choices, streams, counts, mainVariables, error, checkpoint } = run;
    return {
      ...{ phase, time, choices, streams, counts, mainVariables, error },
      ...mergedPositions(stored, run),
      checkpoint:
        stored.checkpoint ?? (checkpoint && { ...checkpoint, ...mergedPositions(stored, checkpoint) }),
    };
  });
}

/** A whole run, as it stands while nothing else changes it. `stateAfter` gives the state that a commit writes. */
export async function databaseOn(
  connection: Connection,
  catalogue: ShapeCatalogue,
  stateAfter: (commit: Commit) => State | Promise<State> = wholeState,
): Promise<Database> {
  const rows = <Row>(table: string, columns: string, order: string): Promise<Row[]> =>
    connection.query<Row>(`SELECT ${columns} FROM ${table} ORDER BY ${order}`);
  const database: Database = {
    name: connection.description,
    ...(await readRun(connection)),
    migrate: async (program, naming) => {
      await migrate(connection, program, naming);
      await unbundle(connection);
      Object.assign(database, await readRun(connection));
    },
    load: async (checkpoint): Promise<Rows> => ({
      tuples: await rows(tableAt('tuples', checkpoint), TUPLE_COLUMNS, 'id'),
      waiters: await rows(tableAt('waiters', checkpoint), 'DISTINCT ON (id) id, waiting', 'id'),
      roots: checkpoint
        ? []
        : await rows(`klaim_roots WHERE lane <> '${BUNDLE_LANE}'`, 'id, cause, process', 'id'),
      journal: checkpoint ? [] : await rows('klaim_journal', 'root, step, entry', 'root, step'),
      blobs: await rows('klaim_blobs', 'hash, content', 'hash'),
      steps: await connection.query(
        'SELECT component, sum(steps)::bigint AS steps FROM klaim_counts GROUP BY 1',
      ),
    }),
    write: (commit) =>
      connection
        .transaction(async () => {
          await write(connection, commit, catalogue);
          await writeState(connection, await stateAfter(commit));
        })
        .catch((error: unknown) => {
          if (error instanceof UsageError && !(error instanceof DatabaseError)) throw error;
          throw cannotWrite(
            connection.description,
            messageOf(error).replace(`Cannot use ${connection.description}: `, '').replace(/\.$/, ''),
          );
        }),
    linesAfter: (count) => linesAfter(connection, count),
    close: () => connection.close(),
  };
  return database;
}

/** It neither waits for a run nor holds one up. Undefined if there is none. */
export async function postgresOverview(address: RunAddress): Promise<Overview | undefined> {
  const connection = new Connection(address, 'onlooker');
  const column = async <Cell>(sql: string): Promise<Cell[]> =>
    (await connection.query<{ cell: Cell }>(sql)).map(({ cell }) => cell);
  const read = async (): Promise<Overview> => ({
    ...(await readRun(connection)),
    ...(await readState(connection).then(({ halt, trouble }) => ({ halt: halt?.message, trouble }))),
    spaces: new Map(
      await column<[string, number]>(
        'SELECT json_build_array(location, count(*)) AS cell FROM tuples GROUP BY location',
      ),
    ),
    waiters: await column('SELECT DISTINCT ON (id) waiting AS cell FROM klaim_waiters'),
    roots: (
      await column<number>(
        `SELECT coalesce(sum(cardinality(string_to_array(process, chr(10)))), 0) AS cell FROM klaim_roots`,
      )
    )[0] as number,
  });
  try {
    return (await hasSchema(connection)) ? await connection.transaction(read, 'REPEATABLE READ') : undefined;
  } finally {
    await connection.close();
  }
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
export async function readRun(connection: Connection): Promise<Pick<Database, 'run' | 'text' | 'backlog'>> {
  const state = await readState(connection);
  const { fingerprint, phase = 'main', time = 0, cursors = {}, linesPrinted = 0, linesShown = 0 } = state;
  if (!fingerprint) return { run: undefined, text: undefined };
  const { mainVariables, error, choices, lastLines, topics, streams, counts, files, checkpoint } = state;
  const { next } = await connection.one<{ next: number }>('SELECT last_value + 1 AS next FROM klaim_ids');
  const run: RunRow = {
    ...{ fingerprint, phase, time, cursors, linesPrinted, linesShown },
    ...{ mainVariables, error, choices, lastLines, topics, streams, counts, files, checkpoint },
    counters: { nextId: next, nextRootId: next, freshLocations: next },
  };
  const backlog = state.format === FIRST_FORMAT ? undefined : await backlogOn(connection);
  return { run, text: await readText(connection, state), backlog };
}

async function write(connection: Connection, commit: Commit, catalogue: ShapeCatalogue): Promise<void> {
  const { changes, takesBackTo, setsAsideBelow, program } = commit;
  const { counters, streams } = commit.run;
  await connection.query(
    "SELECT setval('klaim_ids', greatest(last_value, $1)) FROM klaim_ids",
    Math.max(...Object.values(counters)),
  );
  if (takesBackTo) {
    await connection.query(takeBackSql(takesBackTo));
    await writeState(connection, { linesPrinted: takesBackTo.linesPrinted });
  }
  if (program) {
    // The triggers may get other names.
    await trimBacklog(connection, (await readState(connection)).streams?.inputs, false);
    await writeProgram(connection, program);
  }
  await trimBacklog(connection, streams?.inputs);
  await writeChanges(connection, changes, catalogue, setsAsideBelow);
  await appendLines(connection, changes.lines);
  // `run.counts` includes what a cluster has counted.
  await connection.query('DELETE FROM klaim_counts');
}

function wholeState({ run: { counters: _, ...run }, takesBackTo, setsAsideBelow, program }: Commit): State {
  // A topology whose workers are all down holds no lock. It must not go on with what it knew, nor past a checkpoint.
  const makesCheckpoint = run.checkpoint !== undefined && setsAsideBelow === undefined;
  const renewal: State =
    takesBackTo || program || makesCheckpoint ? { runId: randomUUID(), isFinished: undefined } : {};
  return { files: undefined, ...run, ...renewal, ends: undefined, halt: undefined, trouble: undefined };
}
