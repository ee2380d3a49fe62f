import type { ScheduleStep } from '../model/schedule.js';
import type { ProcessItem, TupleItem } from './items.js';
import type { State } from './model.js';
import { BEFORE_START, type Finding, type Search } from './search.js';
import { after, normalised, numberingOf, renumberedProcess, renumberedTuples } from './states.js';
import type { StepRecorder } from './stride.js';
import type { Transition } from './transitions.js';

interface Recorded {
  step: ScheduleStep;
  /** No other process could tell whether it was taken. */
  readonly isLocal: boolean;
}

/** Turns a finding into single steps of numbered processes, which is what the engine can follow. */
export function scheduleFor(search: Search, { kind, path }: Finding): ScheduleStep[] {
  const builder = new ScheduleBuilder(search);
  for (const transition of path) builder.take(transition);
  if (kind === 'deadlock') builder.parkAll();
  return withoutBystanders(builder.recorded);
}

/** Follows the search's states, and keeps beside them what those leave out: who is who, and the tuples' ages. */
class ScheduleBuilder implements StepRecorder {
  readonly recorded: Recorded[] = [];
  private state: State = BEFORE_START;
  private processes: { readonly number: number; readonly item: ProcessItem }[] = [];
  private oldestFirst: TupleItem[] = [];
  private started = 0;

  constructor(private readonly search: Search) {}

  start(): number {
    return this.started++;
  }

  step(process: number, component: number, starts: number, isLocal: boolean): void {
    this.recorded.push({ step: { process, component, starts: starts || undefined }, isLocal });
  }

  rest(number: number, item: ProcessItem): void {
    this.processes.push({ number, item });
  }

  take(transition: Transition): void {
    const { model, strider } = this.search;
    const { openings, mover, begins, tick, timesOut } = transition;
    if (begins) this.recorded.push({ step: { begins }, isLocal: false });
    if (tick !== undefined) this.recorded.push({ step: { tick }, isLocal: false });
    const moving = this.state.processes[mover ?? -1];
    const [{ number } = { number: undefined }] = moving
      ? this.processes.splice(
          this.processes.findIndex(({ item }) => item === moving),
          1,
        )
      : [];
    const pick = moving && this.pickFor(moving, transition);

    const first = this.recorded.length;
    const { tuples } = strider.stride(
      openings.map((opening) => ({ ...opening, number })),
      this,
    );
    const opening = moving && this.recorded[first];
    if (opening) opening.step = { ...opening.step, pick: pick || undefined, timesOut: timesOut || undefined };
    if (transition.stride.fails) return;

    const next = after(this.state, transition);
    const numbering = numberingOf(model, next);
    this.state = normalised(model, next, numbering);
    this.processes = this.processes.map((each) => ({
      ...each,
      item: renumberedProcess(model, each.item, numbering),
    }));
    this.oldestFirst = renumberedTuples(model, this.oldestFirst.concat(tuples), numbering);
  }

  /** In a deadlock each process has yet to take the step in which it finds nothing and waits. */
  parkAll(): void {
    for (const { number, item } of this.processes.toSorted((a, b) => a.number - b.number))
      this.step(number, item.content.at, 0, false);
  }

  private pickFor(moving: ProcessItem, { found, removes }: Transition): number | undefined {
    if (found === undefined) return undefined;
    const tuple = this.state.tuples[found];
    const twinsBefore = this.state.tuples.slice(0, found).filter((other) => other === tuple).length;
    const matches = this.search.transitions.matching(moving, this.oldestFirst);
    const position = matches.filter((match) => this.oldestFirst[match] === tuple)[twinsBefore] as number;
    if (removes) this.oldestFirst.splice(position, 1);
    return matches.indexOf(position);
  }
}

/** Drops the local steps that a process takes after the last of its steps that matters to anyone. */
function withoutBystanders(recorded: readonly Recorded[]): ScheduleStep[] {
  const needed = new Set<number>();
  let needsAll = false;
  const kept = recorded.toReversed().filter(({ step, isLocal }) => {
    // A phase begins only when all have come to rest.
    needsAll ||= 'begins' in step;
    if (!('process' in step)) return true;
    if (!isLocal) needed.add(step.process);
    return needsAll || needed.has(step.process);
  });
  return kept.reverse().map(({ step }) => step);
}
