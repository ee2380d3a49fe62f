import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { messageOf, UsageError } from '../../model/errors.js';
import { inUse } from '../durable/refusals.js';
import { describeAddress, type RunAddress } from './address.js';

/** The server cannot be reached, or has refused a statement. Trying again later may help. */
export class DatabaseError extends UsageError {}

/** The second half of each advisory lock's key. The first half is the run's. */
export const LOCKS = { run: 0, creation: 1, gate: 2, phases: 3, input: 4, firstStripe: 100 } as const;

const CONNECT_TIMEOUT_MS = 10_000;
/** The workers of a run that has just ended take a moment to go. */
const LOCK_PATIENCE_MS = 5_000;

interface Claim {
  readonly held: boolean;
}

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** One session in a run's schema. */
export class Connection {
  readonly description: string;
  readonly lockSpace: number;
  private client: Promise<pg.Client> | undefined;

  /** `alone` is for `klaim run`, which works in memory and so must be the only writer. */
  constructor(
    readonly address: RunAddress,
    private readonly sharing: 'alone' | 'shared',
  ) {
    this.description = describeAddress(address);
    this.lockSpace = createHash('sha256').update(address.name).digest().readInt32BE();
  }

  get schema(): string {
    return pg.escapeIdentifier(this.address.name);
  }

  /** Without values there may be several statements; the rows are then the last one's. */
  async query<Row = never>(sql: string, ...values: unknown[]): Promise<Row[]> {
    try {
      const client = await (this.client ??= this.connect());
      const results = [await client.query(sql, values)].flat();
      return (results.at(-1)?.rows ?? []) as Row[];
    } catch (error) {
      await this.abandon();
      throw error instanceof UsageError
        ? error
        : new DatabaseError(`Cannot use ${this.description}: ${causeOf(error)}.`);
    }
  }

  async one<Row>(sql: string, ...values: unknown[]): Promise<Row> {
    return (await this.query<Row>(sql, ...values))[0] as Row;
  }

  /** If the work throws, the session is dropped, and with it the transaction and its locks. */
  async transaction<Result>(work: () => Promise<Result>, mode = ''): Promise<Result> {
    await this.query(`BEGIN ${mode}`);
    try {
      const result = await work();
      await this.query('COMMIT');
      return result;
    } catch (error) {
      await this.abandon();
      throw error;
    }
  }

  /** For the rest of the transaction. False if another session has the run open. */
  keepOthersOut(): Promise<boolean> {
    return this.claim((sql) => this.query(sql), 'pg_try_advisory_xact_lock');
  }

  async close(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.then((open) => open.end()).catch(() => undefined);
  }

  /** A shared session starts anew at the next query. One that was alone has lost its lock, and must not. */
  private async abandon(): Promise<void> {
    await this.close();
    if (this.sharing === 'shared') return;
    this.client = Promise.reject(new DatabaseError(`The connection to ${this.description} was lost.`));
    this.client.catch(() => undefined);
  }

  private async connect(): Promise<pg.Client> {
    const client = new pg.Client({
      connectionString: this.address.url,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      application_name: 'klaim',
      types,
    });
    // The next query reports it.
    client.on('error', () => undefined);
    try {
      await client.connect();
      // Tables swing between empty and full faster than their statistics, which would often pick a scan.
      await client.query(`SET search_path TO ${this.schema}; SET enable_seqscan TO off; SET enable_bitmapscan TO off; SET jit TO off;
        SET default_transaction_isolation TO 'read committed'; SET tcp_keepalives_idle TO 30`);
      const lock = `pg_try_advisory_lock${this.sharing === 'shared' ? '_shared' : ''}`;
      if (!(await this.claim(async (sql) => (await client.query<Claim>(sql)).rows, lock)))
        throw inUse(this.description);
      return client;
    } catch (error) {
      void client.end().catch(() => undefined);
      throw error;
    }
  }

  private async claim(query: (sql: string) => Promise<Claim[]>, lock: string): Promise<boolean> {
    for (const end = Date.now() + LOCK_PATIENCE_MS; Date.now() < end; await setTimeout(100)) {
      const [claim] = await query(`SELECT ${lock}(${this.lockSpace}, ${LOCKS.run}) AS held`);
      if (claim?.held) return true;
    }
    return false;
  }
}

function causeOf(error: unknown): string {
  // A host with several addresses gives an error for each, and no message of its own.
  const message = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return message.includes('password must be a')
    ? 'it wants a password, and neither the URL, PGPASSWORD nor ~/.pgpass has one'
    : message;
}
