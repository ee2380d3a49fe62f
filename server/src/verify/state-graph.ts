import { IntList } from './int-list.js';
import type { ProcessItem } from './items.js';
import type { Model } from './model.js';
import type { Move, Moves } from './moves.js';
import { renumberedProcess, type Numbering } from './numbering.js';
import type { Digraph } from './regions.js';
import { NO_STATE, StateSet } from './state-set.js';
import { FIRST_PROCESS, FIRST_TUPLE, processesOf } from './states.js';

/** The states that a search has met, and the edges of those that it has expanded, which are the first ones. */
export class StateGraph implements Digraph {
  readonly states = new StateSet();
  readonly firstEdges = new IntList();
  readonly targets = new IntList();
  readonly finishes = new Set<number>();
  readonly moveIds = new IntList();
  /** By edge, up to the last that renumbers fresh locations. */
  private readonly numberingIds = new IntList();
  private readonly numberings: (Numbering | undefined)[] = [undefined];
  private readonly numberingsByText = new Map<string, number>();

  constructor(
    readonly model: Model,
    private readonly moves: Moves,
  ) {
    this.firstEdges.push(0);
  }

  /** How many states have all their edges. It is also the number of the next to get them. */
  get expanded(): number {
    return this.firstEdges.length - 1;
  }

  /** Drops any edges of a state whose expansion was broken off. */
  beginState(): void {
    const length = this.firstEdges.at(this.expanded);
    this.targets.length = this.moveIds.length = length;
    this.numberingIds.length = Math.min(this.numberingIds.length, length);
  }

  addEdge(target: number, move: Move, numbering: Numbering | undefined): void {
    if (numbering) this.addNumbering(numbering);
    this.targets.push(target);
    this.moveIds.push(move.id);
  }

  endState(): void {
    this.firstEdges.push(this.targets.length);
  }

  moveAt(edge: number): Move {
    return this.moves.byId[this.moveIds.at(edge)] as Move;
  }

  processesIn(state: number): ProcessItem[] {
    return processesOf(this.model, this.states.at(state));
  }

  someMove(state: number, isWanted: (move: Move) => boolean): boolean {
    for (let edge = this.firstEdges.at(state); edge < this.firstEdges.at(state + 1); edge++)
      if (isWanted(this.moveAt(edge))) return true;
    return false;
  }

  /** A process as it is known in the edge's target. */
  across(edge: number, before: ProcessItem): ProcessItem {
    const process = this.moveAt(edge).stamped?.get(before) ?? before;
    if (process.fresh.length === 0) return process;
    return renumberedProcess(this.model, process, this.numberings[this.numberingIds.at(edge)]);
  }

  /** Each way on from a state as one process sees it: it moves itself, or another does, which may be its twin. */
  follow(
    state: number,
    process: ProcessItem,
    visit: (edge: number, after: ProcessItem | undefined, isOwn: boolean) => void,
  ): void {
    for (let edge = this.firstEdges.at(state); edge < this.firstEdges.at(state + 1); edge++) {
      const { mover, stride } = this.moveAt(edge);
      if (mover === process) visit(edge, stride.own && this.across(edge, stride.own), true);
      if (mover !== process || this.hasTwin(state, process)) visit(edge, this.across(edge, process), false);
    }
  }

  /** The edges by which the search first came to a state. */
  pathTo(target: number): number[] {
    const edges: number[] = [];
    for (let state = target, parent; (parent = this.states.parentOf(state)) !== NO_STATE; state = parent)
      edges.push(this.targets.items.indexOf(state, this.firstEdges.at(parent)));
    return edges.reverse();
  }

  private hasTwin(state: number, { id }: ProcessItem): boolean {
    const words = this.states.at(state);
    const next = words.indexOf(id, FIRST_PROCESS) + 1;
    return next < (words[FIRST_TUPLE] as number) && words[next] === id;
  }

  private addNumbering(numbering: Numbering): void {
    const text = [...numbering.keys()].join();
    if (!this.numberingsByText.has(text))
      this.numberingsByText.set(text, this.numberings.push(numbering) - 1);
    while (this.numberingIds.length < this.targets.length) this.numberingIds.push(0);
    this.numberingIds.push(this.numberingsByText.get(text) as number);
  }
}
