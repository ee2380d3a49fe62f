import { isStep, processOf, type Move } from '../embedded/moves.js';
import { Run } from '../embedded/run.js';
import type { RunResources } from '../io/set-up.js';
import type { Process } from '../model/process.js';
import { lineText, sourceLine, type TraceStep } from '../model/protocol.js';
import type { Schedule, ScheduleStep } from '../model/schedule.js';
import { preview, previewTuple } from '../model/value-text.js';
import { clockText, frameName, processName, waitingText } from '../report/descriptions.js';
import type { Access } from '../semantics/effects.js';
import { unfinishedBusiness } from '../semantics/idleness.js';
import type { Program } from '../semantics/program.js';
import type { RequestOf } from '../semantics/step.js';
import { Recorder } from '../timeline/recorder.js';

const VERBS = { put: 'puts', taken: 'takes', read: 'reads', written: 'writes' };

export type Mover = Pick<TraceStep, 'process' | 'processNumber'>;

export interface Narration {
  readonly trace: readonly TraceStep[];
  readonly loopFrom: number | undefined;
  readonly starved: Mover | undefined;
  /** The run that has followed the schedule to its end. */
  readonly replay: Run;
  readonly recorder: Recorder;
}

/** Replays a schedule on the embedded engine, which is also the proof that it is one. */
export async function narrate(
  program: Program,
  resources: RunResources,
  schedule: Schedule,
): Promise<Narration> {
  const trace: TraceStep[] = [];
  const numbers = new Map<number, number>();
  let loopFrom: number | undefined;
  let shownTime: number | undefined;
  const moverOf = (process: Process): Mover => {
    const { id } = process.identity;
    if (!numbers.has(id)) numbers.set(id, numbers.size);
    return { process: processName(program, process), processNumber: numbers.get(id) as number };
  };
  const addEffect = (effect: string | undefined): void => {
    const last = effect === undefined ? undefined : trace.pop();
    if (last) trace.push({ ...last, effect: last.effect ? `${last.effect}, ${effect}` : effect });
  };
  const onAccess = ({ kind, tuple, location }: Access): void =>
    addEffect(`${VERBS[kind]} ${tuple ? previewTuple(tuple, 60) : 'all matches'} at ${location.name}`);
  const run = new Run(program, resources, { schedule, onAccess });
  const recorder = new Recorder(run);

  while (!run.outcome) {
    if (!run.prepare()) {
      if (!run.outcome) await run.waitForWork();
      continue;
    }
    const move = run.nextMove as Move;
    const process = processOf(move);
    const component = program.component(process.at);
    if (!isStep(run, move) || component.kind === 'STARTspout') {
      run.move(move);
      continue;
    }
    const choice = choiceOf(run.director?.step);
    if (run.director?.isInLoop) loopFrom ??= trace.length;
    const { span, text } = program.statementAt(process.at, choice);
    trace.push({
      ...sourceLine(span),
      column: span.column,
      statement: text,
      ...moverOf(process),
      caller: callerOf(program, process),
      component: component.label,
    });
    run.move(move);
    if (!trace.at(-1)?.effect && !run.outcome) addEffect(effectWithoutTuple(run, process, choice));
    const clock = run.triggers.eventTime?.clock;
    if (clock?.isStarted && clock.time !== shownTime)
      addEffect(`the clock is at ${clockText((shownTime = clock.time))}`);
  }
  const [victim] = run.outcome.status === 'starvation' ? run.outcome.culprits : [];
  return { trace, loopFrom, starved: victim && moverOf(victim), replay: run, recorder };
}

function choiceOf(step: ScheduleStep | undefined): number | undefined {
  return step && 'process' in step ? step.choice : undefined;
}

function callerOf(program: Program, process: Process): string | undefined {
  if (!process.stack) return undefined;
  return `${frameName(program, process)}, called on ${lineText(program.component(process.stack.call).span)}`;
}

function effectWithoutTuple({ program, store }: Run, process: Process, choice = 0): string | undefined {
  const { operation } = program.component(process.at);
  if (operation.kind === 'pick')
    return `chooses ${preview((program.request(process) as RequestOf<'pick'>).items.at(choice), 60)}`;
  if (operation.kind !== 'match' && operation.kind !== 'choose' && operation.kind !== 'sleep')
    return undefined;
  const waiter = store
    .waiters()
    .findLast((candidate) => candidate.process.identity.id === process.identity.id);
  if (waiter) {
    const isIdle = waiter.idle && !unfinishedBusiness(program, process);
    return `${isIdle ? 'is idle at' : 'waits for'} ${waitingText(program, waiter)}`;
  }
  if (operation.kind === 'match') return `finds nothing${operation.probe?.within ? ' in time' : ''}`;
  return operation.kind === 'sleep' || operation.blocks[choice]?.opening
    ? 'wakes up'
    : `chooses block ${choice + 1}`;
}
