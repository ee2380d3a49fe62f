import { shapeCatalogue } from '../io/storage/shapes.js';
import type { Clock } from '../model/clock.js';
import { sourceLine } from '../model/protocol.js';
import { Choices } from '../semantics/choices.js';
import { Effects } from '../semantics/effects.js';
import type { Program } from '../semantics/program.js';
import type { RunError } from '../semantics/run-error.js';
import { Stepper, type Delivery } from '../semantics/stepper.js';
import { BlobReader } from '../store/postgres/blob-reader.js';
import type { Connection } from '../store/postgres/connection.js';
import { addSteps, drawIds, passGate } from '../store/postgres/coordination.js';
import { hasStopped, readState, writeState, type State } from '../store/postgres/state.js';
import { FIRST_LOCAL_ID, WorkingSet, type WorkingSetParts } from '../store/postgres/working-set.js';
import { appendLines, writeChanges } from '../store/postgres/write.js';
import type { Changes } from '../store/rows.js';

/** One transaction: the embedded engine's own effects and stepper, over the part of the run that it loads. */
export class Transaction {
  readonly store: WorkingSet;
  readonly clock: Clock;
  readonly effects: Effects;
  readonly stepper: Stepper;
  readonly replayedRoots = new Set<number>();
  /** By component. */
  readonly steps = new Map<number, number>();
  /** Fields of the run's state to write along. */
  readonly newState: { -readonly [Field in keyof State]: State[Field] } = {};
  error: RunError | undefined;

  constructor(
    readonly program: Program,
    delivery: Delivery,
    parts: WorkingSetParts,
    readonly choices: Choices,
    public state: State,
    databaseTime: number,
  ) {
    // All tasks go by the database's clock, whatever their own machines say.
    const offset = databaseTime - (state.epoch ?? databaseTime) - performance.now();
    this.clock = { now: () => performance.now() + offset };
    this.store = new WorkingSet(parts);
    this.effects = new Effects(program, this.store, this.clock, choices, (cause, process) =>
      this.store.openRoot(cause, process),
    );
    this.stepper = new Stepper(program, this.store, this.effects, delivery, ({ id }) =>
      this.replayedRoots.has(id),
    );
  }
}

/** One writer's access to a run in PostgreSQL that many write to. */
export class SharedRun {
  private readonly parts: WorkingSetParts;
  private readonly choices: Choices;
  private turn: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly connection: Connection,
    readonly program: Program,
    private readonly delivery: Delivery,
    private readonly task: number,
    life: number,
    private readonly runId: string | undefined,
  ) {
    this.choices = new Choices(life);
    let freshLocations = 0;
    this.parts = {
      connection,
      catalogue: shapeCatalogue(program),
      naming: program.names,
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
    const [life] = (await drawIds(connection, 1)) as [number];
    return new SharedRun(connection, program, delivery, task, life, (await readState(connection)).runId);
  }

  /** The one connection serves one piece of work at a time. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Commits what the work does. Resolves to 'stopped', with nothing done, once the run has stopped or has a new id. */
  transact<Result>(
    work: (transaction: Transaction) => Result | Promise<Result>,
  ): Promise<Result | 'stopped'> {
    const { connection } = this;
    return this.exclusively(() =>
      connection.transaction(async () => {
        const { state, now } = await passGate(connection);
        const transaction = new Transaction(
          this.program,
          this.delivery,
          this.parts,
          this.choices,
          state,
          now,
        );
        if (hasStopped(state) || state.runId !== this.runId) return 'stopped';
        const result = await work(transaction);
        await this.write(transaction);
        return result;
      }),
    );
  }

  private async write({ store, error, state, newState, steps }: Transaction): Promise<void> {
    const { connection } = this;
    const mainVariables = store.encodedMainVariables;
    const stop = error && {
      message: error.message,
      ...sourceLine(error),
      isLimit: error.isLimit,
      process: error.process && store.encode(error.process),
    };
    const changes = await this.withRealIds(store.takeChanges());
    await writeChanges(connection, changes, this.parts.catalogue, state.checkpoint?.firstId);
    await addSteps(connection, this.task, steps);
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
    const ids = await drawIds(this.connection, count);
    let next = 0;
    const renumbered = <Row>(rows: readonly Row[]): (Row & { id: number })[] =>
      rows.map((row) => ({ ...row, id: ids[next++] as number }));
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
