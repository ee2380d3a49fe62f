import type { Process } from '../model/process.js';
import { SingleSteps } from '../semantics/code/machine.js';
import { LiveVariables } from '../semantics/live-variables.js';
import type { Program } from '../semantics/program.js';
import { Reach } from '../semantics/reach.js';
import { FreshLocations } from './fresh-locations.js';
import type { InputPlan } from './input-plan.js';
import {
  processItems,
  tupleItems,
  type Marks,
  type PlacedTuple,
  type ProcessItem,
  type TupleItem,
} from './items.js';
import { isBlindToOrder } from './order.js';
import type { ServiceAnswers } from './service-answers.js';

/**
 * Each includes those before it.
 * - `none` interleaves every step and forgets nothing, which is what the others are tested against.
 * - `local` joins the steps that touch no space, and forgets what nothing can see. It keeps fairness.
 * - `outs` also joins the `out`s that only `in` and `read` can see. It keeps the shortest counterexamples.
 * - `private` also takes alone a step that no other process could get in the way of.
 * - `pinned` also names each fresh location after the move that makes it, and never renumbers it. Steps there
 *   can then be private, but no such location is dropped, and no move may make one twice.
 */
const REDUCTIONS = ['none', 'local', 'outs', 'private', 'pinned'] as const;
export type Reduction = (typeof REDUCTIONS)[number];

/** What is verified. */
export interface Subject {
  readonly program: Program;
  readonly input: InputPlan;
  readonly answers: ServiceAnswers;
}

/** A program under one reduction: the processes and tuples that have been met, and what may be forgotten of them. */
export class Model implements Subject {
  readonly program: Program;
  readonly input: InputPlan;
  readonly answers: ServiceAnswers;
  readonly freshLocations = new FreshLocations();
  readonly processes = processItems(this.freshLocations);
  readonly tuples = tupleItems(this.freshLocations);
  /** Its own, since they note which statements without a component are passed. */
  readonly steps: SingleSteps;
  /** By component, whether a process has come to it. */
  readonly reached: boolean[] = [];
  /** By the id of a tuple. A stable sort by this puts a state's tuples in their one order: those whose age matters share a rank. */
  readonly ranks: number[] = [];
  /** Whether fresh locations get new numbers in each state. */
  readonly renumbers: boolean;
  private readonly live: LiveVariables;
  private readonly contested: Reach;
  private readonly ordered: Reach;
  private readonly jobs: Reach;
  private readonly tableRanks = new Map<string, number>();

  constructor(
    { program, input, answers }: Subject,
    private readonly reduction: Reduction,
  ) {
    [this.program, this.input, this.answers] = [program, input, answers];
    this.steps = new SingleSteps(program.machine, program.allComponents);
    const live = (this.live = new LiveVariables(program));
    this.renumbers = program.makesLocations && !this.reduces('pinned');
    const keepsAll = !this.reduces('local');
    this.contested = new Reach(program.allComponents, ({ seesAbsence }) => seesAbsence);
    this.jobs = new Reach(program.allComponents, ({ seesOrigin }) => keepsAll || seesOrigin);
    this.ordered = new Reach(
      program.allComponents,
      ({ seesOrder }, component) => seesOrder && (keepsAll || !isBlindToOrder(program, live, component)),
    );
  }

  reduces(reduction: Reduction): boolean {
    return REDUCTIONS.indexOf(this.reduction) >= REDUCTIONS.indexOf(reduction);
  }

  /** Whether no other process could tell that an `out` has come a step later. */
  joinsOut({ identity }: Process, tuple: PlacedTuple): boolean {
    if (!this.reduces('outs')) return false;
    // Input does not wait for background work, so it can tell whether that has woken anyone yet.
    return !(identity.background && this.input.hasRecords) && !this.contested.includes(tuple);
  }

  resting(process: Process, marks: Marks): ProcessItem {
    return this.processes.of({
      ...(this.reduces('local') ? this.live.withoutDead(process) : process),
      ...marks,
    });
  }

  /** Who has put a tuple is forgotten where nothing could tell, or it would only multiply the states. */
  tuplePutBy({ identity }: Process, tuple: PlacedTuple): TupleItem {
    const background = identity.background && this.jobs.includes(tuple);
    return this.tuples.of({ location: tuple.location, fields: tuple.fields, background });
  }

  /** Also fills in `ranks`, up to that tuple. */
  rankOf({ id }: TupleItem): number {
    while (this.ranks.length <= id) {
      const { content } = this.tuples.byId[this.ranks.length] as TupleItem;
      this.ranks.push(this.ordered.includes(content) ? this.tableRank(content) : this.ranks.length);
    }
    return this.ranks[id] as number;
  }

  idsByRank(tuples: readonly TupleItem[]): number[] {
    return tuples
      .map((tuple) => ({ id: tuple.id, rank: this.rankOf(tuple) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ id }) => id);
  }

  private tableRank({ location, fields }: PlacedTuple): number {
    const table = `${fields.length} ${location.name}`;
    if (!this.tableRanks.has(table)) this.tableRanks.set(table, -1 - this.tableRanks.size);
    return this.tableRanks.get(table) as number;
  }
}
