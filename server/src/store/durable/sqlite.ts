import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { messageOf, UsageError } from '../../model/errors.js';
import { FORMAT_VERSION } from './formats.js';
import { cannotWrite, checkFormat, inUse, notOurs } from './refusals.js';
import { LINES_AT_A_TIME, type Changes, type Database, type Rows, type RunRow } from './rows.js';
import { APPLICATION_ID, schemaFrom } from './sqlite-schema.js';

/** How long to wait for someone else's short write, such as a checkpoint by a reader. */
const BUSY_TIMEOUT_MS = 5000;
const [SQLITE_BUSY, SQLITE_NOTADB] = [5, 26];

export function openSqlite(name: string): Database {
  // An absolute path is never read as a URI or as ":memory:".
  const path = resolve(name);
  const opened: DatabaseSyncInstance[] = [];
  try {
    if (existsSync(path) && !statSync(path).isFile()) throw notOurs(name);
    const connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
    opened.push(connection);
    formatOf(connection, path, name);
    // The system frees this lock however the process ends. A lock on the file itself would keep readers out.
    const lockPath = `${realpathSync(path)}-lock`;
    const lock = new DatabaseSync(lockPath, { timeout: 0 });
    opened.push(lock);
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return new SqliteDatabase(name, connection, formatOf(connection, path, name), () => {
      lock.close();
      rmSync(lockPath, { force: true });
    });
  } catch (error) {
    for (const connection of opened) connection.close();
    if (error instanceof UsageError) throw error;
    const code = (error as { errcode?: number }).errcode;
    if (code === SQLITE_BUSY) throw inUse(name);
    throw code === SQLITE_NOTADB
      ? notOurs(name)
      : new UsageError(`Cannot open ${name}: ${messageOf(error)}.`);
  }
}

/** Only reads. Undefined for an empty file; throws if it is not ours. */
function formatOf(connection: DatabaseSyncInstance, path: string, name: string): number | undefined {
  const read = (sql: string): number =>
    Object.values(connection.prepare(sql).get() as Record<string, number>)[0] as number;
  if (read('PRAGMA application_id') === APPLICATION_ID) {
    const format = read('PRAGMA user_version');
    checkFormat(name, format);
    return format;
  }
  const holdsSomething =
    read('PRAGMA page_count') === 0
      ? statSync(path).size > 0
      : read('SELECT count(*) FROM sqlite_schema') > 0;
  if (holdsSomething || read('PRAGMA application_id') !== 0) throw notOurs(name);
  return undefined;
}

class SqliteDatabase implements Database {
  readonly run: RunRow | undefined;
  private readonly statements = new Map<string, StatementSyncInstance>();
  /** Should two processes ever both hold the lock, as after someone deletes it, only the later can commit. */
  private readonly owner = randomUUID();
  private previousOwner: string;
  private isWriting = false;

  constructor(
    readonly name: string,
    private readonly connection: DatabaseSyncInstance,
    private format: number | undefined,
    private readonly unlock: () => void,
  ) {
    if (format === undefined) this.migrate();
    const { owner, state } = this.statement('SELECT owner, state FROM klaim_run').get() as {
      owner: string;
      state: string | null;
    };
    process.on('exit', this.release);
    this.previousOwner = owner;
    this.run = state === null ? undefined : (JSON.parse(state) as RunRow);
  }

  async load(): Promise<Rows> {
    await this.changing(() => this.migrate());
    const rows = <Row>(table: string, order: string): Iterable<Row> => ({
      [Symbol.iterator]: () =>
        this.statement(`SELECT * FROM klaim_${table} ORDER BY ${order}`).iterate() as Iterator<Row>,
    });
    return {
      tuples: rows('tuples', 'id'),
      waiters: rows('waiters', 'id'),
      roots: rows('roots', 'id'),
      journal: rows('journal', 'root, step'),
      blobs: rows('blobs', 'rowid'),
    };
  }

  write(changes: Changes, run: RunRow): Promise<void> {
    return this.changing(() => {
      this.migrate();
      this.transaction(() => {
        const claim = this.statement('UPDATE klaim_run SET owner = ?, state = ? WHERE owner = ?').run(
          this.owner,
          JSON.stringify(run),
          this.previousOwner,
        );
        if (claim.changes === 0) throw inUse(this.name);
        this.apply(changes, run.linesPrinted - changes.lines.length);
      });
      this.previousOwner = this.owner;
    });
  }

  linesAfter(count: number): Promise<string[]> {
    const rows = this.statement('SELECT line FROM klaim_output WHERE number > ? ORDER BY number LIMIT ?').all(
      count,
      LINES_AT_A_TIME,
    );
    return Promise.resolve((rows as { line: string }[]).map(({ line }) => JSON.parse(line) as string));
  }

  close(): Promise<void> {
    this.release();
    return Promise.resolve();
  }

  /** Also at an exit by error, so that the one file holds everything and no other lies beside it. */
  private readonly release = (): void => {
    process.off('exit', this.release);
    if (!this.connection.isOpen) return;
    if (this.isWriting) this.foldLog();
    this.connection.close();
    this.unlock();
  };

  /** Closing alone would not do it, since this binding keeps its statements open until they are collected. */
  private foldLog(): void {
    try {
      this.connection.exec(
        'PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE',
      );
    } catch {
      // A reader has the file open, or the disk is full. The log stays beside it, and SQLite finds it there.
    }
  }

  private changing(work: () => void): Promise<void> {
    try {
      work();
      return Promise.resolve();
    } catch (error) {
      return Promise.reject(error instanceof UsageError ? error : cannotWrite(this.name, causeOf(error)));
    }
  }

  private migrate(): void {
    if (this.format === FORMAT_VERSION) return;
    this.transaction(() => this.connection.exec(schemaFrom(this.format)));
    this.format = FORMAT_VERSION;
  }

  private transaction(work: () => void): void {
    const { connection } = this;
    // A commit survives the end of the process at once. A power cut can cost the last few, never consistency.
    if (!this.isWriting) connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    this.isWriting = true;
    try {
      connection.exec('BEGIN IMMEDIATE');
      work();
      connection.exec('COMMIT');
    } finally {
      if (connection.isTransaction) connection.exec('ROLLBACK');
    }
  }

  private apply({ added, removed, lines }: Changes, linesBefore: number): void {
    const each = <Row>(
      rows: readonly Row[],
      sql: string,
      values: (row: Row, position: number) => (string | number | null)[],
    ): void => {
      const statement = rows.length > 0 ? this.statement(sql) : undefined;
      rows.forEach((row, position) => statement?.run(...values(row, position)));
    };
    const remove = (table: string, column: string, keys: readonly (string | number)[]): void => {
      if (keys.length > 0)
        this.statement(`DELETE FROM klaim_${table} WHERE ${column} IN (SELECT value FROM json_each(?))`).run(
          JSON.stringify(keys),
        );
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
    // As JSON, since a line can hold half a surrogate pair.
    each(lines, 'INSERT INTO klaim_output VALUES (?, ?)', (line, position) => [
      linesBefore + position + 1,
      JSON.stringify(line),
    ]);
  }

  private statement(sql: string): StatementSyncInstance {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

/** SQLite calls a write past a quota or a size limit an I/O error. */
function causeOf(error: unknown): string {
  return messageOf(error).replace('disk I/O error', 'the disk is full or failing');
}
