import type { Run } from '../../embedded/run.js';
import { turnOf } from '../../embedded/storm-tuples.js';
import { StormTuple } from '../../engine/tuple.js';
import { UsageError } from '../../model/errors.js';
import type { Frame, Hashmap, Process } from '../../model/process.js';
import { previewTuple } from '../../model/value-text.js';
import { List, type Location, type Tuple, type Value } from '../../model/values.js';
import { evaluator } from '../../semantics/code/evaluator.js';
import type { ExpressionCode } from '../../semantics/code/expression-code.js';
import { checkUseOfOutputs } from '../../semantics/code/outputs.js';
import type { Code } from '../../semantics/code/source.js';
import { ScopedFragment } from '../execution/fragments.js';
import type { Thread } from '../execution/threads.js';
import type { StackFrame } from './stop-view.js';

export type Evaluation =
  | { readonly value: Value; readonly changesRun: boolean }
  | { readonly report: string; readonly changesRun: true };

/** Evaluates what the user typed, in a frame. Only with `mayChange` can it assign or put a tuple. */
export function evaluateIn(run: Run, frame: StackFrame, text: string, mayChange: boolean): Evaluation {
  const fragment = new ScopedFragment(text, run.program, frame.at);
  const { action, environment } = fragment;
  const process = { ...frame.thread.process, at: frame.at, variables: frame.variables };
  const { self } = process.identity;
  fragment.requireBound(process);
  if (!mayChange && (action.kind === 'out' || action.variable !== undefined)) {
    throw new UsageError('Only the debug console can assign or put a tuple.');
  }

  const evaluate = <Result>(write: (code: ExpressionCode) => Code): Result =>
    evaluator<Result>(environment, write)(frame.variables, self);
  if (action.kind === 'out') {
    const location = evaluate<Location>((code) => code.place(action.place));
    const fields = evaluate<Tuple>((code) => code.values(action.fields));
    const request = { kind: 'out', location, fields } as const;
    checkUseOfOutputs(run.program.outputs, request);
    if (run.effects.out(request, false) === undefined)
      throw new UsageError('Only the program can call a service module.');
    run.reconsiderEnd();
    return { report: `put ${previewTuple(fields)} at ${location.name}`, changesRun: true };
  }
  const value =
    action.kind === 'set'
      ? evaluate<Value>((code) => code.value(action.value))
      : List.ofTuples(run.store.findAll(evaluate((code) => code.pattern(action.template, action.place))));
  if (action.variable !== undefined) assign(run, frame, action.variable, value);
  return { value, changesRun: action.variable !== undefined };
}

function assign(run: Run, { thread, level, at, variables }: StackFrame, name: string, value: Value): void {
  const layout = run.program.layoutAt(at);
  if (!layout.variables.includes(name))
    throw new UsageError(`There is no variable '${name}' in this process.`);
  replaceProcess(run, thread, withVariablesAt(thread.process, level, layout.writer(name)(variables, value)));
  run.reconsiderEnd();
}

function withVariablesAt(process: Process, level: number, variables: Hashmap): Process {
  if (level === 0) return { ...process, variables };
  const frames: Frame[] = [];
  for (let frame = process.stack; frame && frames.length < level; frame = frame.caller) frames.push(frame);
  const changed = { ...(frames.pop() as Frame), variables };
  return { ...process, stack: frames.reduceRight((caller, frame) => ({ ...frame, caller }), changed) };
}

/** The changed process goes on in a root of its own, from the component that it is at. */
function replaceProcess(
  { store, effects, stepper, scheduler, roots }: Run,
  thread: Thread,
  changed: Process,
): void {
  const inReplay = new UsageError(
    'This step is being replayed, and its results are already on record. Step past it first.',
  );
  if (thread.state === 'waiting') {
    store.unpark(thread.waiter);
    effects.continueInRoot('wake', changed);
  } else if (thread.state !== 'ready') {
    throw new UsageError(
      thread.state === 'calling'
        ? 'This process waits for a service.'
        : 'This process is over. Step back first.',
    );
  } else if (thread.move instanceof StormTuple) {
    if (!stepper.divert(turnOf(thread.move), changed)) throw inReplay;
    scheduler.withdraw(thread.move);
  } else {
    if (roots.attemptAt(thread.move) > 1) throw inReplay;
    scheduler.withdraw(thread.move);
    effects.continueInRoot(thread.move.cause, changed);
  }
}
