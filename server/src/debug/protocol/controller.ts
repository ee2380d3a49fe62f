import { ContinuedEvent, ExitedEvent, TerminatedEvent } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Run } from '../../embedded/run.js';
import { messageOf, UsageError } from '../../model/errors.js';
import { EXIT } from '../../model/exit-status.js';
import type { Destination, Timeline } from '../../model/timeline-protocol.js';
import { isSpoutKind } from '../../model/topology.js';
import { exitStatusOf } from '../../report/result.js';
import type { Outcome } from '../../semantics/outcome.js';
import { alternativesOf, type Alternative } from '../execution/alternatives.js';
import type { Breakpoints } from '../execution/breakpoints.js';
import { Debuggee } from '../execution/debuggee.js';
import { badEnding } from '../execution/endings.js';
import { isStep, stepGoal, type Goal, type StepKind } from '../execution/goals.js';
import { History } from '../execution/history.js';
import type { Launched } from '../execution/launched.js';
import { Navigator, OFF_SCRIPT } from '../execution/navigator.js';
import { Retracer } from '../execution/retracer.js';
import { Reverse } from '../execution/reverse.js';
import { fileName } from '../execution/source-file.js';
import type { Stop } from '../execution/stop.js';
import { allThreads, type Thread } from '../execution/threads.js';
import { StopView } from '../views/stop-view.js';
import { ThreadList } from '../views/thread-list.js';
import { Reporter, type Client, type OptionalEvents } from './reporter.js';

/** One launch: runs the debuggee in slices between requests, and tells the editor when it stops or ends. */
export class Controller {
  private readonly debuggee: Debuggee;
  private readonly reverse: Reverse;
  readonly navigator: Navigator;
  private readonly reporter: Reporter;
  private readonly history = new History();
  private readonly threadList = new ThreadList();
  /** Undefined while the program runs. */
  stopped: StopView | undefined;
  /** Changes whenever the run is halted, which ends the loop that was driving it. */
  private leg = 0;
  private hasStopped = false;
  private committing: Promise<boolean> = Promise.resolve(false);
  private closing: Promise<void> | undefined;

  /** Without breakpoints it only runs. Then, and with a database, it keeps no history. */
  constructor(
    private readonly launched: Launched,
    breakpoints: Breakpoints | undefined,
    private readonly client: Client,
    wanted: OptionalEvents,
  ) {
    this.reporter = new Reporter(client, launched.path, wanted);
    this.debuggee = new Debuggee(
      launched,
      breakpoints,
      launched.resources.storage ? undefined : breakpoints && this.history,
      this.reporter.write,
    );
    const retracer = new Retracer(this.debuggee, this.history);
    this.reverse = new Reverse(this.debuggee, this.history, retracer);
    this.navigator = new Navigator(this.debuggee, this.history, retracer, this.reverse);
  }

  get run(): Run {
    return this.debuggee.run;
  }

  get view(): StopView {
    if (!this.stopped) throw new UsageError('The program is running. Pause it first.');
    return this.stopped;
  }

  thread(threadId: number): Thread | undefined {
    return this.view.threads.get(this.threadList.processId(threadId));
  }

  threads(): DebugProtocol.Thread[] {
    const { run, stopped } = this;
    return this.threadList.list(run.program, stopped?.threads ?? allThreads(run), stopped?.stop.thread);
  }

  resume(goal: Goal): void {
    this.stopped = undefined;
    this.goRound();
    this.debuggee.goal = goal;
    this.drive(this.halt(), isStep(goal)).catch((error: unknown) => {
      this.reporter.write(
        'stderr',
        `${error instanceof UsageError ? '' : 'Internal error: '}${messageOf(error)}`,
      );
      this.reporter.flush();
      this.closing ??= this.run.storage?.store.database.close();
      this.client.send(new ExitedEvent(EXIT.usage));
      this.client.send(new TerminatedEvent());
    });
  }

  /** In a counterexample, only a step of another thread than the stopped one can leave the schedule. */
  step(threadId: number, kind: StepKind, choice?: number): void {
    const [{ run }, thread] = [this, this.thread(threadId)];
    this.goRound();
    const scheduled = run.director?.step;
    const isNext = thread?.state === 'ready' && thread.move === run.nextMove;
    if (scheduled && 'process' in scheduled && isNext && (choice ?? scheduled.choice) === scheduled.choice)
      this.resume({ kind: 'scheduled' });
    else if (scheduled && choice === undefined && thread === this.view.stop.thread)
      this.resume({ kind: 'any', reason: 'step' });
    else this.resume(stepGoal(run.program, thread, kind, choice));
  }

  /** What the thread's `choose` can take now. */
  alternatives(thread: Thread | undefined): Alternative[] {
    const { run, debuggee } = this;
    const canMove = !run.outcome || run.director?.placeInLoop;
    return thread && canMove ? debuggee.recording(() => alternativesOf(run, thread)) : [];
  }

  choose(threadId: number, choice: number): void {
    if (!this.alternatives(this.thread(threadId)).some(({ position }) => position === choice))
      throw new UsageError("This process is not at a 'choose' that can take that now.");
    this.step(threadId, 'in', choice);
    this.client.send(new ContinuedEvent(threadId, true));
  }

  stepBack(threadId: number): void {
    this.requireHistory();
    this.show(this.reverse.stepBack(this.thread(threadId), this.view.stop));
  }

  continueBack(): void {
    this.requireHistory();
    this.show(this.reverse.continueBack(this.view.stop));
  }

  /** Whatever this has to make again, it leaves the run as it was, or else the editor hears of a new stop. */
  async timeline(): Promise<Timeline> {
    const { stopped, navigator, debuggee } = this;
    const { steps } = this.run;
    navigator.watch();
    if (stopped && (await navigator.catchUp())) stopped.refresh(debuggee.threads.anew(stopped.stop));
    if (stopped && this.run.steps !== steps) this.show({ ...debuggee.pause(), text: OFF_SCRIPT });
    return navigator.timeline(this.stopped?.stop);
  }

  async goTo(destination: Destination): Promise<void> {
    this.requireHistory();
    this.navigator.check(destination);
    await this.standStill();
    const { stopped, run } = this;
    const { outcome } = run;
    this.client.send(new ContinuedEvent(this.threadList.idOf(stopped?.stop.thread?.process), true));
    const stop =
      (await this.navigator.goTo(destination)) ??
      (run.outcome === outcome ? stopped?.stop : undefined) ??
      (await this.conclude(run.outcome as Outcome, false));
    if (stop) this.show(stop);
  }

  goToPut(variablesReference: number, name: string): Promise<void> {
    this.requireHistory();
    const tuple = this.view.variables.tupleIn(variablesReference, name);
    if (!tuple) throw new UsageError('Choose a tuple in Spaces.');
    return this.goTo(this.navigator.findPut(tuple.id));
  }

  async pause(): Promise<void> {
    await this.standStill();
    const stop = this.stopped?.stop ?? this.debuggee.pause();
    await this.commit(false, true);
    this.show(stop);
  }

  /** A step in which the thread's bolt fails its tuple. */
  failTuple(threadId: number): void {
    const thread = this.thread(threadId);
    if (
      thread?.state !== 'ready' ||
      isSpoutKind(this.run.program.component(thread.process.at).kind) ||
      this.run.outcome
    ) {
      throw new UsageError(
        'Only a tuple on its way to a bolt can be failed. Step this process until it stands at one.',
      );
    }
    this.resume(stepGoal(this.run.program, thread, 'fail'));
    this.client.send(new ContinuedEvent(threadId, true));
  }

  /** Does something for the user that may change the run, and has the editor look again if it did. */
  intervene<Result extends { changesRun: boolean }>(work: () => Result): Result {
    const { view, run, debuggee } = this;
    const { outcome } = run;
    const result = debuggee.recording(() => debuggee.script.during(work, () => this.history.log.position));
    if (!result.changesRun) return result;
    debuggee.recording(() => {
      run.director?.leave();
      debuggee.checkInvariants();
    });
    const isReopened = run.outcome !== outcome;
    const stop = isReopened ? this.stopAfterReopening() : debuggee.afterChange(view.stop);
    view.refresh(stop);
    this.reporter.tellOfSchedule(this.run);
    this.reporter.sendState(debuggee, 'stopped', stop.thread);
    this.reporter.sendChange(stop, this.threadList.idOf(stop.thread?.process), isReopened);
    return result;
  }

  async dispose(): Promise<void> {
    await this.standStill();
    await this.close();
  }

  /** Shows what a stored run has printed before and no one has seen, or all of it if the run is over. */
  async showEarlierLines(): Promise<void> {
    const { storage, wasOver } = this.run;
    this.reporter.hasPrinted = Boolean(storage?.earlier?.linesPrinted);
    for await (const lines of storage?.store.earlierLines(wasOver) ?? []) {
      this.debuggee.output.show(this.launched.files.without(lines));
      this.reporter.flush();
    }
  }

  /** A change has taken the run from its end, or to one: a process can move again, or an invariant fails. */
  private stopAfterReopening(): Stop {
    const { run, debuggee } = this;
    debuggee.recording(() => run.prepare());
    if (!run.outcome) return { ...debuggee.pause(), text: 'The run can go on.' };
    return badEnding(debuggee, run.outcome, fileName(this.launched.path)) ?? debuggee.lastStop();
  }

  /** The end of a lap is not the end of the run. */
  private goRound(): void {
    if (this.run.outcome) this.debuggee.recording(() => this.run.goRound());
  }

  private requireHistory(): void {
    if (!this.debuggee.history)
      throw new UsageError(
        this.run.storage
          ? 'What is committed to a database cannot be taken back. Launch without "db" to step back.'
          : 'A run without debugging cannot go back.',
      );
    if (this.closing) throw new UsageError('The run has ended.');
  }

  /** Waits for a commit that is under way. */
  private async standStill(): Promise<void> {
    this.halt();
    await this.committing.catch(() => undefined);
  }

  private close(): Promise<void> {
    return (this.closing ??= this.run.close());
  }

  /** Returns whether there is more to do at once. */
  private async commit(isBusy: boolean, isStopping: boolean): Promise<boolean> {
    const hasMore = await (this.committing = this.run.commitIfDue(isBusy, isStopping));
    this.debuggee.showOutput();
    this.reporter.flush();
    this.run.storage?.store.markShown();
    return hasMore;
  }

  private halt(): number {
    this.run.wakeup.ring();
    return ++this.leg;
  }

  private async drive(leg: number, isStepping: boolean): Promise<void> {
    // A stored run can be over before its first leg, and the user has yet to see how.
    const [from, wasOver] = [this.history.log.position, this.hasStopped && this.run.outcome !== undefined];
    // The response to the request goes out before any event that it causes.
    await this.run.wakeup.sleep(0);
    while (leg === this.leg) {
      const progress = this.debuggee.runSlice();
      const isBusy = await this.commit(progress === 'busy', progress !== 'busy' && progress !== 'idle');
      if (leg !== this.leg) return;
      const stop = progress === 'over' ? await this.conclude(this.run.outcome as Outcome, wasOver) : progress;
      if (stop === undefined) return;
      if (typeof stop === 'object') {
        if (isStepping) this.reverse.noteStep(from, stop);
        return this.show(stop);
      }
      this.reporter.flush();
      this.reporter.sendState(this.debuggee, 'running');
      await this.client.drained();
      if (leg === this.leg) await (isBusy ? this.run.wakeup.sleep(0) : this.run.waitForWork());
    }
  }

  private show(stop: Stop): void {
    this.halt();
    this.stopped = new StopView(this.run, stop);
    this.hasStopped = true;
    this.reporter.tellOfSchedule(this.run);
    this.reporter.sendState(this.debuggee, 'stopped', stop.thread);
    this.reporter.sendExits(this.threadList.takeExited(this.stopped.threads));
    this.reporter.sendStop(stop, this.threadList.idOf(stop.thread?.process), this.run.director?.placeInLoop);
  }

  /** A bad ending, or one that was stepped to, is first a stop. Going on from there ends the session. */
  private async conclude(outcome: Outcome, hasBeenShown: boolean): Promise<Stop | undefined> {
    const { reporter, run, debuggee } = this;
    const ending = hasBeenShown ? undefined : badEnding(debuggee, outcome, fileName(this.launched.path));
    const isLaterLap = (run.director?.placeInLoop?.lap ?? 1) > 1;
    if (ending && !isLaterLap) reporter.write('stderr', ending.text);
    if (ending?.thread && debuggee.breakpoints.exceptions.has(ending.filter)) return ending;
    const last = !hasBeenShown && !ending && isStep(debuggee.goal) ? debuggee.lastStop() : undefined;
    if (last?.thread) return last;
    if (outcome.status === 'done') reporter.sumUp(run, outcome, this.launched.files);
    reporter.flush();
    await (this.closing ??= this.navigator.catchUp().then(() => run.close()));
    reporter.sendLastTimeline(() => this.navigator.timeline());
    reporter.sendState(debuggee, 'ended');
    this.client.send(new ExitedEvent(exitStatusOf(outcome)));
    this.client.send(new TerminatedEvent());
    return undefined;
  }
}
