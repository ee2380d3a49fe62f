import { StormTuple } from '../engine/tuple.js';
import { RunError } from '../runtime/run-error.js';
import { Run, TIME_SLICE_MS, type Outcome } from '../runtime/run.js';
import type { Move } from '../runtime/scheduler.js';
import type { Root } from '../store/store.js';
import type { Breakpoints } from './breakpoints.js';
import type { FollowGoal, Goal } from './goals.js';
import type { Launched } from './launch.js';
import { PausableClock } from './pausable-clock.js';
import {
  allThreads,
  depthOf,
  isVisible,
  pendingMoveOf,
  processOf,
  readyThread,
  type Thread,
} from './threads.js';

export interface Stop {
  readonly reason: 'entry' | 'step' | 'breakpoint' | 'pause' | 'exception';
  /** Absent if the run has no process at this moment. */
  readonly thread: Thread | undefined;
  readonly breakpointIds?: number[];
}

/** `busy`: there is more to do at once. `idle`: it waits for a timer, a service or input. `over`: it has its outcome. */
export type Progress = Stop | 'busy' | 'idle' | 'over';

const MOVES_BETWEEN_CLOCK_READS = 64;

/** A run under the debugger: the same engine and moves as `klaim run`, with a look before each one. */
export class Debuggee {
  readonly run: Run;
  readonly clock = new PausableClock();
  goal: Goal = { kind: 'end' };
  /** The moves that have had their chance to hit a breakpoint, each with the attempt at which it had. */
  private readonly checked = new WeakMap<Move, number>();

  constructor(
    { program, resources, options }: Launched,
    private readonly breakpoints: Breakpoints,
    private readonly print: (lines: string[]) => void,
  ) {
    this.run = new Run(program, resources, {
      ...options,
      clock: this.clock,
      onFailure: (root) => this.noteFailure(root),
    });
  }

  /** Runs towards the goal for one slice of time. */
  advance(): Progress {
    this.clock.start();
    const end = performance.now() + TIME_SLICE_MS;
    let progress: Progress = 'busy';
    for (
      let moves = 1;
      progress === 'busy' && (moves % MOVES_BETWEEN_CLOCK_READS !== 0 || performance.now() < end);
      moves++
    ) {
      progress = this.tryMove();
    }
    if (progress === 'busy') this.run.checkMemory();
    else if (progress !== 'idle') this.clock.stopAt();
    this.print(this.run.store.takeOutput());
    return progress;
  }

  /** Stops wherever the run is, with the process that would move next in view. */
  pause(): Stop {
    this.clock.stopAt();
    const threads = allThreads(this.run);
    const next = this.run.scheduler.nextMove;
    const [first] = threads.values();
    return { reason: 'pause', thread: (next && threads.get(processOf(next).identity.id)) ?? first };
  }

  /** The process to show for a run that has ended badly. */
  culpritOf(outcome: Outcome): Thread | undefined {
    const process =
      'error' in outcome && outcome.error instanceof RunError ? outcome.error.process : undefined;
    if (process) return { state: 'failed', process };
    return [...allThreads(this.run).values()].find(
      (thread) => thread.state !== 'waiting' || !thread.waiter.idle,
    );
  }

  private tryMove(): Progress {
    const move = this.chooseMove();
    if (!move) return this.run.outcome ? 'over' : 'idle';
    const stop = isVisible(this.run, move) ? this.stopBefore(move) : undefined;
    if (stop) return stop;
    this.run.move(move);
    return 'busy';
  }

  private chooseMove(): Move | undefined {
    const { run, goal } = this;
    if (run.outcome) return undefined;
    const own = goal.kind === 'follow' && !goal.isWaiting ? this.follow(goal) : undefined;
    if (own || !run.prepare()) return own;
    const move = run.scheduler.nextMove as Move;
    if (goal.kind === 'follow' && goal.isWaiting) this.watchForWaking(goal, move);
    return move;
  }

  private follow(goal: FollowGoal): Move | undefined {
    const move = pendingMoveOf(this.run, goal.processId);
    if (move) return move;
    if (allThreads(this.run).has(goal.processId)) goal.isWaiting = true;
    else this.goal = { kind: 'any', reason: 'step' };
    return undefined;
  }

  private watchForWaking(goal: FollowGoal, move: Move): void {
    if (processOf(move).identity.id === goal.processId)
      goal.isWaiting = pendingMoveOf(this.run, goal.processId) === undefined;
  }

  private stopBefore(move: Move): Stop | undefined {
    const { goal } = this;
    const process = processOf(move);
    const isFollowed = goal.kind === 'follow' && process.identity.id === goal.processId;
    const attempt = move instanceof StormTuple ? 1 : this.run.roots.attemptAt(move);
    const isNew = this.checked.get(move) !== attempt;
    if (isFollowed && !goal.hasMoved) {
      goal.hasMoved = true;
      return undefined;
    }
    const breakpointIds = isNew ? this.breakpoints.hitBy(process) : [];
    const isReached = goal.kind === 'any' || (isFollowed && depthOf(process) <= goal.maxDepth);
    if (breakpointIds.length === 0 && !isReached) return undefined;
    this.checked.set(move, attempt);
    const reason =
      goal.kind === 'any' && goal.reason === 'entry'
        ? 'entry'
        : breakpointIds.length > 0
          ? 'breakpoint'
          : 'step';
    return { reason, thread: readyThread(move), breakpointIds };
  }

  /** The step that failed a tuple ends where the replay begins. */
  private noteFailure(root: Root): void {
    if (this.goal.kind === 'follow' && !this.goal.isWaiting && root.cause !== 'call')
      this.goal = { kind: 'any', reason: 'step' };
  }
}
