import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { messageOf, UsageError } from '../../model/errors.js';
import { cannotWrite, checkFormat, inUse, notOurs } from '../durable/refusals.js';

/** "KLAM", which marks a file as ours. */
export const APPLICATION_ID = 0x4b4c414d;

/** How long to wait for someone else's short write, such as a checkpoint by a reader. */
const BUSY_TIMEOUT_MS = 5000;
const [SQLITE_BUSY, SQLITE_NOTADB] = [5, 26];

/**
 * The file stays in WAL mode for good, since any reader could keep a later command from switching to it.
 * A commit survives the end of the process at once. A power cut can cost the last few, never consistency,
 * which on macOS takes a full sync.
 */
const FOR_WRITING =
  'PRAGMA run.page_size = 16384; PRAGMA run.cache_size = -32768; PRAGMA run.journal_mode = WAL; PRAGMA run.synchronous = NORMAL; PRAGMA checkpoint_fullfsync = ON';

/**
 * An SQLite file that one run holds. It is attached as `run` to an empty database, because only detaching
 * really closes it: this binding keeps a connection open until all its statements are collected.
 */
export class SqliteFile {
  private readonly connection = new DatabaseSync(':memory:', { timeout: BUSY_TIMEOUT_MS });
  private readonly statements = new Map<string, StatementSyncInstance>();
  private lock: DatabaseSyncInstance | undefined;
  private isWriting = false;

  private constructor(
    private readonly name: string,
    private readonly path: string,
  ) {}

  /** `use` gets the file's format, or undefined for an empty one. If it throws, the file is closed. An onlooker takes no lock. */
  static open<Result>(
    name: string,
    use: (file: SqliteFile, format: number | undefined) => Result,
    isOnlooker = false,
  ): Result {
    // An absolute path is never read as a URI or as ":memory:".
    const file = new SqliteFile(name, resolve(name));
    process.on('exit', file.close);
    try {
      return use(file, file.acquire(isOnlooker));
    } catch (error) {
      file.close();
      if (error instanceof UsageError) throw error;
      if (codeOf(error) === SQLITE_BUSY) throw inUse(name);
      throw codeOf(error) === SQLITE_NOTADB
        ? notOurs(name)
        : new UsageError(`Cannot open ${name}: ${messageOf(error).replace(`: ${file.path}`, '')}.`);
    }
  }

  statement(sql: string): StatementSyncInstance {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  transaction(work: () => void): void {
    try {
      if (!this.isWriting) this.exec(FOR_WRITING);
      this.isWriting = true;
      this.exec('BEGIN IMMEDIATE');
      work();
      this.exec('COMMIT');
    } catch (error) {
      if (this.connection.isTransaction) this.exec('ROLLBACK');
      throw error instanceof UsageError ? error : cannotWrite(this.name, causeOf(error));
    }
  }

  /** Also at an exit by error, so that the one file holds everything and no other lies beside it. */
  readonly close = (): void => {
    process.off('exit', this.close);
    if (!this.connection.isOpen) return;
    try {
      // Detaching would leave that to the last reader.
      if (this.isWriting) this.exec('PRAGMA busy_timeout = 0; PRAGMA run.wal_checkpoint(TRUNCATE)');
      this.exec('DETACH run');
    } catch {
      // It was never attached, or the disk is full. Then the log stays beside it, and SQLite finds it there.
    }
    this.connection.close();
    if (!this.lock) return;
    const lockPath = this.lock.location() as string;
    this.lock.close();
    rmSync(lockPath, { force: true });
  };

  private acquire(isOnlooker: boolean): number | undefined {
    const { path } = this;
    if (existsSync(path) && !statSync(path).isFile()) throw notOurs(this.name);
    if (isOnlooker && !existsSync(path))
      throw new UsageError(`There is no run in ${this.name}: there is no such file.`);
    this.statement('ATTACH ? AS run').run(path);
    // No lock is put beside a file that is not ours.
    const format = this.readFormat();
    if (isOnlooker) return format;
    this.lock = takeLock(`${realpathSync(path)}-lock`);
    return this.readFormat();
  }

  private readFormat(): number | undefined {
    const read = (sql: string): number =>
      Object.values(this.statement(sql).all()[0] as Record<string, number>)[0] as number;
    const application = read('PRAGMA run.application_id');
    if (application === APPLICATION_ID) {
      const format = read('PRAGMA run.user_version');
      checkFormat(this.name, format);
      return format;
    }
    const holdsSomething =
      read('PRAGMA run.page_count') === 0
        ? statSync(this.path).size > 0
        : read('SELECT count(*) FROM run.sqlite_schema') > 0;
    if (holdsSomething || application !== 0) throw notOurs(this.name);
    return undefined;
  }
}

/** The system frees this lock however the process ends. A lock on the file itself would keep readers out. */
function takeLock(path: string): DatabaseSyncInstance {
  const lock = new DatabaseSync(path, { timeout: 0 });
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    throw error;
  }
}

function codeOf(error: unknown): number | undefined {
  return (error as { errcode?: number }).errcode;
}

function causeOf(error: unknown): string {
  if (codeOf(error) === SQLITE_BUSY) return 'another program has a transaction open in it';
  // SQLite calls a write past a quota or a size limit an I/O error.
  return messageOf(error).replace('disk I/O error', 'the disk is full or failing');
}
