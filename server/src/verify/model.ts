import type { Process } from '../model/process.js';
import type { Program } from '../semantics/program.js';
import { FreshLocations } from './fresh-locations.js';
import { processItems, tupleItems, type PlacedTuple, type ProcessItem, type TupleItem } from './items.js';
import { Reach } from './observers.js';
import type { OrderGuesses } from './order-guesses.js';
import type { ServiceAnswers } from './service-answers.js';

export const PHASES = ['main', 'input', 'end'] as const;

/** Processes and tuples as bags, apart from the tuples whose order a `readall` could see. */
export interface State {
  readonly phase: (typeof PHASES)[number];
  readonly processes: readonly ProcessItem[];
  readonly tuples: readonly TupleItem[];
}

/** What one search shares: the program, what it has met so far, and what the reductions may assume. */
export class Model {
  readonly freshLocations = new FreshLocations();
  readonly processes = processItems(this.freshLocations);
  readonly tuples = tupleItems(this.freshLocations);
  /** Where an `out` has to be interleaved with other steps. */
  readonly contested: Reach;
  private readonly ordered: Reach;
  private readonly jobs: Reach;
  private readonly tableRanks = new Map<string, number>();
  private readonly ranks: number[] = [];

  constructor(
    readonly program: Program,
    /** A process at its INPUTspout for each record, by trigger. */
    readonly records: readonly Process[],
    readonly answers: ServiceAnswers,
    /** Without the reductions every step is interleaved and every order kept, which is how they are tested. */
    readonly isReduced: boolean,
    readonly guesses?: OrderGuesses,
  ) {
    this.contested = new Reach(program, ({ seesAbsence }) => seesAbsence);
    this.jobs = new Reach(program, ({ seesOrigin }) => !isReduced || seesOrigin);
    this.ordered = new Reach(program, ({ seesOrder }) => !isReduced || (seesOrder && !guesses));
  }

  /** Who has put a tuple is forgotten where nothing could tell, or it would only multiply the states. */
  tuplePutBy({ identity }: Process, { location, fields }: PlacedTuple): TupleItem {
    const background = identity.background && this.jobs.includes(location, fields.length);
    return this.tuples.of({ location, fields, background });
  }

  /** A stable sort by this puts the tuples of a state in their one order. Those of an ordered table share a rank. */
  rankOf({ id, content: { location, fields } }: TupleItem): number {
    return (this.ranks[id] ??= this.ordered.includes(location, fields.length)
      ? this.tableRank(`${fields.length} ${location.name}`)
      : id);
  }

  private tableRank(table: string): number {
    if (!this.tableRanks.has(table)) this.tableRanks.set(table, -1 - this.tableRanks.size);
    return this.tableRanks.get(table) as number;
  }
}
