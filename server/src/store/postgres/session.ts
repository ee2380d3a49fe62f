import type pg from 'pg';
import { logIn } from './log-in.js';

/** Those that the server's version lacks are left out. */
const SETTINGS = {
  // Tables swing between empty and full faster than their statistics, which would often pick a scan.
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  jit: 'off',
  tcp_keepalives_idle: '30',
  // A commit is as large as the work was, and input comes when it comes.
  statement_timeout: '0',
  lock_timeout: '0',
  transaction_timeout: '0',
  idle_session_timeout: '0',
  idle_in_transaction_session_timeout: '0',
};

export type Isolation = 'READ COMMITTED' | 'REPEATABLE READ';

/**
 * One server process, with its locks and settings, until `close`. A pooler such as PgBouncer may hand that process
 * to another client whenever no transaction is open. So behind one, each commit also begins the next transaction.
 */
export class Session {
  private isInTransaction = false;
  /** `pg` takes one query at a time, and a run may read its input while it commits. */
  private latest: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly client: pg.Client,
    private readonly loss: { cause?: Error },
    /** Behind a pooler: what ends one transaction and begins the next. */
    private readonly turnover: string | undefined,
  ) {}

  static async open(url: string, schema: string): Promise<Session> {
    const loss: { cause?: Error } = {};
    const client = await logIn(url, (error) => (loss.cause ??= error));
    try {
      await client.query('BEGIN; SET LOCAL statement_timeout TO 0');
      const { rows } = await client.query<{ pid: number; known: string[] }>(
        'SELECT pg_backend_pid() AS pid, array(SELECT name FROM unnest($1::text[]) AS name WHERE current_setting(name, true) IS NOT NULL) AS known',
        [Object.keys(SETTINGS)],
      );
      const { pid, known } = rows[0] as (typeof rows)[number];
      const settings = [
        ['search_path', schema],
        ...Object.entries(SETTINGS).filter(([name]) => known.includes(name)),
      ];
      const set = (scope: string): string =>
        settings.map(([name, value]) => `SET ${scope} ${name} TO ${value};`).join(' ');
      // A pooler greets its clients with a process id of its own making.
      const isPooled = pid !== (client as pg.Client & { processID: number }).processID;
      const turnover = isPooled ? `COMMIT; BEGIN ISOLATION LEVEL READ COMMITTED; ${set('LOCAL')}` : undefined;
      await client.query(
        turnover ?? `${set('SESSION')} SET default_transaction_isolation TO 'read committed'; COMMIT`,
      );
      return new Session(client, loss, turnover);
    } catch (error) {
      void client.end().catch(() => undefined);
      throw error;
    }
  }

  /** Outside `begin` and `commit`, it is a transaction by itself. */
  async query<Row>(sql: string, values?: unknown[]): Promise<Row[]> {
    const rows = await this.send<Row>(sql, values);
    if (this.turnover && !this.isInTransaction) await this.send(this.turnover);
    return rows;
  }

  async begin(isolation: Isolation): Promise<void> {
    this.isInTransaction = true;
    await this.send(`${this.turnover ? 'SET TRANSACTION' : 'BEGIN'} ISOLATION LEVEL ${isolation}`);
  }

  async commit(): Promise<void> {
    await this.send(this.turnover ?? 'COMMIT');
    this.isInTransaction = false;
  }

  /** PgBouncer ends a server process that is left within a transaction, so the locks go behind it too. */
  close(): Promise<void> {
    return this.client.end();
  }

  private async send<Row>(sql: string, values?: unknown[]): Promise<Row[]> {
    // `pg` would only say that it is not queryable.
    if (this.loss.cause) throw this.loss.cause;
    const result = this.latest.then(() => this.client.query(sql, values));
    this.latest = result.catch(() => undefined);
    const results = [await result].flat();
    return (results.at(-1)?.rows ?? []) as Row[];
  }
}
