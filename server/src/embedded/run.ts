import { Random } from '../collections/random.js';
import { remember } from '../collections/undo.js';
import type { ComponentCounts } from '../engine/contracts.js';
import { InputFeed } from '../io/input/feed.js';
import type { RunResources } from '../io/set-up.js';
import type { Storage } from '../io/storage/open-storage.js';
import { startingAt, type Clock } from '../model/clock.js';
import type { Process } from '../model/process.js';
import type { Component } from '../model/topology.js';
import type { RunView } from '../report/result.js';
import { Choices } from '../semantics/choices.js';
import { Effects } from '../semantics/effects.js';
import { DataClock } from '../semantics/event-time.js';
import { outcomeAtFinish } from '../semantics/idleness.js';
import { checkInvariants } from '../semantics/invariants.js';
import type { Outcome } from '../semantics/outcome.js';
import type { Program } from '../semantics/program.js';
import { RunError } from '../semantics/run-error.js';
import { Stepper } from '../semantics/stepper.js';
import { atRandom, MemoryStore } from '../store/memory/memory-store.js';
import type { Line, Root, Store } from '../store/store.js';
import { checkMemory, keepHeapClose } from '../system/memory.js';
import { Wakeup } from '../system/wakeup.js';
import { Chainer } from './chainer.js';
import { Committer } from './committer.js';
import { directedBy, Director } from './director.js';
import { outcomeAtLimit, outcomeOf } from './error-outcome.js';
import { Faults } from './faults.js';
import { processOf, type Move } from './moves.js';
import { RootQueue } from './root-queue.js';
import type { RunOptions } from './run-options.js';
import { Scheduler, SHORT_TURNS_FOR } from './scheduler.js';
import { ServiceCalls } from './service-calls.js';
import { StepClock } from './step-clock.js';
import { Triggers } from './triggers.js';

/** How long a run computes before it lets output, signals and services through. */
export const TIME_SLICE_MS = 20;
const MOVES_BETWEEN_CLOCK_READS = 128;

/** One run of a program on the embedded engine: the parts wired together, and its outcome. */
export class Run implements RunView {
  readonly store: Store;
  readonly scheduler: Scheduler;
  readonly roots: RootQueue;
  readonly input: InputFeed;
  readonly effects: Effects;
  readonly choices: Choices;
  readonly stepper: Stepper;
  readonly faults: Faults;
  readonly storage: Storage | undefined;
  readonly director: Director | undefined;
  readonly wakeup = new Wakeup();
  outcome: Outcome | undefined;
  readonly chainer: Chainer;
  readonly clock: Clock;
  /** Someone hears of each step, so moves are made one by one. */
  private readonly isTraced: boolean;
  readonly triggers: Triggers;
  readonly calls: ServiceCalls;
  private readonly committer: Committer | undefined;
  private readonly maxSteps: number;

  constructor(
    readonly program: Program,
    { services, sources, storage }: RunResources,
    options: RunOptions = {},
  ) {
    const random = options.seed === undefined ? undefined : new Random(options.seed);
    const clock = (this.clock =
      random && program.topology.test
        ? new StepClock(() => (this.scheduler as Scheduler | undefined)?.steps ?? 0)
        : startingAt(storage?.earlier?.time ?? 0, options.clock ?? performance));
    const { schedule, calendar = Date } = options;
    const stored = storage?.earlier?.streams;
    const dataClock = program.hasEventTime ? new DataClock(stored?.time) : undefined;
    const store = (this.store =
      storage?.store ??
      new MemoryStore(schedule ? directedBy(() => this.director) : atRandom(random), options.onPrint));
    const roots: RootQueue = (this.roots = new RootQueue(store, (root) => {
      effects.observer?.replays(root, roots.attemptAt(root));
      options.onFailure?.(root);
    }));
    this.choices = new Choices(options.seed, storage?.earlier?.choices);
    const effects: Effects = (this.effects = new Effects(
      program,
      store,
      dataClock ?? clock,
      this.choices,
      (cause, process) => this.chainer.open(cause, process),
      options.onAccess,
    ));
    const isReplayed = (root: Root): boolean => roots.attemptAt(root) > 1;
    const stepper = (this.stepper = new Stepper(
      program,
      store,
      effects,
      options.delivery ?? 'exactly-once',
      isReplayed,
      () => this.scheduler,
    ));
    const { ring: wake } = this.wakeup;
    const calls = (this.calls = new ServiceCalls({
      program,
      store,
      stepper,
      roots,
      clock,
      functions: services,
      tasks: options.serviceTasks ?? 1,
      wake,
    }));
    const chaos = options.chaos ? { share: options.chaos, seed: options.seed ?? 0 } : undefined;
    const faults = (this.faults = new Faults(options.failures ?? [], program.components, chaos));
    const input = (this.input = new InputFeed(program, sources, wake, stored));
    const mayKeep = storage && !storage.store.checkpoint && store.progress.phase !== 'end';
    const keep = mayKeep ? (): void => this.committer?.keep() : undefined;
    const triggers = (this.triggers = new Triggers(this, { calendar, dataClock, random, stored, keep }));
    const chainer = (this.chainer = new Chainer({
      program,
      store,
      effects,
      admit: (root) => this.admit(root),
    }));
    const keepsShortTurns = Boolean(random ?? schedule ?? chaos ?? options.failures?.length);
    this.isTraced = options.isStepwise === true || options.onStep !== undefined;
    this.maxSteps = options.maxSteps ?? Infinity;
    this.storage = storage;
    this.scheduler = new Scheduler({
      program,
      stepper,
      roots,
      calls,
      faults,
      effects,
      onStep: options.onStep ?? (() => undefined),
      triggers,
      input,
      store,
      chainer,
      random,
      shortTurnsFor: keepsShortTurns ? Infinity : (options.shortTurnsFor ?? SHORT_TURNS_FOR),
    });
    this.committer = storage && new Committer(this, storage, (root) => calls.enqueue(root));
    this.director = schedule && new Director(schedule.steps, this, calls);
    if (storage?.earlier) this.resume();
    else triggers.starter.main();
  }

  get steps(): number {
    return this.scheduler.steps;
  }

  get inFlight(): Process[] {
    return [...this.scheduler.engine.deliveries].map(processOf);
  }

  countsOf(component: Component): ComponentCounts {
    const { emitted, acked, failed } = this.scheduler.countsOf(component);
    const earlier = this.storage?.earlier?.counts?.[this.program.names.statementName(component.index)] ?? [
      0, 0, 0,
    ];
    return { emitted: emitted + earlier[0], acked: acked + earlier[1], failed: failed + earlier[2] };
  }

  /** Whether the run had ended already when it was loaded. */
  get wasOver(): boolean {
    const isOver = this.store.progress.error !== undefined || this.triggers.phases.isFinished;
    return this.storage?.earlier !== undefined && this.steps === 0 && isOver;
  }

  /** Whether there is a move to make now. If not, the run has an outcome or has to wait. */
  prepare(): boolean {
    if (this.outcome) return false;
    try {
      if (!(this.director ?? this.scheduler).prepare()) {
        if (!this.outcome && this.triggers.phases.isFinished) this.finish();
        else if (this.skipsAhead()) return this.prepare();
      } else if (this.steps >= this.maxSteps) {
        this.stop(outcomeAtLimit(this.maxSteps));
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

  /** Whether the move that `prepare` found can be made by `chain`. */
  get canChain(): boolean {
    return !this.isTraced && this.scheduler.canChain(this.maxSteps);
  }

  /** Makes that move and those that follow it in its round, all at once. */
  chain(movers?: number[]): void {
    try {
      this.effects.unobserved(() => this.scheduler.chain(this.maxSteps, movers));
    } catch (error) {
      this.stopWith(error);
    }
  }

  /** Sleeps until input, an answer or a timer may let something move. */
  waitForWork(): Promise<void> {
    const timer = this.director?.isActive ? Infinity : this.input.canRefill ? 0 : this.triggers.nextDue;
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
  async complete(print: (lines: Line[]) => void | Promise<void>): Promise<Outcome> {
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

  /** Commits what is left, and lets go of all files. The run cannot go on after this. */
  async close(): Promise<void> {
    this.input.close();
    await this.committer?.close();
  }

  stop(outcome: Outcome): void {
    remember(this);
    if (!this.outcome) this.effects.observer?.stopped(outcome);
    this.outcome ??= outcome;
    this.wakeup.ring();
  }

  stopWith(error: unknown, move?: Move): void {
    if (error instanceof RunError && error.isFinal) {
      const { message, file, line, isLimit, process } = error;
      this.store.setProgress({ error: { message, file, line, isLimit, process } });
    }
    this.stop(outcomeOf(error, this, move));
  }

  /** For a change from outside, which may have released a waiter of a run that had come to rest. */
  reconsiderEnd(): void {
    remember(this);
    const { outcome } = this;
    if (outcome && ('isEndless' in outcome || outcome.status === 'deadlock' || outcome.status === 'done'))
      this.outcome = undefined;
  }

  /** At the end of a counterexample's loop, goes back to its first step. False anywhere else. */
  goRound(): boolean {
    if (!this.outcome || !('isEndless' in this.outcome) || !this.director?.goRound()) return false;
    this.reconsiderEnd();
    return true;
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
        if (this.canChain) {
          this.chain();
          break;
        }
        this.move();
      }
    } while (performance.now() < end);
    return true;
  }

  checkMemory(): void {
    keepHeapClose();
    try {
      checkMemory();
    } catch (error) {
      this.stopWith(error);
    }
  }

  /** A service's answer takes no time on such a clock, so no timer may pass it. */
  private skipsAhead(): boolean {
    const { clock, calls, triggers } = this;
    return clock instanceof StepClock && clock.skipTo(calls.isBusy ? calls.nextDue : triggers.nextDue);
  }

  /** Throws if an invariant fails. */
  private finish(): void {
    checkInvariants(this.program, this.store);
    this.stop(outcomeAtFinish(this.program, this.store));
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
    if (error) this.stopWith(new RunError(error.message, error, error.isLimit, error.process));
  }
}
