import { remember, setEntry } from '../collections/undo.js';
import { StormTuple } from '../engine/tuple.js';
import type { InputFeed } from '../io/input/feed.js';
import { MAIN_PROCESS_ID, type Process } from '../model/process.js';
import {
  UNKNOWN_TICK_TIME,
  type Hang,
  type Loop,
  type ScheduleStep,
  type TriggerStep,
} from '../model/schedule.js';
import type { Aside } from '../model/topology.js';
import type { Choices } from '../semantics/choices.js';
import type { Effects } from '../semantics/effects.js';
import { checkInvariant } from '../semantics/invariants.js';
import type { Outcome } from '../semantics/outcome.js';
import { RunError } from '../semantics/run-error.js';
import { childProcessId } from '../semantics/step.js';
import type { Chooser, Waiter } from '../store/store.js';
import { findMove, isOfProcess, isStep, pendingMoveOf, processOf, type Move, type Pending } from './moves.js';
import type { Scheduler } from './scheduler.js';
import type { ServiceCalls } from './service-calls.js';
import { turnOf } from './storm-tuples.js';
import type { Triggers } from './triggers.js';

interface Directed extends Pending {
  readonly scheduler: Scheduler;
  readonly effects: Effects;
  readonly choices: Choices;
  readonly input: InputFeed;
  readonly triggers: Triggers;
  stop(outcome: Outcome): void;
}

/** How far a run has come in the loop of an endless counterexample. Only the steps of processes count. */
export interface PlaceInLoop {
  /** From 1. */
  readonly lap: number;
  readonly taken: number;
  readonly length: number;
}

/** Makes a run follow a schedule. No timer fires and no phase begins meanwhile, unless the schedule says so. */
export class Director {
  /** Whether a debugger's user has taken the run off its schedule. */
  wasLeft = false;
  lap = 1;
  private position = 0;
  private started = 0;
  /** By the schedule's number for a process. */
  private readonly processIds = new Map<number, number>();

  constructor(
    private readonly steps: readonly ScheduleStep[],
    private readonly run: Directed,
    private readonly calls: ServiceCalls,
  ) {
    if (run.program.mainProcess()) this.noteStart(MAIN_PROCESS_ID);
  }

  /** False once the schedule is used up or has been left. The scheduler then goes on as usual. */
  get isActive(): boolean {
    return this.position < this.steps.length;
  }

  /** Whether the next step lies in the loop of an endless counterexample. */
  get isInLoop(): boolean {
    return this.isActive && this.position >= (this.loop?.from ?? Infinity);
  }

  get placeInLoop(): PlaceInLoop | undefined {
    if (!this.isInLoop) return undefined;
    const stepsUpTo = (end?: number): number =>
      this.steps.slice(this.loop?.from, end).filter((step) => 'process' in step).length;
    return { lap: this.lap, taken: stepsUpTo(this.position), length: stepsUpTo() };
  }

  /** The matches with which the schedule makes that invariant fail. */
  picksFor(invariant: number): readonly number[] | undefined {
    const last = this.isActive ? this.steps.at(-1) : undefined;
    return last && 'invariant' in last && last.invariant === invariant ? last.picks : undefined;
  }

  /** The step that the next move makes. */
  get step(): ScheduleStep | undefined {
    return this.steps[this.position];
  }

  /** For the store: which of the matching tuples the present step gets. */
  get pick(): number {
    const step = this.steps[this.position];
    return (step && 'process' in step && step.pick) || 0;
  }

  /** Takes the steps that are no process's. False if it has to wait for a service or for input. */
  prepare(): boolean {
    for (let step; (step = this.steps[this.position]); this.position++) {
      this.calls.settle();
      if (this.calls.isBusy) return this.nextMove !== undefined;
      if ('process' in step) {
        if (this.nextMove) return true;
        const at = this.run.program.components[step.component]?.span ?? { line: 1 };
        throw new RunError(
          `The run has left its schedule before step ${this.position + 1}. Has the input or a service's answer changed?`,
          at,
          false,
        );
      }
      if ('hangs' in step) {
        this.stopAt(step.hangs, step.hangs.status === 'deadlock' || step.loop !== undefined);
        return false;
      }
      const { program, store, input } = this.run;
      if ('invariant' in step)
        checkInvariant(program, store, program.topology.invariants[step.invariant] as Aside, step.picks);
      else if (!input.judgeAll()) return false;
      else for (const id of this.startedBy(step)) this.noteStart(id);
      remember(this);
    }
    return this.run.scheduler.prepare();
  }

  get nextMove(): Move | undefined {
    const { run } = this;
    const step = this.steps[this.position];
    if (!step) return run.scheduler.nextMove;
    // A call is one step of the schedule, so nothing else moves until it is answered.
    if (this.calls.isBusy) return findMove(run, (move) => !isOfProcess(run, move));
    if (!('process' in step)) return undefined;
    const move = pendingMoveOf(run, this.processIds.get(step.process) ?? NaN);
    return move && processOf(move).at === step.component ? move : undefined;
  }

  /** Any step but the scheduled one, as a debugger's user may choose, ends the schedule. */
  make(move: Move): void {
    const { scheduler } = this.run;
    const step = this.steps[this.position];
    if (!step || !isStep(this.run, move)) return scheduler.make(move);
    const { id } = processOf(move).identity;
    if (!('process' in step) || this.processIds.get(step.process) !== id) {
      this.leave();
      return scheduler.make(move);
    }
    this.run.choices.force(step.choice);
    scheduler.make(move);
    this.run.choices.force(undefined);
    remember(this);
    this.position++;
    if (move instanceof StormTuple)
      for (let child = 0; child < (step.starts ?? 0); child++)
        this.noteStart(childProcessId(turnOf(move).root, turnOf(move).step, child));
    const waiter = step.timesOut && this.waiterOf(id);
    if (waiter) this.run.effects.timeOut(waiter);
  }

  /** At the end of the loop, hands each part in it to the process that now stands ready for it. */
  goRound(): boolean {
    const { loop } = this;
    if (!loop || this.position !== this.steps.length - 1) return false;
    const { from, started, roles } = loop;
    const cast = roles.map(([before, after]) => [before, this.processIds.get(after)] as const);
    for (const [number, id] of cast) setEntry(this.processIds, number, id);
    remember(this);
    [this.position, this.started] = [from, started];
    this.lap++;
    return true;
  }

  leave(): void {
    remember(this);
    this.wasLeft ||= this.isActive;
    this.position = this.steps.length;
  }

  private get loop(): Loop | undefined {
    const last = this.steps.at(-1);
    return last && 'hangs' in last ? last.loop : undefined;
  }

  private stopAt(hang: Hang<number>, isEndless: boolean): void {
    const culprits = hang.culprits.flatMap((number): Process | [] => {
      const id = this.processIds.get(number) ?? NaN;
      const move = pendingMoveOf(this.run, id);
      return move ? processOf(move) : (this.waiterOf(id)?.process ?? []);
    });
    this.run.stop({ ...hang, culprits, isEndless });
  }

  private waiterOf(id: number): Waiter | undefined {
    return this.run.store.waiters().findLast(({ process }) => process.identity.id === id);
  }

  /** The ids of the processes that start. */
  private startedBy(step: TriggerStep): number[] {
    const { starter, phases, order, eventTime } = this.run.triggers;
    if ('tick' in step) return [starter.tick(step.tick, UNKNOWN_TICK_TIME)];
    if ('opens' in step) return order.startAll(step.opens);
    if ('clock' in step) return eventTime?.fireAll(step.due, step.clock) ?? [];
    if (step.begins === 'end') return phases.begin('end');
    phases.begin('input');
    eventTime?.holdAll();
    return order.startAll();
  }

  private noteStart(processId: number): void {
    remember(this);
    setEntry(this.processIds, this.started++, processId);
  }
}

/** For the store, which has to exist before the director does. */
export function directedBy(director: () => Director | undefined): Chooser {
  const wanted = (): number => director()?.pick ?? 0;
  return {
    get window() {
      return wanted() + 1;
    },
    pick: (count) => Math.min(wanted(), count - 1),
  };
}
