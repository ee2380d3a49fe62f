import type { TriggerStep } from '../model/schedule.js';
import { Location } from '../model/values.js';
import type { Pattern } from '../store/pattern.js';
import type { ProcessItem, TupleItem } from './items.js';
import { Incomplete, MOST_PINNING_MOVES } from './limits.js';
import type { Model } from './model.js';
import type { Opening, Stride, Strider } from './stride.js';

/** What sets a move off. */
export interface Occasion {
  readonly mover?: ProcessItem;
  /** The tuple that it finds, and with which template. */
  readonly found?: { readonly tuple: TupleItem; readonly pattern: Pattern };
  readonly removes?: boolean;
  /** The position of the block or element that a `choose` takes. */
  readonly choice?: number;
  readonly timesOut?: boolean;
  /** For a move without a mover, other than the first. */
  readonly step?: TriggerStep;
  /** The number of the stage that the input comes to. */
  readonly stage?: number;
  /** What the processes with a timer become as the data's clock moves, and by how much that is then set back. */
  readonly stamped?: ReadonlyMap<ProcessItem, ProcessItem>;
  readonly setBack?: number;
}

/** One process with one outcome of its request, or a trigger, and all that follows. It is the same in any state that allows it. */
export interface Move extends Occasion {
  readonly id: number;
  readonly openings: readonly Opening[];
  readonly stride: Stride;
  readonly begins: 'input' | 'end' | undefined;
  /** -1 without a mover. */
  readonly moverId: number;
  /** Of the stride, sorted as in a state. */
  readonly processIds: readonly number[];
  readonly tupleIds: readonly number[];
  /** A tuple among those that only says that this move has made its pinned locations; -1 if there is none. */
  readonly markId: number;
  /** It only adds to and takes from the bags: no phase, order or renumbering comes into it. */
  readonly commutes: boolean;
}

/** Every move that has been made. */
export class Moves {
  readonly byId: Move[] = [];
  private marks = 0;

  constructor(
    private readonly model: Model,
    readonly strider: Strider,
  ) {}

  make(
    openings: readonly Opening[],
    { mover, found, removes = false, choice, timesOut, step, stage, stamped, setBack }: Occasion,
  ): Move {
    const { model } = this;
    const id = this.byId.length;
    const stride = this.strider.stride(openings, id);
    const mark = stride.makesLocations && model.reduces('pinned') ? this.newMark(id) : undefined;
    const touched = found ? [found.tuple, ...stride.tuples] : stride.tuples;
    const begins = step && 'begins' in step ? step.begins : undefined;
    const commutes =
      model.reduces('local') &&
      !begins &&
      stage === undefined &&
      !mark &&
      !model.renumbers &&
      touched.every((tuple) => model.rankOf(tuple) >= 0);
    const move: Move = {
      id,
      moverId: mover?.id ?? -1,
      processIds: stride.processes.map((item) => item.id).sort((a, b) => a - b),
      tupleIds: model.idsByRank(mark ? [...stride.tuples, mark] : stride.tuples),
      markId: mark?.id ?? -1,
      commutes,
      removes,
      begins,
      stride,
      openings,
      mover,
      found,
      choice,
      timesOut,
      step,
      stage,
      stamped,
      setBack,
    };
    this.byId.push(move);
    return move;
  }

  private newMark(id: number): TupleItem {
    if (++this.marks > MOST_PINNING_MOVES) throw new Incomplete('Too many moves make pinned locations.');
    return this.model.tuples.of({ location: new Location(`#move ${id}`), fields: [], background: false });
  }
}

/** The moves that one state allows, each with the position there of the tuple that it finds. */
export class MoveList {
  count = 0;
  readonly moves: Move[] = [];
  readonly positions: number[] = [];

  add(move: Move, position = -1): void {
    this.moves[this.count] = move;
    this.positions[this.count++] = position;
  }
}
