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
 * From format 1 on. Add one with any change to the tables, the encodings or the numbering of steps.
 * A new database is made in format 1 and goes through them too, so it cannot differ from a migrated one.
 * The `RunRow` is read before them, to refuse another program without changing anything.
 */
const MIGRATIONS: readonly Migration[] = [
  {
    sqlite: `ALTER TABLE klaim_tuples ADD background INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE klaim_output ADD output TEXT;
      ALTER TABLE klaim_output ADD exact TEXT;
      DROP VIEW run.printed;
      CREATE VIEW run.printed AS SELECT number, json_extract(line, '$') AS line FROM klaim_output WHERE output IS NULL`,
    postgres: `ALTER TABLE klaim_tuples ADD background boolean NOT NULL DEFAULT false;
      ALTER TABLE klaim_waiters DROP CONSTRAINT klaim_waiters_pkey, ADD PRIMARY KEY (id, key);
      ALTER TABLE klaim_output ADD output text, ADD exact text;
      CREATE OR REPLACE VIEW printed AS SELECT number, ${readable('line')} #>> '{}' AS line FROM klaim_output WHERE output IS NULL`,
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
