// The queries by which the client and the tasks of a run on a cluster keep in step.
import { MAX_OPEN_ROOTS } from '../../model/topology.js';
import { MOVING_CAUSES } from '../census.js';
import type { CensusCounts } from '../store.js';
import { LOCKS, type Connection } from './connection.js';
import { parseState, STATE_COLUMN, type State } from './state.js';

const TIME_COLUMN = '(extract(epoch FROM clock_timestamp()) * 1000)::float8 AS now';

/** The counts stop where more would change no decision. */
const CENSUS = `SELECT ${STATE_COLUMN},
  (SELECT count(*) FROM (SELECT FROM klaim_roots WHERE background LIMIT ${MAX_OPEN_ROOTS}) AS few) AS background,
  EXISTS (SELECT FROM klaim_roots WHERE NOT background)::int AS foreground,
  EXISTS (SELECT FROM klaim_roots WHERE NOT background AND cause = ANY('{${MOVING_CAUSES.join()}}'))::int AS moving,
  (SELECT min(deadline) FROM klaim_waiters WHERE NOT idle AND NOT background) AS "foregroundDeadline",
  (SELECT min(deadline) FROM klaim_waiters WHERE NOT idle AND background) AS "backgroundDeadline",
  least((SELECT min(deadline) FROM klaim_waiters WHERE idle AND background), (SELECT min(deadline) FROM klaim_waiters WHERE idle AND NOT background)) AS "idleDeadline"`;

interface CensusRow {
  readonly state: Record<string, string>;
  readonly background: number;
  readonly foreground: number;
  readonly moving: number;
  readonly foregroundDeadline: number | null;
  readonly backgroundDeadline: number | null;
  readonly idleDeadline: number | null;
}

/** All of one instant. */
export interface Snapshot {
  readonly state: State;
  readonly census: CensusCounts;
  /** The earliest among the waiters that are not idle, and among those that are; Infinity if there is none. */
  readonly deadline: number;
  readonly idleDeadline: number;
}

/** Waits for the lock, and holds it for the rest of the transaction. */
export async function lock(
  connection: Connection,
  name: 'creation' | 'gate' | 'phases' | 'input',
): Promise<void> {
  await connection.query('SELECT pg_advisory_xact_lock($1, $2)', connection.lockSpace, LOCKS[name]);
}

/** Opens a writer's transaction. Whoever reads the result takes the gate alone first, and so waits for the last one. */
export async function passGate(connection: Connection): Promise<{ state: State; now: number }> {
  const { state, now } = await connection.one<{ state: Record<string, string>; now: number }>(
    `SELECT pg_advisory_xact_lock_shared(${connection.lockSpace}, ${LOCKS.gate}); SELECT ${STATE_COLUMN}, ${TIME_COLUMN}`,
  );
  return { state: parseState(state), now };
}

/** Takes the lock on the phases, under which a change of phase is a compare-and-set. */
export async function takeSnapshot(connection: Connection): Promise<Snapshot> {
  const row = await connection.one<CensusRow>(
    `SELECT pg_advisory_xact_lock(${connection.lockSpace}, ${LOCKS.phases}); ${CENSUS}`,
  );
  const deadline = Math.min(row.foregroundDeadline ?? Infinity, row.backgroundDeadline ?? Infinity);
  const census = {
    roots: row.background + row.foreground,
    foregroundRoots: row.foreground,
    movingRoots: row.moving,
    deadlines: Number(deadline < Infinity),
    foregroundDeadlines: Number(row.foregroundDeadline !== null),
  };
  return { state: parseState(row.state), census, deadline, idleDeadline: row.idleDeadline ?? Infinity };
}

/** In milliseconds. */
export async function databaseTime(connection: Connection): Promise<number> {
  return (await connection.one<{ now: number }>(`SELECT ${TIME_COLUMN}`)).now;
}

/** Rising, and above all that have been drawn. */
export async function drawIds(connection: Connection, count: number): Promise<number[]> {
  const sql = "SELECT nextval('klaim_ids') AS id FROM generate_series(1, $1) ORDER BY 1";
  return (await connection.query<{ id: number }>(sql, count)).map(({ id }) => id);
}

export async function checkIn(connection: Connection, submission: string, task: number): Promise<void> {
  await connection.query('INSERT INTO klaim_tasks VALUES ($1, $2) ON CONFLICT DO NOTHING', submission, task);
}

export async function hasCheckedIn(
  connection: Connection,
  submission: string,
  task: number,
): Promise<boolean> {
  const sql = 'SELECT FROM klaim_tasks WHERE submission = $1 AND task = $2';
  return (await connection.query(sql, submission, task)).length > 0;
}

export async function tasksCheckedIn(connection: Connection, submission: string): Promise<number> {
  const sql = 'SELECT count(*) FROM klaim_tasks WHERE submission = $1';
  return (await connection.one<{ count: number }>(sql, submission)).count;
}

/** `steps` is by component. */
export async function addSteps(
  connection: Connection,
  task: number,
  steps: ReadonlyMap<number, number>,
): Promise<void> {
  if (steps.size === 0) return;
  await connection.query(
    `INSERT INTO klaim_counts SELECT $1, * FROM unnest($2::int[], $3::bigint[]) ORDER BY 2
     ON CONFLICT (task, component) DO UPDATE SET steps = klaim_counts.steps + excluded.steps`,
    task,
    [...steps.keys()],
    [...steps.values()],
  );
}
