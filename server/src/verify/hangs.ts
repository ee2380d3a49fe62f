import type { Hang } from '../model/schedule.js';
import { TEST_CLAIM } from '../model/topology.js';
import { isGraver, type Finding } from './finding.js';
import type { ProcessItem } from './items.js';
import { Loops, THE_STATES } from './loops.js';
import type { Move } from './moves.js';
import { firstOf, Regions } from './regions.js';
import type { StateGraph } from './state-graph.js';
import { phaseOf, stageOf } from './states.js';
import type { Transitions } from './transitions.js';
import { hasWayOut } from './ways-out.js';

type Fate = 'lives' | 'polls' | 'waits';

/**
 * Looks for deadlock and livelock in the regions that no schedule leaves and in which no run finishes.
 * Whatever can never happen again from some state on can never happen in such a region either.
 */
export class Hangs {
  finding: Finding | undefined;
  /** Some schedule comes to such a region. */
  canGoOnForEver = false;
  /** Some region, be it one that schedules leave, has a cycle. */
  hasLoop = false;
  private readonly regions: Regions;

  constructor(
    private readonly graph: StateGraph,
    private readonly transitions: Transitions,
  ) {
    const regions = (this.regions = new Regions(graph, graph.states.size));
    const { finishes } = graph;
    regions.splitAll((nodes) => {
      this.hasLoop ||= regions.hasEdge(nodes, true);
      if (regions.hasEdge(nodes, false) || (finishes.size > 0 && nodes.some((node) => finishes.has(node))))
        return;
      this.canGoOnForEver = true;
      this.judge(nodes);
    });
  }

  private judge(nodes: Int32Array): void {
    const { graph } = this;
    const state = firstOf(nodes);
    const fates = this.fatesIn(nodes, state);
    const withFate = (wanted: Fate): ProcessItem[] =>
      [...fates.keys()].filter((item) => fates.get(item) === wanted);
    const [waiters, culprits] = [withFate('waits'), withFate('polls')];
    const outOfReach = this.stillToCome(state);
    if (waiters.length + culprits.length === 0 && !outOfReach) return;

    const status = culprits.length === 0 && waiters.length > 0 ? 'deadlock' : 'livelock';
    const { finding } = this;
    if (
      !isGraver(status, finding?.status) &&
      (status !== finding?.status || state > (finding.state as number))
    )
      return;
    const loop =
      status === 'livelock'
        ? new Loops(graph, this.regions, THE_STATES, false).loopFrom(state, culprits)
        : undefined;
    this.finding = { status, state, waiters, hang: { culprits, outOfReach }, loop };
  }

  /** Of the processes in one state. Any state of the region would give the same. */
  private fatesIn(nodes: Int32Array, state: number): Map<ProcessItem, Fate> {
    const { graph } = this;
    const fates = new Map<ProcessItem, Fate>();
    const open = new Set(graph.processesIn(state));
    // Polling changes nothing for the others, so a process can stay where it is until its chance comes.
    const settlesAll = ({ mover, stride }: Move): boolean =>
      stride.getsOn && mover?.fresh.length === 0 && open.delete(mover) && open.size === 0;
    nodes.some((node) => graph.someMove(node, settlesAll));
    for (const process of open) fates.set(process, this.fateOf(state, process));
    return fates;
  }

  private fateOf(first: number, process: ProcessItem): Fate {
    const { graph } = this;
    const polls = new Set<Move>();
    const seen = new Map([[process, new Set([first])]]);
    const queue: [number, ProcessItem][] = [[first, process]];
    let getsOn = false;
    for (const [state, item] of queue) {
      graph.follow(state, item, (edge, after, isOwn) => {
        if (isOwn) polls.add(graph.moveAt(edge));
        if ((getsOn ||= isOwn && graph.moveAt(edge).stride.getsOn) || !after) return;
        const [states, target] = [seen.get(after) ?? new Set<number>(), graph.targets.at(edge)];
        seen.set(after, states);
        if (states.size < states.add(target).size) queue.push([target, after]);
      });
      if (getsOn || this.isIdle(state, item)) return 'lives';
    }
    if (polls.size === 0) return 'waits';
    return hasWayOut(graph.model.program, process.content, this.componentsRunBy(polls)) ? 'polls' : 'lives';
  }

  private isIdle(state: number, { id }: ProcessItem): boolean {
    this.transitions.matching.load(this.graph.states.at(state));
    const process = this.transitions.movesOf(id);
    return process.withoutMatch === 'idle' && !process.hasMatch;
  }

  private componentsRunBy(polls: Iterable<Move>): Set<number> {
    const components = new Set<number>();
    const recorder = {
      start: () => 0,
      step: (_: number, at: number) => void components.add(at),
      rest: () => undefined,
    };
    for (const { openings, id } of polls) this.transitions.moves.strider.stride(openings, id, recorder);
    return components;
  }

  /** The end of a test, or the next phase in which something of the program would start. */
  private stillToCome(state: number): Hang<never>['outOfReach'] {
    const { program, input } = this.graph.model;
    if (program.topology.test !== undefined)
      return this.graph.processesIn(state).some(({ content }) => content.claim?.statement === TEST_CLAIM)
        ? 'test'
        : undefined;
    const words = this.graph.states.at(state);
    const phase = phaseOf(words);
    if (input.hasRecords && (phase === 'main' || !this.transitions.stages.isUsedUp(stageOf(words))))
      return 'input';
    return phase !== 'end' && program.triggers('end').length > 0 ? 'end' : undefined;
  }
}
