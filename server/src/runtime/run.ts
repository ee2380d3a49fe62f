import { Random } from '../collections/random.js';
import { remember } from '../collections/undo.js';
import type { Clock } from '../engine/contracts.js';
import { withCommas } from '../model/limits.js';
import { MemoryStore } from '../store/memory-store.js';
import type { Root, Store } from '../store/store.js';
import { Effects, type Access } from './effects.js';
import { Faults, type PlannedFailure } from './faults.js';
import { InputFeed } from './input/feed.js';
import { InputError } from './input/input-error.js';
import type { RecordSource } from './input/source.js';
import { memoryShortage } from './memory.js';
import { Phases } from './phases.js';
import type { Program } from './program.js';
import { RootQueue } from './root-queue.js';
import { RunError } from './run-error.js';
import { Scheduler, type Move } from './scheduler.js';
import type { ServiceFunctions } from './services/modules.js';
import { ServiceCalls } from './services/service-calls.js';
import { Stepper, type Delivery } from './stepper.js';
import type { StepListener } from './storm-components.js';
import { Wakeup } from './wakeup.js';

export interface RunOptions {
  readonly seed?: number;
  readonly delivery?: Delivery;
  readonly failures?: readonly PlannedFailure[];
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
}

export type Outcome =
  | { readonly status: 'done' | 'deadlock' | 'interrupted' }
  | { readonly status: 'failed' | 'limit'; readonly error: RunError | InputError }
  | { readonly status: 'limit'; readonly reason: string };

export const REAL_CLOCK: Clock = { now: () => performance.timeOrigin + performance.now() };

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
  readonly wakeup = new Wakeup();
  outcome: Outcome | undefined;
  steps = 0;
  private readonly clock: Clock;
  private readonly phases: Phases;
  private readonly calls: ServiceCalls;
  private readonly maxSteps: number;

  constructor(
    readonly program: Program,
    { services, sources }: RunResources,
    options: RunOptions = {},
  ) {
    const random = options.seed === undefined ? undefined : new Random(options.seed);
    const clock = (this.clock = options.clock ?? REAL_CLOCK);
    const store = (this.store = new MemoryStore(random));
    const roots = (this.roots = new RootQueue(store, options.onFailure));
    const effects = new Effects(
      program,
      store,
      clock,
      (root) => (root.cause === 'call' ? calls.enqueue(root) : roots.ready.push(root)),
      options.onAccess,
    );
    const stepper = new Stepper(program, store, effects, options.delivery ?? 'exactly-once');
    const calls: ServiceCalls = new ServiceCalls({
      program,
      store,
      stepper,
      roots,
      clock,
      functions: services,
      wake: this.wakeup.ring,
    });
    const faults = new Faults(options.failures ?? [], program.components);
    const input = (this.input = new InputFeed(program, sources, this.wakeup.ring, random));
    const phases = (this.phases = new Phases({ program, store, effects, input, clock }));
    const onStep: StepListener = (turn, outcome) => {
      remember(this);
      this.steps++;
      options.onStep?.(turn, outcome);
    };
    [this.effects, this.stepper, this.faults, this.calls] = [effects, stepper, faults, calls];
    this.maxSteps = options.maxSteps ?? Infinity;
    this.scheduler = new Scheduler({ program, stepper, roots, calls, faults, onStep, phases, input, random });
    phases.startMain();
  }

  /** Whether there is a move to make now. If not, the run has an outcome or has to wait. */
  prepare(): boolean {
    if (this.outcome) return false;
    try {
      if (!this.scheduler.prepare()) {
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

  /** By default, makes the move that `prepare` found. */
  move(move = this.scheduler.nextMove as Move): void {
    try {
      this.scheduler.make(move);
    } catch (error) {
      this.stopWith(error);
    }
  }

  /** Sleeps until input, an answer or a timer may let something move. */
  waitForWork(): Promise<void> {
    const due = this.input.isStalled ? Infinity : Math.min(this.phases.nextDue, this.calls.nextDue);
    return this.wakeup.sleep(due - this.clock.now());
  }

  /** Runs to the outcome. Printed lines go to `print`, which may hold the run back by not resolving. */
  async complete(print: (lines: string[]) => void | Promise<void>): Promise<Outcome> {
    try {
      for (;;) {
        const isBusy = this.runSlice();
        await print(this.store.takeOutput());
        if (this.outcome) return this.outcome;
        await (isBusy ? this.wakeup.sleep(0) : this.waitForWork());
      }
    } finally {
      this.input.close();
    }
  }

  stop(outcome: Outcome): void {
    remember(this);
    this.outcome ??= outcome;
    this.wakeup.ring();
  }

  /** For when a tuple has come from outside, which may have released a waiter. */
  reconsiderDeadlock(): void {
    remember(this);
    if (this.outcome?.status === 'deadlock') this.outcome = undefined;
  }

  /** For trouble that cannot be traced to one call. It is laid at the first service module's line. */
  stopForModule(trouble: string): void {
    const { line = 1 } = this.program.topology.locations.find(({ module }) => module !== undefined) ?? {};
    this.stop({ status: 'failed', error: new RunError(`A service module ${trouble}`, line, false) });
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
    this.checkMemory();
    return true;
  }

  checkMemory(): void {
    const reason = memoryShortage();
    if (reason) this.stop({ status: 'limit', reason });
  }

  private stopWith(error: unknown): void {
    if (!(error instanceof RunError || error instanceof InputError)) throw error;
    this.stop({ status: error instanceof RunError && error.isLimit ? 'limit' : 'failed', error });
  }
}
