import { basename } from 'node:path';
import { Event, ExitedEvent, OutputEvent, TerminatedEvent } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { messageOf, UsageError } from '../model/errors.js';
import { exitStatusOf, reportOf } from '../runtime/result.js';
import type { Outcome, Run } from '../runtime/run.js';
import { stateLines } from '../runtime/state-text.js';
import type { Breakpoints } from './breakpoints.js';
import { Debuggee, type Stop } from './debuggee.js';
import { endingText } from './endings.js';
import { stepGoal, type Goal, type StepKind } from './goals.js';
import type { Launched } from './launch.js';
import { StopView } from './stop-view.js';
import { MAIN_THREAD_ID, ThreadIds } from './thread-ids.js';
import { allThreads, threadName, type Thread } from './threads.js';

/** The editor's list of threads is of no use beyond this many. */
const MOST_THREADS = 200;
const MOST_TUPLES_PRINTED = 100;

export interface Client {
  send(event: DebugProtocol.Event): void;
  /** Resolves when the editor has taken what was sent, so that a printing loop cannot bury it. */
  drained(): Promise<void>;
}

/** One launch: runs the debuggee in slices between requests, and tells the editor when it stops or ends. */
export class Controller {
  readonly debuggee: Debuggee;
  readonly threadIds = new ThreadIds();
  private stopped: StopView | undefined;
  /** Changes whenever the run is halted, which ends the loop that was driving it. */
  private leg = 0;
  private hasPrinted = false;

  constructor(
    private readonly launched: Launched,
    breakpoints: Breakpoints,
    private readonly stopsOnTrouble: boolean,
    private readonly client: Client,
  ) {
    this.debuggee = new Debuggee(launched, breakpoints, (lines) => this.print(lines));
  }

  get run(): Run {
    return this.debuggee.run;
  }

  get view(): StopView {
    if (!this.stopped) throw new UsageError('The program is running. Pause it first.');
    return this.stopped;
  }

  thread(threadId: number): Thread | undefined {
    return this.view.threads.get(this.threadIds.processId(threadId));
  }

  threads(): DebugProtocol.Thread[] {
    const all = [...(this.stopped?.threads ?? allThreads(this.run)).values()].sort(
      (a, b) => a.process.identity.id - b.process.identity.id,
    );
    const shown = all.filter(
      (thread, position) => position < MOST_THREADS || thread === this.stopped?.stop.thread,
    );
    const threads = shown.map((thread) => ({
      id: this.threadIds.of(thread.process),
      name: threadName(this.run.program, thread),
    }));
    return threads.length > 0 ? threads : [{ id: MAIN_THREAD_ID, name: 'no process is running' }];
  }

  step(threadId: number, kind: StepKind): void {
    this.resume(stepGoal(this.run.program, this.thread(threadId), kind));
  }

  resume(goal: Goal): void {
    this.stopped = undefined;
    this.debuggee.goal = goal;
    this.drive(this.halt(), this.run.outcome !== undefined).catch((error: unknown) => {
      this.client.send(new OutputEvent(`Internal error: ${messageOf(error)}\n`, 'stderr'));
      this.client.send(new TerminatedEvent());
    });
  }

  pause(): void {
    this.show(this.stopped?.stop ?? this.debuggee.pause());
  }

  dispose(): void {
    this.halt();
    this.run.input.close();
  }

  private halt(): number {
    this.run.wakeup.ring();
    return ++this.leg;
  }

  private async drive(leg: number, wasOver: boolean): Promise<void> {
    // The response to the request goes out before any event that it causes.
    await this.run.wakeup.sleep(0);
    while (leg === this.leg) {
      const progress = this.debuggee.advance();
      if (typeof progress === 'object') return this.show(progress);
      if (progress === 'over') return this.conclude(this.run.outcome as Outcome, wasOver);
      await this.client.drained();
      if (leg === this.leg) await (progress === 'busy' ? this.run.wakeup.sleep(0) : this.run.waitForWork());
    }
  }

  private show(stop: Stop, description?: string): void {
    this.halt();
    this.stopped = new StopView(this.run, stop);
    const body = {
      reason: stop.reason,
      threadId: this.threadIds.of(stop.thread?.process),
      allThreadsStopped: true,
      hitBreakpointIds: stop.breakpointIds,
      text: description,
    };
    this.client.send(new Event('stopped', body));
  }

  /** A bad ending is first a stop, so that it can be looked at. Going on from there ends the session. */
  private conclude(outcome: Outcome, hasBeenShown: boolean): void {
    const text = endingText(this.run, outcome, basename(this.launched.path));
    if (text !== undefined && !hasBeenShown) {
      this.client.send(new OutputEvent(`${text}\n`, 'stderr'));
      const thread = this.debuggee.culpritOf(outcome);
      if (this.stopsOnTrouble && thread) return this.show({ reason: 'exception', thread }, text);
    }
    if (outcome.status === 'done' && !this.hasPrinted) {
      const { variables, spaces } = reportOf(this.run, outcome);
      this.print([...stateLines(variables, spaces, MOST_TUPLES_PRINTED)]);
    }
    this.dispose();
    this.client.send(new ExitedEvent(exitStatusOf(outcome)));
    this.client.send(new TerminatedEvent());
  }

  private print(lines: readonly string[]): void {
    if (lines.length === 0) return;
    this.hasPrinted = true;
    this.client.send(new OutputEvent(`${lines.join('\n')}\n`, 'stdout'));
  }
}
