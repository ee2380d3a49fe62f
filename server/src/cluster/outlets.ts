import { encodeArrivals } from '../io/storage/input/backlog.js';
import type { Arrival } from '../semantics/arrivals.js';
import { triggeredProcessId } from '../semantics/step.js';
import { addToBacklog, fullBacklogs } from '../store/postgres/backlog.js';
import { addBundle, countBundles } from '../store/postgres/bundles.js';
import type { Connection } from '../store/postgres/connection.js';
import { countForegroundRoots } from '../store/postgres/roots.js';
import { laneOf } from '../store/postgres/write.js';
import type { InputState } from '../store/store.js';
import type { Transaction } from './shared-run.js';

/** What one channel hands over at a time. */
export interface Share {
  readonly trigger: string;
  /** How many records it had taken before. */
  readonly before: number;
  readonly arrivals: readonly Arrival[];
  /** After them. */
  readonly state: InputState;
}

/** Where a feeder puts records. */
export interface Outlet {
  /** Whether they stay in order, and their run keeps the state of each trigger itself. */
  readonly isOrdered: boolean;
  /** Those of the triggers that may go on. That is the back pressure. */
  withRoom(triggers: readonly string[]): Promise<readonly string[]>;
  put(transaction: Transaction, shares: readonly Share[]): Promise<void>;
}

const MOST_OPEN_ROOTS = 25_000;
/** Of bundles, and of rows in the backlog of one trigger. */
const MOST_BATCHES = 64;

/** Each record becomes a root. In a chained topology, many share one row until a task takes them. */
export function toRoots(connection: Connection, isChained: boolean): Outlet {
  return {
    isOrdered: false,
    withRoom: async (triggers) =>
      (await countForegroundRoots(connection, MOST_OPEN_ROOTS)) < MOST_OPEN_ROOTS &&
      (await countBundles(connection)) < MOST_BATCHES
        ? triggers
        : [],
    put: async ({ program, store, effects }, shares) => {
      const processes = shares
        .flatMap(({ arrivals }) => arrivals)
        .map(({ spout, variables }) => program.processAtSpout(spout, triggeredProcessId(1), variables));
      if (!isChained) for (const process of processes) effects.continueInRoot('input', process);
      else if (processes.length > 0)
        await addBundle(
          connection,
          processes.map((process) => [laneOf('input', process), store.encode(process)]),
        );
    },
  };
}

/** Each trigger has room of its own, since the leader may need one while it holds the others back. */
export function toBacklog(connection: Connection): Outlet {
  return {
    isOrdered: true,
    withRoom: async (triggers) => {
      const full = await fullBacklogs(connection, MOST_BATCHES);
      return triggers.filter((trigger) => !full.includes(trigger));
    },
    put: async ({ program }, shares) => {
      for (const { trigger, before, arrivals, state } of shares)
        if (state.taken > before)
          await addToBacklog(
            connection,
            trigger,
            state,
            encodeArrivals(program, arrivals, before, state.taken),
          );
    },
  };
}
