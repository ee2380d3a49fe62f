import { randomUUID } from 'node:crypto';
import { lineOf, lineRow } from '../codec/tuple-rows.js';
import { FORMAT_VERSION } from '../durable/formats.js';
import { inUse } from '../durable/refusals.js';
import {
  LINES_AT_A_TIME,
  type Changes,
  type Database,
  type LineRow,
  type Rows,
  type RunRow,
} from '../rows.js';
import type { Line } from '../store.js';
import { SqliteFile } from './file.js';
import { schemaFrom } from './schema.js';

export function openSqlite(name: string): Database {
  return SqliteFile.open(name, (file, format) => new SqliteDatabase(name, file, format));
}

class SqliteDatabase implements Database {
  readonly run: RunRow | undefined;
  /** Should two processes ever both hold the lock, as after someone deletes it, only the later can commit. */
  private readonly owner = randomUUID();
  private previousOwner: string;

  constructor(
    readonly name: string,
    private readonly file: SqliteFile,
    private format: number | undefined,
  ) {
    if (format === undefined) this.migrate();
    const { owner, state } = file.statement('SELECT owner, state FROM klaim_run').get() as {
      owner: string;
      state: string | null;
    };
    this.previousOwner = owner;
    this.run = state === null ? undefined : (JSON.parse(state) as RunRow);
  }

  load(): Promise<Rows> {
    const rows = <Row>(table: string, order: string): Iterable<Row> => ({
      [Symbol.iterator]: () =>
        this.file.statement(`SELECT * FROM klaim_${table} ORDER BY ${order}`).iterate() as Iterator<Row>,
    });
    return this.migrated(() => ({
      tuples: rows('tuples', 'id'),
      waiters: rows('waiters', 'id'),
      roots: rows('roots', 'id'),
      journal: rows('journal', 'root, step'),
      blobs: rows('blobs', 'rowid'),
    }));
  }

  write(changes: Changes, run: RunRow): Promise<void> {
    return this.migrated(() => {
      this.file.transaction(() => {
        const claim = this.file
          .statement('UPDATE klaim_run SET owner = ?, state = ? WHERE owner = ?')
          .run(this.owner, JSON.stringify(run), this.previousOwner);
        if (claim.changes === 0) throw inUse(this.name);
        this.apply(changes, run.linesPrinted - changes.lines.length);
      });
      this.previousOwner = this.owner;
    });
  }

  linesAfter(count: number): Promise<Line[]> {
    const rows = this.file
      .statement('SELECT line, output, exact FROM klaim_output WHERE number > ? ORDER BY number LIMIT ?')
      .all(count, LINES_AT_A_TIME);
    return Promise.resolve((rows as LineRow[]).map(lineOf));
  }

  close(): Promise<void> {
    this.file.close();
    return Promise.resolve();
  }

  /** Does the work at once, in the present format. What it throws is a rejection. */
  private migrated<Result>(work: () => Result): Promise<Result> {
    return new Promise((resolve) => {
      if (this.format !== FORMAT_VERSION) this.migrate();
      resolve(work());
    });
  }

  private migrate(): void {
    this.file.transaction(() => this.file.exec(schemaFrom(this.format)));
    this.format = FORMAT_VERSION;
  }

  private apply({ added, removed, lines }: Changes, linesBefore: number): void {
    const each = <Row>(
      rows: readonly Row[],
      sql: string,
      values: (row: Row, position: number) => (string | number | null)[],
    ): void => {
      const statement = rows.length > 0 ? this.file.statement(sql) : undefined;
      rows.forEach((row, position) => statement?.run(...values(row, position)));
    };
    const remove = (table: string, column: string, keys: readonly (string | number)[]): void => {
      if (keys.length > 0)
        this.file
          .statement(`DELETE FROM klaim_${table} WHERE ${column} IN (SELECT value FROM json_each(?))`)
          .run(JSON.stringify(keys));
    };
    remove('tuples', 'id', removed.tuples);
    remove('waiters', 'id', removed.waiters);
    remove('roots', 'id', removed.roots);
    remove('journal', 'root', removed.roots);
    each(added.tuples, 'INSERT INTO klaim_tuples VALUES (?, ?, ?, ?, ?, ?)', (row) => [
      row.id,
      row.location,
      row.length,
      row.fields,
      row.exact,
      Number(row.background),
    ]);
    each(added.waiters, 'INSERT INTO klaim_waiters VALUES (?, ?)', (row) => [row.id, row.waiting]);
    each(added.roots, 'INSERT INTO klaim_roots VALUES (?, ?, ?)', (row) => [row.id, row.cause, row.process]);
    each(added.journal, 'INSERT INTO klaim_journal VALUES (?, ?, ?)', (row) => [
      row.root,
      row.step,
      row.entry,
    ]);
    each(added.blobs, 'INSERT OR IGNORE INTO klaim_blobs VALUES (?, ?)', (row) => [row.hash, row.content]);
    remove('blobs', 'hash', removed.blobs);
    each(lines.map(lineRow), 'INSERT INTO klaim_output VALUES (?, ?, ?, ?)', (row, position) => [
      linesBefore + position + 1,
      row.line,
      row.output,
      row.exact,
    ]);
  }
}
