import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Run } from '../../embedded/run.js';
import { UsageError } from '../../model/errors.js';
import type { Process } from '../../model/process.js';
import { Location } from '../../model/values.js';
import { frameName } from '../../report/descriptions.js';
import { locationNames } from '../../report/result.js';
import type { Stop } from '../execution/stop.js';
import { allThreads, depthOf, type Thread } from '../execution/threads.js';
import { clockVariables } from './clock-scope.js';
import { References } from './references.js';
import { stormVariables } from './storm-scope.js';
import { listing, VariableTree, type Container } from './variables.js';

/** One level of a thread's call stack; level 0 is the innermost. */
export interface StackFrame extends Pick<Process, 'at' | 'variables'> {
  readonly thread: Thread;
  readonly level: number;
}

/** What the editor can look at while the run stands still. Its ids stay good when the user changes something. */
export class StopView {
  readonly variables: VariableTree;
  /** By process id. */
  threads: ReadonlyMap<number, Thread>;
  private readonly frames = new References<{ readonly thread: Thread; readonly level: number }>();
  /** The frame of each `Variables` scope, by its reference. */
  private readonly hashmapScopes = new Map<number, number>();

  constructor(
    private readonly run: Run,
    public stop: Stop,
  ) {
    this.variables = new VariableTree(run.store, run.program);
    this.threads = threadsAt(run, stop);
  }

  /** After the user has changed the run. */
  refresh(stop: Stop): void {
    this.stop = stop;
    this.threads = threadsAt(this.run, stop);
    this.variables.refresh();
  }

  /** Without an id, the innermost frame of the stopped thread. */
  frame(id: number | undefined): StackFrame {
    const { thread, level = 0 } =
      id === undefined ? { thread: this.stop.thread, level: 0 } : (this.frames.get(id) ?? {});
    const frame = thread && framesOf(this.present(thread), level + 1)[level];
    if (!frame) throw new UsageError('There is no such frame now.');
    return frame;
  }

  knowsFrame(id: number): boolean {
    return this.frames.get(id) !== undefined;
  }

  /** The frame whose hashmap a reference shows, if it shows one. */
  frameShownBy(reference: number): StackFrame | undefined {
    const id = this.hashmapScopes.get(reference);
    return id === undefined ? undefined : this.frame(id);
  }

  /** The location that a row of the Variables view stands for, or that has this name. */
  locationNamed(name: string, reference: number | undefined): string | undefined {
    const frame = reference === undefined ? undefined : this.frameShownBy(reference);
    const value = frame && this.run.program.variablesOf(frame).get(name);
    if (value !== undefined) return value instanceof Location ? value.name : undefined;
    return name === 'self' || locationNames(this.run.program, this.run.store).includes(name)
      ? name
      : undefined;
  }

  stackTrace(
    thread: Thread,
    sourceOf: (file: string | undefined) => DebugProtocol.Source,
    start: number,
    levels: number,
  ): DebugProtocol.StackTraceResponse['body'] {
    const { program } = this.run;
    const stackFrames = framesOf(thread, start + levels)
      .slice(start)
      .map((frame, position) => {
        const { label, span, scope } = program.component(frame.at);
        const place = scope === 0 ? label : `${label} in ${frameName(program, frame)}`;
        const name = frame.thread !== thread && frame.level === 0 ? `broken by ${place}` : place;
        const id = this.frames.create({ thread, level: start + position });
        // With an end as well, VS Code would select the statement, and a stray key would replace it.
        return { id, name, source: sourceOf(span.file), line: span.line, column: span.column };
      });
    const cause = causeOf(thread);
    return {
      stackFrames,
      totalFrames: depthOf(thread.process) + 1 + (cause ? depthOf(cause.process) + 1 : 0),
    };
  }

  scopes(frameId: number): DebugProtocol.Scope[] {
    const { variables: tree, run } = this;
    const hashmap = (): Container =>
      listing([...run.program.variablesOf(this.frame(frameId))], ([name, value]) =>
        tree.value(name, value, name),
      );
    const spaces = (): Container =>
      listing(locationNames(run.program, run.store), (name) => tree.space(name));
    const storm = (): Container =>
      listing(stormVariables(run, this.frame(frameId).thread), (variable) => variable);
    const { eventTime } = run.triggers;
    const clock =
      eventTime && ((): Container => listing(clockVariables(run, eventTime, tree), (variable) => variable));
    const variables = tree.scope(hashmap);
    this.hashmapScopes.set(variables.variablesReference, frameId);
    return [
      { name: 'Variables', presentationHint: 'locals', expensive: false, ...variables },
      { name: 'Spaces', expensive: false, ...tree.scope(spaces) },
      ...(clock ? [{ name: 'Clock', expensive: false, ...tree.scope(clock) }] : []),
      { name: 'Storm', expensive: false, ...tree.scope(storm) },
    ];
  }

  private present(thread: Thread): Thread {
    return this.threads.get(thread.process.identity.id) ?? { state: 'ended', process: thread.process };
  }
}

/** The stopped thread is among them even if it is over. */
function threadsAt(run: Run, { thread }: Stop): Map<number, Thread> {
  const threads = allThreads(run);
  return thread ? threads.set(thread.process.identity.id, thread) : threads;
}

function causeOf(thread: Thread): Thread | undefined {
  return thread.state === 'failed' && thread.brokenBy
    ? { state: 'ended', process: thread.brokenBy }
    : undefined;
}

/** Below a failed invariant come the frames of the step that broke it. */
function framesOf(thread: Thread, most: number): StackFrame[] {
  const { at, variables, stack } = thread.process;
  const frames = [{ thread, level: 0, at, variables }];
  for (let caller = stack; caller && frames.length < most; caller = caller.caller) {
    frames.push({ thread, level: frames.length, at: caller.call, variables: caller.variables });
  }
  const cause = causeOf(thread);
  return cause ? [...frames, ...framesOf(cause, most)].slice(0, most) : frames;
}
