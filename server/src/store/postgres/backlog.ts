// The records that a client has handed to an ordered run, until the run has taken them.
import type { Backlog, BacklogRow } from '../rows.js';
import type { InputState, StreamState } from '../store.js';
import type { Connection } from './connection.js';

/** `state` is that of its trigger after the last of them. */
export async function addToBacklog(
  connection: Connection,
  trigger: string,
  state: InputState,
  arrivals: string,
): Promise<void> {
  const values = [trigger, state.taken, JSON.stringify(state), arrivals];
  await connection.query('INSERT INTO klaim_backlog VALUES ($1, $2, $3, $4)', ...values);
}

export async function backlogOn(connection: Connection): Promise<Backlog> {
  const rows = await connection.query<{ trigger: string; state: string }>(
    'SELECT DISTINCT ON (trigger) trigger, state FROM klaim_backlog ORDER BY trigger, last DESC',
  );
  return {
    handed: Object.fromEntries(rows.map(({ trigger, state }) => [trigger, JSON.parse(state) as InputState])),
    after: (trigger, taken) => backlogAfter(connection, trigger, taken),
  };
}

export async function backlogAfter(
  connection: Connection,
  trigger: string,
  taken: number,
): Promise<BacklogRow | undefined> {
  const sql =
    'SELECT last, arrivals FROM klaim_backlog WHERE trigger = $1 AND last > $2 ORDER BY last LIMIT 1';
  return (await connection.query<BacklogRow>(sql, trigger, taken))[0];
}

/** The triggers that have at least so many rows. */
export async function fullBacklogs(connection: Connection, rows: number): Promise<string[]> {
  const sql = 'SELECT trigger FROM klaim_backlog GROUP BY 1 HAVING count(*) >= $1';
  return (await connection.query<{ trigger: string }>(sql, rows)).map(({ trigger }) => trigger);
}

/** A row is kept for its state until a later record has been taken, unless that is to go too. */
export async function trimBacklog(
  connection: Connection,
  inputs: StreamState['inputs'] = {},
  keepsState = true,
): Promise<void> {
  await connection.query(
    `DELETE FROM klaim_backlog USING unnest($1::text[], $2::bigint[]) AS input (name, taken)
     WHERE trigger = name AND last ${keepsState ? '<' : '<='} taken`,
    Object.keys(inputs),
    Object.values(inputs).map(({ taken }) => taken),
  );
}
