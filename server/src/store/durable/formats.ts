import type { Checkpoint } from '../rows.js';
import { PER_KEYS } from '../store.js';

/** The SQL that takes a run from one format to the next. */
interface Migration {
  /** The file is attached as `run`, so whatever this creates needs that prefix. */
  readonly sqlite: string;
  readonly postgres: string;
}

/** PostgreSQL's text holds neither U+0000 nor half a surrogate pair, so the views show U+FFFD for them. */
export const readable = (column: string): string =>
  String.raw`regexp_replace(${column}, '(?<!\\)((?:\\\\)*)\\u(0000|d[89a-f]..)', '\1\\ufffd', 'g')::jsonb`;

/**
 * From format 1 on. Add one with any change to the tables, the encodings, the names of statements or the numbering of steps.
 * A new database is made in format 1 and goes through them too, so it cannot differ from a migrated one.
 * The `RunRow` is read before them, to refuse another program without changing anything.
 */
const MIGRATIONS: readonly Migration[] = [
  {
    sqlite: `ALTER TABLE klaim_tuples ADD background INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE klaim_output ADD output TEXT;
      ALTER TABLE klaim_output ADD exact TEXT;
      DROP VIEW run.printed;
      CREATE VIEW run.printed AS SELECT number, json_extract(line, '$') AS line FROM klaim_output WHERE output IS NULL;
      DROP VIEW run.tuples;
      CREATE VIEW run.tuples AS SELECT id, location, length, fields FROM klaim_tuples WHERE location <> '${PER_KEYS.name}';
      CREATE TABLE run.klaim_program (text TEXT NOT NULL);
      CREATE TABLE run.klaim_kept_tuples (id INTEGER PRIMARY KEY, location TEXT NOT NULL, length INTEGER NOT NULL, fields TEXT NOT NULL, exact TEXT, background INTEGER NOT NULL);
      CREATE TABLE run.klaim_kept_waiters (id INTEGER PRIMARY KEY, waiting TEXT NOT NULL)`,
    postgres: `ALTER TABLE klaim_tuples ADD background boolean NOT NULL DEFAULT false;
      ALTER TABLE klaim_waiters DROP CONSTRAINT klaim_waiters_pkey, ADD PRIMARY KEY (id, key);
      ALTER TABLE klaim_output ADD output text, ADD exact text;
      ALTER TABLE klaim_roots ALTER process SET STORAGE EXTERNAL;
      CREATE OR REPLACE VIEW printed AS SELECT number, ${readable('line')} #>> '{}' AS line FROM klaim_output WHERE output IS NULL;
      CREATE OR REPLACE VIEW tuples AS SELECT id, location, length, ${readable('fields')} AS fields FROM klaim_tuples WHERE location <> '${PER_KEYS.name}';
      CREATE TABLE klaim_program (text text NOT NULL);
      CREATE TABLE klaim_backlog (trigger text, last bigint, state text NOT NULL, arrivals text NOT NULL, PRIMARY KEY (trigger, last));
      ALTER TABLE klaim_backlog ALTER arrivals SET STORAGE EXTERNAL;
      CREATE UNLOGGED TABLE klaim_replies (call text PRIMARY KEY, reply text NOT NULL);
      CREATE TABLE klaim_kept_tuples (LIKE klaim_tuples);
      CREATE TABLE klaim_kept_waiters (LIKE klaim_waiters)`,
  },
];

export const FIRST_FORMAT = 1;
export const FORMAT_VERSION = FIRST_FORMAT + MIGRATIONS.length;

/** The statements that lead from a format to the present one, for one transaction. */
export function migrationFrom(format: number, dialect: keyof Migration): string {
  return MIGRATIONS.slice(format - FIRST_FORMAT)
    .map((migration) => `${migration[dialect]};`)
    .join('\n');
}

/** The tables whose rows are set aside after a checkpoint. At one there are no roots. */
export const KEPT_TABLES = ['tuples', 'waiters'] as const;

/** The same in both dialects. */
export function takeBackSql({ firstId, linesPrinted }: Checkpoint): string {
  const restore = (table: string): string => `DELETE FROM klaim_${table} WHERE id >= ${firstId};
    INSERT INTO klaim_${table} SELECT * FROM klaim_kept_${table}; DELETE FROM klaim_kept_${table};`;
  return `${KEPT_TABLES.map(restore).join('')} DELETE FROM klaim_roots; DELETE FROM klaim_journal;
    DELETE FROM klaim_output WHERE number > ${linesPrinted};`;
}

/** What to select from: a table as it is, or as it was at the checkpoint. */
export function tableAt(table: (typeof KEPT_TABLES)[number], checkpoint: Checkpoint | undefined): string {
  return checkpoint
    ? `(SELECT * FROM klaim_${table} WHERE id < ${checkpoint.firstId} UNION ALL SELECT * FROM klaim_kept_${table}) AS kept`
    : `klaim_${table}`;
}
