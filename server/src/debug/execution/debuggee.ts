import { setEntry } from '../../collections/undo.js';
import { pendingMoveOf, processOf, type Move } from '../../embedded/moves.js';
import { Run, TIME_SLICE_MS } from '../../embedded/run.js';
import { SHORT_TURNS_FOR } from '../../embedded/scheduler.js';
import { startingAt } from '../../model/clock.js';
import type { Process } from '../../model/process.js';
import type { Access } from '../../semantics/effects.js';
import type { Root } from '../../store/store.js';
import { Recorder } from '../../timeline/recorder.js';
import { Breakpoints } from './breakpoints.js';
import { FastForward } from './fast-forward.js';
import { isStep, type FollowGoal, type Goal } from './goals.js';
import type { History, Moment } from './history.js';
import { accessText, failureText } from './incident-text.js';
import { InvariantWatch, type Breach } from './invariant-watch.js';
import { LatestChanges } from './latest-changes.js';
import type { Launched } from './launched.js';
import { ObservedProgram } from './observed-program.js';
import { OutsideWorld } from './outside-world.js';
import { PausableClock } from './pausable-clock.js';
import { RunOutput, type Console } from './run-output.js';
import { newCue, Script, type Cue } from './script.js';
import type { Stop } from './stop.js';
import { ThreadFinder } from './thread-finder.js';
import { allThreads, depthOf, isVisible, readyThread, type Thread } from './threads.js';

/** `busy`: there is more to do at once. `idle`: it waits for a timer, a service or input. `over`: it has its outcome. */
export type Progress = Stop | 'busy' | 'idle' | 'over';

const MOVES_BETWEEN_CLOCK_READS = 64;
const NO_HITS: readonly number[] = [];

/** A run under the debugger: the same engine and moves as `klaim run`, with a look before each one. */
export class Debuggee {
  readonly run: Run;
  readonly clock = new PausableClock();
  readonly changes = new LatestChanges();
  readonly breakpoints: Breakpoints;
  readonly recorder: Recorder;
  readonly script: Script;
  readonly fastForward: FastForward;
  readonly threads: ThreadFinder;
  readonly output: RunOutput;
  /** The latest failure of an invariant, which a step back may have undone since. */
  breach: Breach | undefined;
  goal: Goal = { kind: 'end' };
  /** What each process hit, once it has had its chance at the breakpoints. Each step makes a new object of a process. */
  private readonly checked = new WeakMap<Process, readonly number[]>();
  /** The process whose move is being made. */
  private mover: Process | undefined;
  private readonly invariants: InvariantWatch | undefined;
  private readonly world = new OutsideWorld();
  /** Something that the last move did, and that the user wants to stop after. */
  private incident: (Omit<Stop, 'thread'> & { process?: Process }) | undefined;

  constructor(
    { program, resources, options, files }: Launched,
    /** Absent when running without debugging. */
    breakpoints: Breakpoints | undefined,
    /** Absent then too, and with a database. */
    readonly history: History | undefined,
    console: Console,
  ) {
    this.output = new RunOutput(program, files, this.world, console);
    const services = history ? this.world.guard(resources.services) : resources.services;
    const listeners = {
      onFailure: (root: Root) => this.noteFailure(root),
      onAccess: (access: Access) => this.noteAccess(access),
    };
    // So that a tick has the same time again after a step back.
    const calendar = startingAt(Date.now(), this.clock);
    const observed = new ObservedProgram(program, (process) => this.noteEnd(process));
    this.run = new Run(
      observed,
      { ...resources, services },
      { clock: this.clock, calendar, ...options, ...listeners },
    );
    this.threads = new ThreadFinder(this.run);
    this.recorder = new Recorder(this.run);
    this.script = new Script(this.recorder.log);
    this.breakpoints = breakpoints ?? Breakpoints.none();
    if (breakpoints && program.topology.invariants.length > 0)
      this.invariants = new InvariantWatch(this.run, options.seed === undefined && !options.schedule);
    this.fastForward = new FastForward(
      this.run,
      this.breakpoints,
      history,
      this.invariants,
      (process) => this.breakpoints.hitBy(process, this.log).length > 0,
    );
  }

  /** Runs towards the goal for one slice of time. */
  runSlice(): Progress {
    const { run, history, recorder } = this;
    this.clock.start();
    // What cannot be gone back to is not recorded for nobody.
    const isUnseen =
      !history && this.goal.kind === 'end' && run.steps > SHORT_TURNS_FOR && !this.fastForward.isWatched;
    if (history) recorder.log.keptFrom = history.earliest?.steps ?? 0;
    return this.recording(() => {
      const progress = isUnseen ? run.effects.unobserved(() => this.moveForSlice()) : this.moveForSlice();
      this.recorder.relieveMemory();
      if (progress === 'busy') {
        this.history?.relieveMemory();
        this.run.checkMemory();
      } else if (progress !== 'idle') {
        this.clock.stopAt();
      }
      return progress;
    });
  }

  /** Whatever changes the run must do so in here, or a step back would not restore it. */
  recording<Result>(work: () => Result): Result {
    this.incident = undefined;
    return this.history ? this.history.log.record(work) : work();
  }

  /** Stops the run if one fails. The time that this takes is not the program's. */
  checkInvariants(): void {
    const { invariants, run, clock } = this;
    if (!invariants?.isDue || run.outcome) return;
    this.breach = clock.without(() => invariants.findBreach());
    if (!this.breach) return;
    this.incident = undefined;
    run.stopWith(this.breach.error);
  }

  /** Stops wherever the run is, with the process that would move next in view. */
  pause(): Stop {
    this.clock.stopAt();
    const next = this.run.nextMove;
    return { reason: 'pause', thread: this.threads.ofOrAny(next && processOf(next)) };
  }

  /** After the last step of a run that has ended well. */
  lastStop(): Stop {
    const process = (this.goal.kind === 'any' && this.goal.after) || this.threads.lastEnded;
    const thread: Thread | undefined = process ? { state: 'ended', process } : this.threads.ofOrAny();
    return { reason: 'step', thread, text: 'The run has ended.' };
  }

  /** The same stop, with its thread as the user's change to the run has left it. */
  afterChange(stop: Stop): Stop {
    const changed = this.threads.anew(stop);
    const [before, { thread }] = [stop.thread?.process, changed];
    // A changed process is a new move at the same place, and must not hit its breakpoint again.
    if (thread?.state === 'ready' && thread.process.at === before?.at)
      this.markChecked(thread.process, this.checked.get(before) ?? NO_HITS);
    return changed;
  }

  /** Goes back to just before that moment's move. Returns the thread that is about to make it. */
  rewindTo(moment: Moment): Thread {
    this.rewind(moment);
    this.markChecked(processOf(moment.move), moment.hits);
    // All of the cue but its move lies before the moment.
    this.recording(() => this.script.keep({ ...(this.script.ahead.at(-1) as Cue), isMade: false }));
    return readyThread(moment.move);
  }

  rewind(to: Pick<Moment, 'position' | 'time'>): void {
    this.history?.rewindTo(to);
    this.clock.stopAt(to.time);
    this.fastForward.reset();
    this.recording(() => this.invariants?.startOver());
  }

  /** Asks the scheduler whether there is a move. With `answers`, just those calls to services are settled. */
  prepare(cue: Cue, answers?: readonly number[]): boolean {
    const { run } = this;
    if (!this.history) return run.prepare();
    const { cues } = run.calls;
    const [round, settled] = [run.scheduler.now(), (cues.settled ??= [])];
    cues.forced = answers;
    const canMove = run.prepare();
    if (settled.length > 0) cue.answers = settled.splice(0);
    // If it only waited for a file, asking again another time would begin a round too early.
    cue.isPrepared = canMove || run.scheduler.now() !== round || Boolean(run.outcome ?? cue.answers);
    cues.forced = undefined;
    return canMove;
  }

  /** Gives the cue's process its one chance at the breakpoints. Returns those that it newly hits. */
  visit(cue: Cue, mayStop: boolean): number[] {
    const process = processOf(cue.move as Move);
    cue.isVisible = true;
    if (this.checked.has(process)) return [];
    const hits = this.breakpoints.hitBy(process, this.log, cue.rules);
    if (hits.length > 0 || mayStop) setEntry(this.checked, process, hits);
    return hits;
  }

  make(cue: Cue): void {
    const { run } = this;
    const { isVisible, failsTuple, choice } = cue;
    const move = cue.move as Move;
    const process = (this.mover = processOf(move));
    if (isVisible) this.history?.note(move, cue.time, run.steps, this.checked.get(process) ?? NO_HITS);
    cue.isMade = true;
    if (failsTuple || choice !== undefined) run.director?.leave();
    if (failsTuple) run.faults.add({ component: process.at, times: 1 });
    if (choice !== undefined) run.choices.force(choice);
    run.move(move);
    if (choice !== undefined) run.choices.force(undefined);
    this.mover = undefined;
    this.showOutput();
    if (isVisible) this.checkInvariants();
  }

  /** With a database, lines come out only once they are committed. */
  showOutput(): void {
    this.output.show(this.run.store.takeOutput());
  }

  private markChecked(process: Process, hits: readonly number[]): void {
    this.recording(() => setEntry(this.checked, process, hits));
  }

  private moveForSlice(): Progress {
    const end = performance.now() + TIME_SLICE_MS;
    let progress: Progress = 'busy';
    for (let looked = this.run.steps, moves = 1; progress === 'busy'; moves++) {
      const cue = newCue(this.history ? this.clock.tick() : 0, this.breakpoints.rules);
      progress = this.tryMove(cue);
      if (this.history) this.script.note(cue);
      if (moves + this.run.steps - looked < MOVES_BETWEEN_CLOCK_READS && !this.invariants) continue;
      if (performance.now() > end) break;
      [looked, moves] = [this.run.steps, 0];
    }
    this.clock.release();
    return progress;
  }

  private tryMove(cue: Cue): Progress {
    const move = this.chooseMove(cue);
    // Timers and services act between moves.
    if (this.run.steps > 0) this.checkInvariants();
    if (this.incident) return this.stopAfterIncident();
    if (!move || this.run.outcome) return this.run.outcome ? 'over' : 'idle';
    const process = processOf(move);
    if (this.goal.kind === 'end' && this.fastForward.isPossible && !this.checked.has(process))
      return this.takeStretch(cue);
    cue.move = move;
    const stop =
      isVisible(this.run, move) && this.stopBefore(move, this.visit(cue, this.goal.kind !== 'end'));
    if (stop) return stop;
    if (cue.isVisible && this.goal.kind === 'follow') {
      [cue.failsTuple, cue.choice] = [this.goal.failsTuple, this.goal.choice];
      this.goal.choice = undefined;
    }
    this.make(cue);
    return this.incident ? this.stopAfterIncident(process) : 'busy';
  }

  private takeStretch(cue: Cue): Progress {
    const overrun = this.fastForward.takeStretch(cue.time);
    this.showOutput();
    if (overrun) this.history?.rewindTo(overrun);
    else cue.endSteps = this.run.steps;
    // A stretch is not held against the script, and one that was overrun is no way forward.
    this.script.dropAhead();
    return 'busy';
  }

  private readonly log = (line: string): void => {
    this.showOutput();
    this.output.write('console', line);
  };

  private chooseMove(cue: Cue): Move | undefined {
    const { run, goal } = this;
    if (run.outcome) return undefined;
    const own =
      goal.kind === 'follow' && !goal.isWaiting && goal.movesAlone-- > 0 ? this.follow(goal) : undefined;
    if (own || !this.prepare(cue)) return own;
    const move = run.nextMove as Move;
    if (goal.kind === 'follow' && processOf(move).identity.id === goal.processId) goal.isWaiting = false;
    return move;
  }

  private follow(goal: FollowGoal): Move | undefined {
    const move = pendingMoveOf(this.run, goal.processId);
    if (move) return move;
    if (allThreads(this.run).has(goal.processId)) goal.isWaiting = true;
    else this.goal = { kind: 'any', reason: 'step' };
    return undefined;
  }

  private stopBefore(move: Move, breakpointIds: readonly number[]): Stop | undefined {
    const { goal } = this;
    const process = processOf(move);
    if (goal.kind === 'scheduled') {
      this.goal = { kind: 'any', reason: 'step' };
      return undefined;
    }
    const isFollowed = goal.kind === 'follow' && process.identity.id === goal.processId;
    if (isFollowed && !goal.hasMoved) {
      goal.hasMoved = true;
      return undefined;
    }
    const isReached = goal.kind === 'any' || (isFollowed && depthOf(process) <= goal.maxDepth);
    if (breakpointIds.length === 0 && !isReached) return undefined;
    const reason =
      goal.kind === 'any' && goal.reason === 'entry'
        ? 'entry'
        : breakpointIds.length > 0
          ? 'breakpoint'
          : 'step';
    return { reason, thread: readyThread(move), breakpointIds };
  }

  private stopAfterIncident(mover?: Process): Stop {
    const { process = mover, ...stop } = this.incident as NonNullable<Debuggee['incident']>;
    return { ...stop, thread: process ? this.threads.of(process) : this.threads.ofOrAny() };
  }

  private noteFailure(root: Root): void {
    setEntry(this.checked, root.process, undefined);
    const { goal } = this;
    const isWanted = this.breakpoints.exceptions.has('failed') || (goal.kind === 'follow' && goal.failsTuple);
    // A step that fails its tuple ends where the replay begins, too.
    const isStepped = goal.kind === 'follow' ? !goal.isWaiting : isStep(goal);
    if (!isWanted && !isStepped) return;
    const text = failureText(this.run, root, this.mover);
    this.incident = {
      reason: isWanted ? 'exception' : 'step',
      title: 'Failed tuple',
      text,
      process: root.process,
    };
  }

  private noteEnd(process: Process): void {
    this.threads.noteEnd(process);
    if (this.goal.kind === 'follow' && this.goal.processId === process.identity.id)
      this.goal = { kind: 'any', reason: 'step', after: process };
  }

  private noteAccess(access: Access): void {
    if (!this.fastForward.isActive) this.history?.noteAccess(access);
    if (access.kind !== 'read') {
      if (this.fastForward.isActive) this.fastForward.heedInvariants(access);
      else this.invariants?.note(access, this.mover);
      this.changes.note(access);
    }
    const breakpointIds = this.breakpoints.watching(access);
    if (breakpointIds.length === 0) return;
    if (this.fastForward.isActive) this.fastForward.stopAhead();
    this.incident ??= { reason: 'data breakpoint', breakpointIds, text: accessText(access) };
  }
}
