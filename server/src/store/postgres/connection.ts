import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { messageOf, UsageError } from '../../model/errors.js';
import { inUse } from '../durable/refusals.js';
import { describeAddress, type RunAddress } from './address.js';
import { Session, type Isolation } from './session.js';

/** The server cannot be reached, or has refused a statement. Trying again later may help. */
export class DatabaseError extends UsageError {}

/** The second half of each advisory lock's key. The first half is the run's. */
export const LOCKS = {
  run: 0,
  creation: 1,
  gate: 2,
  phases: 3,
  input: 4,
  leader: 5,
  firstStripe: 100,
} as const;

/** The workers of a run that has just ended take a moment to go. */
const LOCK_PATIENCE_MS = 5_000;

/** One session at a time in a run's schema, which holds the run's lock. */
export class Connection {
  readonly description: string;
  readonly lockSpace: number;
  private session: Promise<Session> | undefined;

  /**
   * `alone` is for `klaim run`, which works in memory and so must be the only writer. So does a `leader`, but it lets
   * clients and tasks in. An onlooker takes no lock.
   */
  constructor(
    readonly address: RunAddress,
    private readonly sharing: 'alone' | 'leader' | 'shared' | 'onlooker',
  ) {
    this.description = describeAddress(address);
    this.lockSpace = createHash('sha256').update(address.name).digest().readInt32BE();
  }

  get schema(): string {
    return pg.escapeIdentifier(this.address.name);
  }

  /** Without values there may be several statements; the rows are then the last one's. */
  query<Row = never>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return this.inSession((session) => session.query<Row>(sql, values));
  }

  async one<Row>(sql: string, ...values: unknown[]): Promise<Row> {
    return (await this.query<Row>(sql, ...values))[0] as Row;
  }

  /** If the work throws, the session is dropped, and with it the transaction and its locks. */
  async transaction<Result>(
    work: () => Promise<Result>,
    isolation: Isolation = 'READ COMMITTED',
  ): Promise<Result> {
    await this.inSession((session) => session.begin(isolation));
    try {
      const result = await work();
      await this.inSession((session) => session.commit());
      return result;
    } catch (error) {
      await this.abandon();
      throw error;
    }
  }

  /** For the rest of the transaction. False if another session has the run open. */
  keepOthersOut(patienceMs = LOCK_PATIENCE_MS): Promise<boolean> {
    return this.inSession((session) =>
      this.claim(session, 'pg_try_advisory_xact_lock', LOCKS.run, patienceMs),
    );
  }

  async close(): Promise<void> {
    const { session } = this;
    this.session = undefined;
    await session?.then((open) => open.close()).catch(() => undefined);
  }

  private async inSession<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    try {
      return await work(await (this.session ??= this.connect()));
    } catch (error) {
      await this.abandon();
      throw error instanceof UsageError
        ? error
        : new DatabaseError(`Cannot use ${this.description}: ${causeOf(error)}.`);
    }
  }

  /** A shared session starts anew at the next query. Any other has lost its lock, and must not. */
  private async abandon(): Promise<void> {
    await this.close();
    if (this.sharing === 'shared') return;
    this.session = Promise.reject(new DatabaseError(`The connection to ${this.description} was lost.`));
    this.session.catch(() => undefined);
  }

  private async connect(): Promise<Session> {
    const session = await Session.open(this.address.url, this.schema);
    if (this.sharing === 'onlooker') return session;
    try {
      const { sharing } = this;
      const isIn = await this.claim(session, `pg_try_advisory_lock${sharing === 'alone' ? '' : '_shared'}`);
      if (isIn && (sharing !== 'leader' || (await this.claim(session, 'pg_try_advisory_lock', LOCKS.leader))))
        return session;
      throw inUse(this.description);
    } catch (error) {
      void session.close().catch(() => undefined);
      throw error;
    }
  }

  private async claim(
    session: Session,
    lock: string,
    key: number = LOCKS.run,
    patienceMs = LOCK_PATIENCE_MS,
  ): Promise<boolean> {
    for (const end = Date.now() + patienceMs; Date.now() < end; await setTimeout(100)) {
      const [claim] = await session.query<{ held: boolean }>(`SELECT ${lock}($1, $2) AS held`, [
        this.lockSpace,
        key,
      ]);
      if (claim?.held) return true;
    }
    return false;
  }
}

function causeOf(error: unknown): string {
  // A host with several addresses gives an error for each, and no message of its own.
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}
