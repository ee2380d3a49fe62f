import { Handles } from '@vscode/debugadapter';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { UsageError } from '../model/errors.js';
import type { Process } from '../model/process.js';
import { frameName } from '../runtime/descriptions.js';
import { locationNames } from '../runtime/result.js';
import type { Run } from '../runtime/run.js';
import type { Stop } from './debuggee.js';
import { stormVariables } from './storm-scope.js';
import { allThreads, depthOf, type Thread } from './threads.js';
import { listing, VariableTree } from './variables.js';

/** One level of a thread's call stack; level 0 is the innermost. */
export interface StackFrame extends Pick<Process, 'at' | 'variables'> {
  readonly thread: Thread;
  readonly level: number;
}

export function innermostFrame(thread: Thread): StackFrame {
  return { thread, level: 0, at: thread.process.at, variables: thread.process.variables };
}

/** What the editor can look at while the run stands still. */
export class StopView {
  readonly variables: VariableTree;
  /** By process id. */
  readonly threads: ReadonlyMap<number, Thread>;
  private readonly frames = new Handles<StackFrame>();

  constructor(
    private readonly run: Run,
    readonly stop: Stop,
  ) {
    this.variables = new VariableTree(run.store);
    const threads = allThreads(run);
    this.threads = stop.thread ? threads.set(stop.thread.process.identity.id, stop.thread) : threads;
  }

  frame(id: number): StackFrame {
    const frame = this.frames.get(id) as StackFrame | undefined;
    if (!frame) throw new UsageError('The program has moved on from this frame.');
    return frame;
  }

  stackTrace(
    thread: Thread,
    source: DebugProtocol.Source,
    start: number,
    levels: number,
  ): DebugProtocol.StackTraceResponse['body'] {
    const frames = [innermostFrame(thread)];
    for (
      let caller = thread.process.stack;
      caller && frames.length < start + levels;
      caller = caller.caller
    ) {
      frames.push({ thread, level: frames.length, at: caller.call, variables: caller.variables });
    }
    const { program } = this.run;
    const stackFrames = frames.slice(start).map((frame) => {
      const { label, span, scope } = program.component(frame.at);
      const owner = frameName(program, frame);
      return {
        id: this.frames.create(frame),
        name: scope === 0 ? label : `${label} in ${owner}`,
        source,
        ...span,
      };
    });
    return { stackFrames, totalFrames: depthOf(thread.process) + 1 };
  }

  scopes(frame: StackFrame): DebugProtocol.Scope[] {
    const { variables: tree, run } = this;
    const hashmap = listing([...run.program.variablesOf(frame)], ([name, value]) =>
      tree.value(name, value, name),
    );
    const spaces = listing(locationNames(run.program, run.store), (name) => tree.space(name));
    const storm = listing(stormVariables(run, frame.thread), (variable) => variable);
    return [
      { name: 'Variables', presentationHint: 'locals', expensive: false, ...tree.scope(hashmap) },
      { name: 'Spaces', expensive: false, ...tree.scope(spaces) },
      { name: 'Storm', expensive: false, ...tree.scope(storm) },
    ];
  }
}
