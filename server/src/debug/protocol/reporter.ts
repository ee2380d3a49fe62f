import { ContinuedEvent, Event, InvalidatedEvent, OutputEvent, ThreadEvent } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { PlaceInLoop } from '../../embedded/director.js';
import type { Run } from '../../embedded/run.js';
import type { OutputFiles } from '../../io/output/output-files.js';
import { counted } from '../../model/prose.js';
import { STATE_EVENT, type RunState } from '../../model/protocol.js';
import { LAST_TIMELINE_EVENT, type Timeline } from '../../model/timeline-protocol.js';
import { reportOf } from '../../report/result.js';
import { stateLines } from '../../report/state-text.js';
import type { Outcome } from '../../semantics/outcome.js';
import type { Debuggee } from '../execution/debuggee.js';
import { lapText, loopStartText } from '../execution/lap-text.js';
import type { Stop } from '../execution/stop.js';
import type { Thread } from '../execution/threads.js';
import { runStateOf } from '../views/run-state.js';

export interface Client {
  send(event: DebugProtocol.Event): void;
  /** Resolves when the editor has taken what was sent, so that a printing loop cannot bury it. */
  drained(): Promise<void>;
}

/** The events that a client gets only if it has asked for them. */
export interface OptionalEvents {
  readonly state: boolean;
  readonly invalidated: boolean;
}

const MOST_TUPLES_PRINTED = 100;
const STATE_INTERVAL_MS = 200;
/** Of a run's time, at most one part in this many goes to describing it. */
const STATE_COST_RATIO = 20;

/** Tells the editor what a run prints and how it stands, in few events. */
export class Reporter {
  hasPrinted = false;
  private lines: string[] = [];
  private category = 'stdout';
  private nextStateDue = 0;
  /** At the last stop. */
  private wasOffSchedule = false;

  constructor(
    private readonly client: Client,
    private readonly path: string,
    private readonly wanted: OptionalEvents,
  ) {}

  readonly write = (category: 'stdout' | 'stderr' | 'console', line: string): void => {
    if (category !== this.category) this.flush();
    this.hasPrinted ||= category === 'stdout';
    this.category = category;
    this.lines.push(line);
  };

  flush(): void {
    if (this.lines.length > 0) this.client.send(new OutputEvent(`${this.lines.join('\n')}\n`, this.category));
    this.lines = [];
  }

  /** An empty console would look as if nothing had run. */
  sumUp(run: Run, outcome: Outcome, { written }: OutputFiles): void {
    if (run.program.isSilent) {
      const { variables, spaces } = reportOf(run, outcome);
      for (const line of stateLines(variables, spaces, MOST_TUPLES_PRINTED)) this.write('stdout', line);
    }
    for (const [path, rows] of written) this.write('console', `${path} has ${counted(rows, 'row')}.`);
    if (!this.hasPrinted && written.length === 0)
      this.write('console', 'The run has ended, and printed nothing.');
  }

  tellOfSchedule({ director, outcome }: Run): void {
    const { wasLeft = false, placeInLoop: place } = director ?? {};
    if (wasLeft && !this.wasOffSchedule)
      this.write('console', 'The run has left the counterexample. Step Back returns to it.');
    this.wasOffSchedule = wasLeft;
    if (place?.lap === 1 && place.taken === 0 && !outcome) this.write('console', loopStartText(place));
    this.flush();
  }

  sendLastTimeline(timeline: () => Timeline): void {
    if (this.wanted.state)
      this.client.send(new Event(LAST_TIMELINE_EVENT, { ...timeline(), earliestStep: undefined }));
  }

  /** If VS Code finds by itself that its thread is gone, it turns to any other session that is paused. */
  sendExits(threadIds: readonly number[]): void {
    for (const id of threadIds) this.client.send(new ThreadEvent('exited', id));
  }

  sendStop(
    { reason, breakpointIds: hitBreakpointIds, text, title }: Stop,
    threadId: number,
    lap?: PlaceInLoop,
  ): void {
    const description = title ?? text ?? (lap && lapText(lap));
    this.client.send(
      new Event('stopped', {
        reason,
        threadId,
        allThreadsStopped: true,
        hitBreakpointIds,
        text,
        description,
      }),
    );
  }

  /** Has the editor look again. Only a stop that is announced anew replaces the reason that it shows. */
  sendChange(stop: Stop, threadId: number, isNewStop: boolean): void {
    if (this.wanted.invalidated && !isNewStop)
      return this.client.send(new InvalidatedEvent(['threads', 'stacks', 'variables']));
    this.client.send(new ContinuedEvent(threadId, true));
    this.sendStop(stop, threadId);
  }

  /** While running, a state is sent only when one is due. */
  sendState(debuggee: Debuggee, phase: RunState['phase'], thread?: Thread): void {
    const start = performance.now();
    if (!this.wanted.state || (phase === 'running' && start < this.nextStateDue)) return;
    const process = thread?.state === 'failed' ? (thread.brokenBy ?? thread.process) : thread?.process;
    const focus =
      thread?.state === 'ended' ? undefined : debuggee.run.program.components[process?.at ?? -1]?.index;
    const state: RunState = { phase, program: this.path, focus, ...runStateOf(debuggee) };
    this.client.send(new Event(STATE_EVENT, state));
    const end = performance.now();
    this.nextStateDue = end + Math.max(STATE_INTERVAL_MS, (end - start) * STATE_COST_RATIO);
  }
}
