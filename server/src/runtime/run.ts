import { Random } from '../collections/random.js';
import { remember } from '../collections/undo.js';
import type { Clock } from '../engine/contracts.js';
import { withCommas } from '../model/limits.js';
import type { Schedule } from '../model/schedule.js';
import type { Bookmark } from '../store/durable/durable-store.js';
import { atRandom, MemoryStore } from '../store/memory-store.js';
import type { Root, Store } from '../store/store.js';
import { Director } from './director.js';
import { Committer } from './durable/committer.js';
import { segmentsByTrigger } from './durable/input-cursor.js';
import type { Storage } from './durable/open-storage.js';
import { Effects, type Access } from './effects.js';
import { Faults, type PlannedFailure } from './faults.js';
import { InputFeed } from './input/feed.js';
import { InputError } from './input/input-error.js';
import type { RecordSource } from './input/source.js';
import { memoryUseText } from './memory-use.js';
import { checkMemory, memoryLimitText, OutOfMemory } from './memory.js';
import { processOf, type Move } from './moves.js';
import { Phases } from './phases.js';
import type { Program } from './program.js';
import { componentReports } from './result.js';
import { RootQueue } from './root-queue.js';
import { RunError } from './run-error.js';
import { Scheduler } from './scheduler.js';
import type { ServiceFunctions } from './services/modules.js';
import { ServiceCalls } from './services/service-calls.js';
import { Stepper, type Delivery } from './stepper.js';
import type { StepListener } from './storm-components.js';
import { Wakeup } from './wakeup.js';

export interface RunOptions {
  readonly seed?: number;
  /** Instead of a seed, a database and faults. */
  readonly schedule?: Schedule;
  readonly delivery?: Delivery;
  readonly failures?: readonly PlannedFailure[];
  /** The share of the steps to fault. */
  readonly chaos?: number;
  readonly maxSteps?: number;
  readonly onStep?: StepListener;
  /** Hears of each root that will be replayed. */
  readonly onFailure?: (root: Root) => void;
  readonly onAccess?: (access: Access) => void;
  readonly clock?: Clock;
}

export interface RunResources {
  readonly services: ServiceFunctions;
  readonly sources: readonly RecordSource[];
  readonly storage?: Storage;
}

export type Outcome =
  | { readonly status: 'done' | 'deadlock' | 'interrupted' }
  | { readonly status: 'failed' | 'limit'; readonly error: RunError | InputError }
  | { readonly status: 'limit'; readonly reason: string };

/** How long a run computes before it lets output, signals and services through. */
export const TIME_SLICE_MS = 20;
const MOVES_BETWEEN_CLOCK_READS = 128;

/** One run of a program on the embedded engine: the parts wired together, and its outcome. */
export class Run {
  readonly store: Store;
  readonly scheduler: Scheduler;
  readonly roots: RootQueue;
  readonly input: InputFeed;
  readonly effects: Effects;
  readonly stepper: Stepper;
  readonly faults: Faults;
  readonly storage: Storage | undefined;
  readonly director: Director | undefined;
  readonly wakeup = new Wakeup();
  outcome: Outcome | undefined;
  steps = 0;
  private readonly clock: Clock;
  private readonly phases: Phases;
  private readonly calls: ServiceCalls;
  private readonly committer: Committer | undefined;
  private readonly maxSteps: number;

  constructor(
    readonly program: Program,
    { services, sources, storage }: RunResources,
    options: RunOptions = {},
  ) {
    const random = options.seed === undefined ? undefined : new Random(options.seed);
    const clock = (this.clock = startingAt(storage?.earlier?.time ?? 0, options.clock ?? performance));
    const { schedule } = options;
    const store = (this.store =
      storage?.store ??
      new MemoryStore(
        schedule ? (count) => Math.min(this.director?.pick ?? 0, count - 1) : atRandom(random),
      ));
    const roots = (this.roots = new RootQueue(store, options.onFailure));
    const effects = (this.effects = new Effects(
      program,
      store,
      clock,
      (root) => this.admit(root),
      options.onAccess,
    ));
    const isReplayed = (root: Root): boolean => roots.attemptAt(root) > 1;
    const stepper = (this.stepper = new Stepper(
      program,
      store,
      effects,
      options.delivery ?? 'exactly-once',
      isReplayed,
    ));
    const { ring: wake } = this.wakeup;
    const calls = (this.calls = new ServiceCalls({
      program,
      store,
      stepper,
      roots,
      clock,
      functions: services,
      wake,
    }));
    const chaos = options.chaos ? { share: options.chaos, seed: options.seed ?? 0 } : undefined;
    const faults = (this.faults = new Faults(options.failures ?? [], program.components, chaos));
    const input = (this.input = new InputFeed(program, sources, wake, random, storage?.cursors));
    const phases = (this.phases = new Phases({ program, store, effects, input, clock }));
    const onStep: StepListener = (turn, outcome) => {
      remember(this);
      this.steps++;
      options.onStep?.(turn, outcome);
    };
    this.maxSteps = options.maxSteps ?? Infinity;
    this.storage = storage;
    this.scheduler = new Scheduler({ program, stepper, roots, calls, faults, onStep, phases, input, random });
    this.committer =
      storage &&
      new Committer(
        storage.store,
        (isFinal) => this.bookmark(storage, isFinal),
        (root) => calls.enqueue(root),
      );
    this.director = schedule && new Director(schedule.steps, this, phases, calls);
    if (storage?.earlier) this.resume();
    else phases.startMain();
  }

  /** Whether an earlier sitting has taken the run to its end. */
  get wasOver(): boolean {
    const { earlier } = this.storage ?? {};
    return (
      earlier !== undefined && this.steps === 0 && (earlier.error !== undefined || this.phases.isFinished)
    );
  }

  /** Whether there is a move to make now. If not, the run has an outcome or has to wait. */
  prepare(): boolean {
    if (this.outcome) return false;
    try {
      if (!(this.director ?? this.scheduler).prepare()) {
        if (this.phases.isFinished)
          this.stop({ status: this.store.waiters().every(({ idle }) => idle) ? 'done' : 'deadlock' });
      } else if (this.steps >= this.maxSteps) {
        this.stop({
          status: 'limit',
          reason: `Stopped at the limit of ${withCommas(this.maxSteps)} steps (--max-steps).`,
        });
      } else {
        return true;
      }
    } catch (error) {
      this.stopWith(error);
    }
    return false;
  }

  /** The move that `prepare` found. */
  get nextMove(): Move | undefined {
    return (this.director ?? this.scheduler).nextMove;
  }

  move(move = this.nextMove as Move): void {
    try {
      (this.director ?? this.scheduler).make(move);
    } catch (error) {
      this.stopWith(error, move);
    }
  }

  /** Sleeps until input, an answer or a timer may let something move. */
  waitForWork(): Promise<void> {
    const timer = this.director?.isActive ? Infinity : this.phases.nextDue;
    const due = this.input.isStalled ? Infinity : Math.min(timer, this.calls.nextDue);
    return this.wakeup.sleep(Math.min(due - this.clock.now(), this.committer?.delay ?? Infinity));
  }

  /** Between slices. Returns whether there is more to do at once. */
  async commitIfDue(isBusy: boolean, isStopping = this.outcome !== undefined): Promise<boolean> {
    if (isStopping) await this.committer?.commit(true);
    else if (await this.committer?.commitIfDue(!isBusy && !this.input.isStalled)) return true;
    return isBusy;
  }

  /** Runs to the outcome. Printed lines go to `print`, which may hold the run back by not resolving. */
  async complete(print: (lines: string[]) => void | Promise<void>): Promise<Outcome> {
    for (;;) {
      const canGoOn = this.runSlice();
      if (!this.outcome) this.checkMemory();
      const { outcome } = this;
      const isBusy = await this.commitIfDue(canGoOn);
      await print(this.store.takeOutput());
      if (outcome) return outcome;
      await (isBusy ? this.wakeup.sleep(0) : this.waitForWork());
    }
  }

  /** Commits what is left, which after `complete` is only that its last lines were shown, and lets go of all files. */
  async close(): Promise<void> {
    this.input.close();
    try {
      if (this.storage?.store.isDirty) await this.committer?.commit(true);
    } finally {
      await this.storage?.store.database.close();
    }
  }

  stop(outcome: Outcome): void {
    remember(this);
    this.outcome ??= outcome;
    this.wakeup.ring();
  }

  /** For a change from outside, which may have released a waiter of a run that had come to rest. */
  reconsiderEnd(): void {
    remember(this);
    if (this.outcome?.status === 'deadlock' || this.outcome?.status === 'done') this.outcome = undefined;
  }

  stopForModule(trouble: string): void {
    this.stop({ status: 'failed', error: this.program.moduleError(trouble) });
  }

  /** Returns whether there is more to do at once. */
  private runSlice(): boolean {
    const end = performance.now() + TIME_SLICE_MS;
    do {
      for (let moves = 0; moves < MOVES_BETWEEN_CLOCK_READS; moves++) {
        if (!this.prepare()) return false;
        this.move();
      }
    } while (performance.now() < end);
    return true;
  }

  checkMemory(): void {
    try {
      checkMemory();
    } catch (error) {
      this.stopWith(error);
    }
  }

  private admit(root: Root): void {
    if (root.cause !== 'call') this.roots.ready.push(root);
    else if (this.committer) this.committer.hold(root);
    else this.calls.enqueue(root);
  }

  private resume(): void {
    for (const root of this.store.roots()) {
      this.roots.countAsFailed(root);
      this.admit(root);
    }
    const { error } = this.store.progress;
    if (error) this.stopWith(new RunError(error.message, error.line, error.isLimit, error.process));
  }

  private bookmark({ cursors, earlier }: Storage, isFinal: boolean): Bookmark {
    const counts = isFinal
      ? componentReports(this).map(({ emitted = 0, acked, failed }) => [emitted, acked, failed] as const)
      : earlier?.counts;
    return { time: this.clock.now(), counts, cursors: segmentsByTrigger(this.input.sources, cursors) };
  }

  private stopWith(error: unknown, move?: Move): void {
    if (error instanceof OutOfMemory) {
      const moving = [...(move ? [move] : []), ...this.roots.ready, ...this.scheduler.engine.deliveries].map(
        processOf,
      );
      const reason = memoryLimitText(memoryUseText(this.program, this.store, moving));
      return this.stop({ status: 'limit', reason });
    }
    if (!(error instanceof RunError || error instanceof InputError)) throw error;
    if (error instanceof RunError && error.isFinal) {
      const { message, line, isLimit, process } = error;
      this.store.advance({ error: { message, line, isLimit, process } });
    }
    this.stop({ status: error instanceof RunError && error.isLimit ? 'limit' : 'failed', error });
  }
}

function startingAt(time: number, clock: Clock): Clock {
  const offset = time - clock.now();
  return { now: () => clock.now() + offset };
}
