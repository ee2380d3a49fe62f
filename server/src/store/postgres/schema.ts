import { randomUUID } from 'node:crypto';
import { UsageError } from '../../model/errors.js';
import type { ProgramText } from '../../model/program-text.js';
import { FormatOne } from '../durable/format-one.js';
import { FIRST_FORMAT, FORMAT_VERSION, migrationFrom, readable } from '../durable/formats.js';
import { checkFormat, notOurs } from '../durable/refusals.js';
import { checkColumns, viewsOf } from '../durable/views.js';
import type { Naming } from '../naming.js';
import type { BlobRow, StoredProgram } from '../rows.js';
import { LOCKS, type Connection } from './connection.js';
import { lock } from './coordination.js';
import { KEY_COLUMNS } from './keys.js';
import { readState, writeState, type State } from './state.js';

const TABLES = [
  'run',
  'tuples',
  'waiters',
  'roots',
  'journal',
  'blobs',
  'output',
  'counts',
  'tasks',
  'program',
  'kept_tuples',
  'kept_waiters',
  'backlog',
  'replies',
].map((table) => `klaim_${table}`);

/** Those of a `TupleRow`. */
export const TUPLE_COLUMNS = 'id, location, length, fields, exact, background';

const FIRST_SCHEMA = `
  CREATE SEQUENCE klaim_ids;
  CREATE TABLE klaim_run (key text PRIMARY KEY, value text NOT NULL);
  CREATE TABLE klaim_tuples (id bigint PRIMARY KEY, location text NOT NULL, length int NOT NULL, fields text NOT NULL, exact text,
    ${KEY_COLUMNS.map((column) => `${column} bigint`).join()});
  CREATE INDEX ON klaim_tuples (location, length, id);
  ${KEY_COLUMNS.map((column) => `CREATE INDEX ON klaim_tuples (${column}, id) WHERE ${column} IS NOT NULL;`).join('\n')}
  CREATE TABLE klaim_waiters (id bigint PRIMARY KEY, stripe int NOT NULL, key bigint NOT NULL, idle boolean NOT NULL,
    background boolean NOT NULL, deadline float8, waiting text NOT NULL);
  CREATE INDEX ON klaim_waiters (key, id);
  CREATE INDEX ON klaim_waiters (idle, background, deadline) WHERE deadline IS NOT NULL;
  CREATE TABLE klaim_roots (id bigint PRIMARY KEY, cause text NOT NULL, lane text NOT NULL, background boolean NOT NULL, process text NOT NULL);
  CREATE INDEX ON klaim_roots (lane, id);
  CREATE INDEX ON klaim_roots (background, cause);
  CREATE TABLE klaim_journal (root bigint, step int, entry text NOT NULL, PRIMARY KEY (root, step));
  CREATE TABLE klaim_blobs (hash text PRIMARY KEY, content text NOT NULL, touched bigint NOT NULL);
  CREATE TABLE klaim_output (number bigint PRIMARY KEY, line text NOT NULL);
  CREATE TABLE klaim_counts (task int, component int, steps bigint NOT NULL, PRIMARY KEY (task, component));
  CREATE TABLE klaim_tasks (submission text, task int, PRIMARY KEY (submission, task));
  CREATE VIEW tuples AS SELECT id, location, length, ${readable('fields')} AS fields FROM klaim_tuples;
  CREATE VIEW printed AS SELECT number, ${readable('line')} #>> '{}' AS line FROM klaim_output;
`;

/** Throws if there is a schema of that name that is not ours, or is too new. */
export async function hasSchema(connection: Connection): Promise<boolean> {
  const { schema, run } = await connection.one<{ schema: boolean; run: boolean }>(
    "SELECT to_regnamespace($1) IS NOT NULL AS schema, to_regclass($1 || '.klaim_run') IS NOT NULL AS run",
    connection.schema,
  );
  if (!schema) return false;
  if (!run) throw notOurs(connection.description);
  checkFormat(connection.description, (await readState(connection)).format ?? 0);
  return true;
}

export async function ensureSchema(connection: Connection): Promise<void> {
  await connection.transaction(async () => {
    await lock(connection, 'creation');
    if (await hasSchema(connection)) return;
    await checkEncoding(connection);
    await connection.query(
      `CREATE SCHEMA ${connection.schema}; ${FIRST_SCHEMA} ${migrationFrom(FIRST_FORMAT, 'postgres')}`,
    );
    await writeState(connection, { format: FORMAT_VERSION, runId: randomUUID(), linesPrinted: 0 });
  });
}

/** In any other the run would fail at its first foreign letter, and again on each resume. SQL_ASCII keeps any bytes. */
async function checkEncoding(connection: Connection): Promise<void> {
  const { server_encoding: encoding } = await connection.one<{ server_encoding: string }>(
    'SHOW server_encoding',
  );
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return;
  throw new UsageError(
    `Cannot make ${connection.description}: the database has the encoding ${encoding}, which cannot hold every text. Choose one with UTF8.`,
  );
}

/** Brings an older format up to date, unless another session has the run open: that one may know no other. */
export async function migrate(connection: Connection, program: StoredProgram, naming: Naming): Promise<void> {
  await connection.transaction(async () => {
    const state = await readState(connection);
    const { format = FORMAT_VERSION } = state;
    if (format === FORMAT_VERSION) return;
    if (!(await connection.keepOthersOut())) throw heldInOlderFormat(connection);
    await connection.query(migrationFrom(format, 'postgres'));
    const old = new FormatOne(
      naming,
      await connection.query<BlobRow>('SELECT hash, content FROM klaim_blobs'),
    );
    for (const [table, column] of [
      ['waiters', 'waiting'],
      ['roots', 'process'],
    ] as const) {
      const rows = await connection.query<{ id: number; text: string }>(
        `SELECT id, ${column} AS text FROM klaim_${table}`,
      );
      await connection.query(
        `UPDATE klaim_${table} AS stored SET ${column} = named.text FROM unnest($1::bigint[], $2::text[]) AS named (id, text) WHERE stored.id = named.id`,
        rows.map(({ id }) => id),
        rows.map(({ text }) => old[column](text)),
      );
    }
    await writeState(connection, {
      ...old.run(state),
      halt: undefined,
      format: FORMAT_VERSION,
      runId: randomUUID(),
    });
    if (state.fingerprint) await writeProgram(connection, program);
  });
}

export async function readText(connection: Connection, { format }: State): Promise<ProgramText | undefined> {
  const [row] =
    format === FIRST_FORMAT ? [] : await connection.query<{ text: string }>('SELECT text FROM klaim_program');
  return row && (JSON.parse(row.text) as ProgramText);
}

/** Within a transaction. A view is replaced and not dropped, since a user may have built on it. */
export async function writeProgram(connection: Connection, program: StoredProgram): Promise<void> {
  await connection.query('DELETE FROM klaim_program');
  await connection.query('INSERT INTO klaim_program VALUES ($1)', JSON.stringify(program.text));
  const views = viewsOf(program);
  for (const view of views) {
    const { name, columns, output } = view;
    const stored = await connection.query<{ attname: string }>(
      'SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1) ORDER BY attnum',
      `${connection.schema}.${name}`,
    );
    checkColumns(
      connection.description,
      view,
      stored.map(({ attname }) => attname),
    );
    const cells = columns.map((column, position) => `fields ->> ${position} AS ${column}`);
    await connection.query(`CREATE OR REPLACE VIEW ${name} AS SELECT ${cells.join()}
      FROM (SELECT number, ${readable('line')} AS fields FROM klaim_output WHERE output = ${output}) AS stored ORDER BY stored.number`);
  }
  const { views: earlier = [] } = await readState(connection);
  await writeState(connection, { views: [...new Set([...earlier, ...views.map(({ name }) => name)])] });
}

export function heldInOlderFormat({ description }: Connection): UsageError {
  return new UsageError(
    `An older sKLAIM is still running ${description}. Let it end, or stop it with 'klaim kill'. The same command then goes on with the run.`,
  );
}

/** Without CASCADE, so that nothing a user has added to the schema, or built on it, goes with it. */
export async function dropSchema(connection: Connection): Promise<void> {
  const { views = [] } = await readState(connection);
  // An output may have the name of one of PostgreSQL's own views, which would be found first.
  const qualified = ['tuples', 'printed', ...views].map((view) => `${connection.schema}.${view}`);
  await connection.query(`SELECT pg_advisory_xact_lock(${connection.lockSpace}, ${LOCKS.gate});
    DROP VIEW IF EXISTS ${qualified.join()}; DROP TABLE IF EXISTS ${TABLES.join()}; DROP SEQUENCE klaim_ids; DROP SCHEMA ${connection.schema}`);
}
