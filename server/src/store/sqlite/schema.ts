import { FIRST_FORMAT, FORMAT_VERSION, migrationFrom } from '../durable/formats.js';
import type { Database } from '../rows.js';
import { APPLICATION_ID, type SqliteFile } from './file.js';

/** The two views are for users, and keep their meaning. The tables are ours. */
const FIRST_SCHEMA = `
  PRAGMA run.application_id = ${APPLICATION_ID};
  CREATE TABLE run.klaim_run (owner TEXT NOT NULL, state TEXT);
  INSERT INTO klaim_run VALUES ('', NULL);
  CREATE TABLE run.klaim_tuples (id INTEGER PRIMARY KEY, location TEXT NOT NULL, length INTEGER NOT NULL, fields TEXT NOT NULL, exact TEXT);
  CREATE TABLE run.klaim_waiters (id INTEGER PRIMARY KEY, waiting TEXT NOT NULL);
  CREATE TABLE run.klaim_roots (id INTEGER PRIMARY KEY, cause TEXT NOT NULL, process TEXT NOT NULL);
  CREATE TABLE run.klaim_journal (root INTEGER, step INTEGER, entry TEXT NOT NULL, PRIMARY KEY (root, step)) WITHOUT ROWID;
  CREATE TABLE run.klaim_blobs (hash TEXT PRIMARY KEY, content TEXT NOT NULL);
  CREATE TABLE run.klaim_output (number INTEGER PRIMARY KEY, line TEXT NOT NULL);
  CREATE VIEW run.tuples AS SELECT id, location, length, fields FROM klaim_tuples;
  CREATE VIEW run.printed AS SELECT number, json_extract(line, '$') AS line FROM klaim_output;
`;

/** The statements that bring a file to the present format. An empty one has none. */
export function schemaFrom(format: number | undefined): string {
  return `${format === undefined ? FIRST_SCHEMA : ''} ${migrationFrom(format ?? FIRST_FORMAT, 'sqlite')}
    PRAGMA run.user_version = ${FORMAT_VERSION};`;
}

export function readRun(
  file: SqliteFile,
  format: number,
): Pick<Database, 'run' | 'text'> & { owner: string } {
  const text = format === FIRST_FORMAT ? 'NULL' : '(SELECT text FROM klaim_program)';
  const [row] = file.statement(`SELECT owner, state, ${text} AS text FROM klaim_run`).all() as [
    Record<'owner' | 'state' | 'text', string | null>,
  ];
  const parsed = <Parsed>(json: string | null): Parsed | undefined =>
    json === null ? undefined : (JSON.parse(json) as Parsed);
  return { owner: row.owner as string, run: parsed(row.state), text: parsed(row.text) };
}
