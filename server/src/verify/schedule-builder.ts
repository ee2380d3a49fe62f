import type { Loop, ScheduleStep } from '../model/schedule.js';
import { isMatchAt } from '../store/pattern.js';
import type { Finding, LoopEdge } from './finding.js';
import type { Breach } from './invariant-check.js';
import type { ProcessItem, TupleItem } from './items.js';
import type { Move } from './moves.js';
import { renumberedProcess, renumberedTuples } from './numbering.js';
import type { Search } from './search.js';
import { BEFORE_START, FIRST_TUPLE, Successor, type State } from './states.js';
import type { StepRecorder } from './stride.js';

interface Recorded {
  step: ScheduleStep;
  /** No other process could tell whether it was taken. */
  readonly isLocal: boolean;
}

/** Where a lap begins. */
interface Mark extends Omit<Loop, 'roles'> {
  readonly cast: readonly number[];
}

interface Numbered {
  readonly number: number;
  readonly item: ProcessItem;
}

/** Turns a finding into single steps of numbered processes, which is what the engine can follow. */
export function scheduleFor(search: Search, finding: Finding): ScheduleStep[] {
  const { status, state, failure, breach, waiters = [], hang, loop: edges } = finding;
  const builder = new ScheduleBuilder(search);
  if (state !== undefined) {
    builder.take(search.transitions.start, 0);
    for (const edge of search.graph.pathTo(state)) builder.cross({ edge });
  }
  if (failure) builder.take(failure, undefined);
  builder.park(waiters);
  if (status === 'starvation') builder.singleOut(hang?.culprits[0]);
  const loop = edges && builder.goRound(edges);

  const steps = loop ? builder.recorded.map(({ step }) => step) : withoutBystanders(builder.recorded);
  if (breach) steps.push(builder.stepFor(breach));
  if (hang && status !== 'failed')
    steps.push({ hangs: { ...hang, status, culprits: builder.numbersOf(hang.culprits) }, loop });
  return steps;
}

/** Follows the search's states, and keeps beside them what those leave out: who is who, and the tuples' ages. */
class ScheduleBuilder implements StepRecorder {
  readonly recorded: Recorded[] = [];
  private state: State = BEFORE_START;
  private readonly successor: Successor;
  /** Those that have rested longest come first, and move before their twins. */
  private processes: Numbered[] = [];
  private oldestFirst: TupleItem[] = [];
  private started = 0;
  /** How far the data's clock is ahead of the one in the states. */
  private setBack = 0;
  /** The process that starves, which moves only where the loop says so. */
  private victim: number | undefined;
  /** Whether the age of the tuples has decided which one a step got. */
  private hasAgeMattered = false;

  constructor(private readonly search: Search) {
    this.successor = new Successor(search.model);
  }

  start(): number {
    return this.started++;
  }

  step(process: number, component: number, starts: number, isLocal: boolean): void {
    this.recorded.push({ step: { process, component, starts: starts || undefined }, isLocal });
  }

  rest(number: number, item: ProcessItem): void {
    this.processes.push({ number, item });
  }

  cross({ edge, isVictims }: LoopEdge): void {
    const { graph } = this.search;
    this.take(graph.moveAt(edge), graph.targets.at(edge), isVictims);
  }

  /** A move that fails has no target. */
  take(move: Move, target: number | undefined, isVictims = false): void {
    const { model, transitions, graph } = this.search;
    const { openings, mover, step, stamped, setBack = 0, timesOut, choice } = move;
    if (step)
      this.recorded.push({
        step: 'clock' in step ? { ...step, clock: this.setBack + step.clock } : step,
        isLocal: false,
      });
    this.setBack += setBack;
    if (stamped)
      this.processes = this.processes.map((each) => ({ ...each, item: stamped.get(each.item) ?? each.item }));
    const moving = this.processes.find(
      ({ item, number }) => item === mover && (number === this.victim) === isVictims,
    );
    this.processes = this.processes.filter((each) => each !== moving);
    const pick = this.takeTuple(move, this.positionFound(move, target));

    const first = this.recorded.length;
    const { tuples } = transitions.moves.strider.stride(
      openings.map((opening) => ({ ...opening, number: moving?.number })),
      move.id,
      this,
    );
    const opening = moving && this.recorded[first];
    if (opening)
      opening.step = { ...opening.step, pick: pick || undefined, choice, timesOut: timesOut || undefined };
    if (target === undefined) return;

    const { numbering } = this.successor;
    this.state = graph.states.at(target);
    this.processes = this.processes.map((each) => ({
      ...each,
      item: renumberedProcess(model, each.item, numbering),
    }));
    this.oldestFirst = renumberedTuples(model, this.oldestFirst.concat(tuples), numbering);
  }

  /** Each has yet to take the step in which it finds nothing and waits. */
  park(waiters: readonly ProcessItem[]): void {
    const wanted = new Set(waiters);
    for (const { number, item } of this.processes.toSorted((a, b) => a.number - b.number))
      if (wanted.has(item) && item.content.awaits === undefined) this.step(number, item.content.at, 0, false);
  }

  singleOut(victim: ProcessItem | undefined): void {
    this.victim = this.processes.find(({ item }) => item === victim)?.number;
  }

  numbersOf(items: readonly ProcessItem[]): number[] {
    if (this.victim !== undefined) return [this.victim];
    const numbers = this.processes.filter(({ item }) => items.includes(item)).map(({ number }) => number);
    return numbers.sort((a, b) => a - b);
  }

  /** A pick goes by age, so where that matters it goes round until the ages repeat too. */
  goRound(edges: readonly LoopEdge[]): Loop {
    const marks = new Map<string, Mark>();
    const ages = (): string => this.oldestFirst.map(({ id }) => id).join();
    for (;;) {
      const mark = { from: this.recorded.length, started: this.started, cast: this.cast() };
      marks.set(ages(), mark);
      this.hasAgeMattered = false;
      this.takeTurns(edges, mark);
      const beginning = this.hasAgeMattered ? marks.get(ages()) : mark;
      if (!beginning) continue;
      const [{ from, started, cast }, successors] = [beginning, this.cast()];
      return { from, started, roles: cast.map((number, role) => [number, successors[role] as number]) };
    }
  }

  /** Twins move in turn, so it goes round while one that has not moved is coming forward in their queue. */
  private takeTurns(edges: readonly LoopEdge[], { from, cast }: Mark): void {
    for (let lap = 0, before = cast; lap === 0 || lap < cast.length; lap++) {
      for (const edge of edges) this.cross(edge);
      const movers = new Set(this.recorded.slice(from).map(({ step }) => 'process' in step && step.process));
      const after = this.cast();
      if (
        !before.some(
          (number, role) => cast.includes(number) && !movers.has(number) && after.indexOf(number) < role,
        )
      )
        return;
      before = after;
    }
  }

  stepFor({ invariant, moves }: Breach): ScheduleStep {
    const picks = moves.flatMap(({ found }) =>
      found ? this.matchesOf(found).findIndex((at) => this.oldestFirst[at] === found.tuple) : [],
    );
    return { invariant, picks };
  }

  /** The processes' numbers, in an order that is the same whenever the state is. */
  private cast(): number[] {
    const rank = ({ item, number }: Numbered): number => (number === this.victim ? -1 : item.id);
    return this.processes.toSorted((a, b) => rank(a) - rank(b)).map(({ number }) => number);
  }

  /** Among equal tuples whose order matters, the one that leads to the target. It leaves the successor computed. */
  private positionFound(move: Move, target: number | undefined): number {
    const { state, successor } = this;
    const after = (position: number): number =>
      move.found ? state.indexOf(move.found.tuple.id, position) : -1;
    for (let position = after(state[FIRST_TUPLE] as number); ; position = after(position + 1)) {
      if (target === undefined) return position;
      successor.compute(state, move, position);
      if (position < 0 || this.search.graph.states.is(target, successor.words)) return position;
    }
  }

  /** Returns which of the matches it is, counted from the oldest. */
  private takeTuple({ found, removes }: Move, position: number): number | undefined {
    if (!found) return undefined;
    const { oldestFirst, state } = this;
    const twinsBefore = state
      .subarray(state[FIRST_TUPLE], position)
      .filter((id) => id === found.tuple.id).length;
    const matches = this.matchesOf(found);
    const twins = matches.filter((match) => oldestFirst[match] === found.tuple);
    this.hasAgeMattered ||= twins.length < matches.length;
    const taken = twins[twinsBefore] as number;
    if (removes) oldestFirst.splice(taken, 1);
    return matches.indexOf(taken);
  }

  /** Their positions by age. */
  private matchesOf({ pattern }: NonNullable<Move['found']>): number[] {
    return this.oldestFirst.flatMap(({ content: { location, fields } }, position) =>
      isMatchAt(pattern, location, fields) ? position : [],
    );
  }
}

/** Drops the local steps that a process takes after the last of its steps that matters to anyone. */
function withoutBystanders(recorded: readonly Recorded[]): ScheduleStep[] {
  const needed = new Set<number>();
  let needsAll = false;
  const kept = recorded.toReversed().filter(({ step, isLocal }) => {
    // A phase begins, and the input goes on, only when all have come to rest.
    needsAll ||= !('process' in step || 'tick' in step);
    if (!('process' in step)) return true;
    if (!isLocal) needed.add(step.process);
    return needsAll || needed.has(step.process);
  });
  return kept.reverse().map(({ step }) => step);
}
