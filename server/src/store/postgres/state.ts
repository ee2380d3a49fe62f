import type { LineMessage } from '../../model/protocol.js';
import type { InputPositions, RunRow } from '../rows.js';
import type { Connection } from './connection.js';

/** A run's state, with a row for each field so that writers of different fields do not meet. */
export interface State extends Partial<Omit<RunRow, 'counters'>> {
  readonly format?: number;
  /** The names of the outputs' views, quoted. */
  readonly views?: readonly string[];
  /** Tells this run's topology from another of the same name, and from one that the run has been changed under. */
  readonly runId?: string;
  /** The `--set` texts, for the tasks on a cluster. */
  readonly settings?: readonly (readonly [string, string])[];
  /** The database's time, in milliseconds, at which the run's clock stood at 0. */
  readonly epoch?: number;
  /** By trigger: its feeder has handed over all but a last line, or has come to what cannot be read. Absent after `klaim run`. */
  readonly ends?: Readonly<Record<string, true | LineMessage>>;
  /** For each feeder, the mark of its latest transaction. */
  readonly handovers?: Readonly<Record<string, string>>;
  /** What keeps the tasks waiting, such as a broker that is out of reach. */
  readonly trouble?: string;
  /** The latest that they have to point out about a topic. */
  readonly notice?: string;
  readonly isFinished?: boolean;
  /** Why the tasks have stopped, where the cause can be mended. The process is encoded. */
  readonly halt?: LineMessage & { readonly process?: string; readonly cause?: 'input' | 'memory' };
}

/** For a query's select list: the whole state as one column of JSON. */
export const STATE_COLUMN = '(SELECT json_object_agg(key, value) FROM klaim_run) AS state';

export function parseState(column: Record<string, string> | null): State {
  return Object.fromEntries(
    Object.entries(column ?? {}).map(([key, value]) => [key, (JSON.parse(value) as unknown) ?? undefined]),
  );
}

export async function readState(connection: Connection): Promise<State> {
  return parseState(
    (await connection.one<{ state: Record<string, string> | null }>(`SELECT ${STATE_COLUMN}`)).state,
  );
}

/** A field that is present and undefined is cleared. With `keepsFirst`, one that has a value keeps it. */
export async function writeState(connection: Connection, fields: State, keepsFirst = false): Promise<void> {
  const entries = Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));
  await connection.query(
    `INSERT INTO klaim_run SELECT * FROM unnest($1::text[], $2::text[]) ON CONFLICT (key) DO UPDATE SET value = excluded.value
     WHERE klaim_run.value ${keepsFirst ? "= 'null'" : '<> excluded.value'}`,
    entries.map(([key]) => key),
    entries.map(([, value]) => JSON.stringify(value ?? null)),
  );
}

export function hasStopped({ error, halt, isFinished }: State): boolean {
  return error !== undefined || halt !== undefined || isFinished === true;
}

/** Each writer on a cluster reads some of the inputs, and leaves the positions of the others as they are. */
export function mergedPositions(stored: Partial<InputPositions>, own: InputPositions): InputPositions {
  const others = Object.entries(stored.lastLines ?? {}).filter(([trigger]) => !(trigger in own.cursors));
  return {
    cursors: { ...stored.cursors, ...own.cursors },
    lastLines: { ...Object.fromEntries(others), ...own.lastLines },
    topics: { ...stored.topics, ...own.topics },
  };
}
