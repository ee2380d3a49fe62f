import type { Clock } from '../engine/contracts.js';
import { shapeCatalogue } from '../runtime/durable/shapes.js';
import { Effects } from '../runtime/effects.js';
import type { Program } from '../runtime/program.js';
import type { RunError } from '../runtime/run-error.js';
import { Stepper, type Delivery } from '../runtime/stepper.js';
import type { Changes } from '../store/durable/rows.js';
import { BlobReader } from '../store/postgres/blob-reader.js';
import { LOCKS, type Connection } from '../store/postgres/connection.js';
import {
  hasStopped,
  parseState,
  STATE_COLUMN,
  TIME_COLUMN,
  writeState,
  type State,
} from '../store/postgres/state.js';
import { FIRST_LOCAL_ID, WorkingSet, type WorkingSetParts } from '../store/postgres/working-set.js';
import { appendLines, writeChanges } from '../store/postgres/write.js';
import type { Root } from '../store/store.js';

/** One transaction: the embedded engine's own effects and stepper, over the part of the run that it loads. */
export class Transaction {
  readonly store: WorkingSet;
  readonly clock: Clock;
  readonly effects: Effects;
  readonly stepper: Stepper;
  /** The roots opened and not yet looked at. */
  readonly opened: Root[] = [];
  readonly replayedRoots = new Set<number>();
  /** By component. */
  readonly steps = new Map<number, number>();
  /** Fields of the run's state to write along. */
  readonly newState: { -readonly [Field in keyof State]: State[Field] } = {};
  error: RunError | undefined;

  constructor(
    readonly program: Program,
    readonly delivery: Delivery,
    parts: WorkingSetParts,
    readonly state: State,
    databaseTime: number,
  ) {
    // All tasks go by the database's clock, whatever their own machines say.
    const offset = databaseTime - (state.epoch ?? databaseTime) - performance.now();
    this.clock = { now: () => performance.now() + offset };
    this.store = new WorkingSet(parts);
    this.effects = new Effects(program, this.store, this.clock, (root) => this.opened.push(root));
    this.stepper = new Stepper(program, this.store, this.effects, delivery, ({ id }) =>
      this.replayedRoots.has(id),
    );
  }
}

/** One writer's access to a run in PostgreSQL that many write to. */
export class SharedRun {
  private readonly parts: WorkingSetParts;
  private turn: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly connection: Connection,
    readonly program: Program,
    private readonly delivery: Delivery,
    private readonly task: number,
    life: number,
  ) {
    let freshLocations = 0;
    this.parts = {
      connection,
      catalogue: shapeCatalogue(program),
      blobReader: new BlobReader(connection),
      freshSuffix: () => `${life}.${++freshLocations}`,
    };
  }

  static async join(
    connection: Connection,
    program: Program,
    delivery: Delivery,
    task: number,
  ): Promise<SharedRun> {
    const { life } = await connection.one<{ life: number }>("SELECT nextval('klaim_ids') AS life");
    return new SharedRun(connection, program, delivery, task, life);
  }

  /** The one connection serves one piece of work at a time. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Commits what the work does. Resolves to 'stopped', with nothing done, once the run has stopped. */
  transact<Result>(
    work: (transaction: Transaction) => Result | Promise<Result>,
  ): Promise<Result | 'stopped'> {
    const { connection } = this;
    return this.exclusively(() =>
      connection.transaction(async () => {
        // Whoever reads the result takes this lock alone first, and so waits for the last transaction.
        const { state, now } = await connection.one<{ state: Record<string, string>; now: number }>(
          `SELECT pg_advisory_xact_lock_shared(${connection.lockSpace}, ${LOCKS.gate}); SELECT ${STATE_COLUMN}, ${TIME_COLUMN}`,
        );
        const transaction = new Transaction(this.program, this.delivery, this.parts, parseState(state), now);
        if (hasStopped(transaction.state)) return 'stopped';
        const result = await work(transaction);
        await this.write(transaction);
        return result;
      }),
    );
  }

  private async write({ store, error, newState, steps }: Transaction): Promise<void> {
    const { connection } = this;
    const mainVariables = store.encodedMainVariables;
    const stop = error && {
      message: error.message,
      line: error.line,
      isLimit: error.isLimit,
      process: error.process && store.encode(error.process),
    };
    const changes = await this.withRealIds(store.takeChanges());
    await writeChanges(connection, changes, this.parts.catalogue);
    if (steps.size > 0) {
      await connection.query(
        `INSERT INTO klaim_counts SELECT $1, * FROM unnest($2::int[], $3::bigint[]) ORDER BY 2
         ON CONFLICT (task, component) DO UPDATE SET steps = klaim_counts.steps + excluded.steps`,
        this.task,
        [...steps.keys()],
        [...steps.values()],
      );
    }
    await appendLines(connection, changes.lines);
    if (mainVariables !== undefined) newState.mainVariables = mainVariables;
    if (Object.keys(newState).length > 0) await writeState(connection, newState);
    if (stop) await writeState(connection, error.isFinal ? { error: stop } : { halt: stop }, true);
  }

  /** Drawn while the locks are held, so that within a table a younger tuple has a higher id. */
  private async withRealIds(changes: Changes): Promise<Changes> {
    const { tuples, waiters, roots, journal } = changes.added;
    const count = tuples.length + waiters.length + roots.length;
    if (count === 0) return changes;
    const ids = await this.connection.query<{ id: number }>(
      "SELECT nextval('klaim_ids') AS id FROM generate_series(1, $1) ORDER BY 1",
      count,
    );
    let next = 0;
    const renumbered = <Row>(rows: readonly Row[]): (Row & { id: number })[] =>
      rows.map((row) => ({ ...row, ...(ids[next++] as { id: number }) }));
    const added = {
      ...changes.added,
      tuples: renumbered(tuples),
      waiters: renumbered(waiters),
      roots: renumbered(roots),
    };
    const realIds = new Map(added.roots.map(({ id, root }) => [root.id, id]));
    const entries = journal.map((row) =>
      row.root < FIRST_LOCAL_ID ? row : { ...row, root: realIds.get(row.root) as number },
    );
    return { ...changes, added: { ...added, journal: entries } };
  }
}
