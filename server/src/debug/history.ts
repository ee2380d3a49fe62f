import { UndoLog } from '../collections/undo.js';
import type { Access } from '../runtime/effects.js';
import { heapShare } from '../runtime/memory.js';
import type { Move } from '../runtime/moves.js';

/** The state just before a component executed. */
export interface Moment {
  readonly position: number;
  /** On the program's clock. */
  readonly time: number;
  readonly move: Move;
  /** The ids of the breakpoints that the move hit. */
  readonly hits: readonly number[];
  /** What was done to the spaces from here to the next moment. */
  accesses?: Access[];
}

export const STEPS_KEPT = 100_000;
/** Old steps are dropped in bulk, once there are this many too many. */
const SLACK = 10_000;
/** The steps can hold large values alive. Rather than fill the heap, history then gets shorter. */
const CROWDED_HEAP = 0.6;

/** The latest steps of a run, and the means to take them back. */
export class History {
  readonly log = new UndoLog();
  private readonly moments: Moment[] = [];

  get latest(): Moment | undefined {
    return this.moments.at(-1);
  }

  get earliest(): Moment | undefined {
    return this.moments[0];
  }

  note(move: Move, time: number, hits: readonly number[]): void {
    if (this.moments.push({ position: this.log.position, time, move, hits }) > STEPS_KEPT + SLACK)
      this.keep(STEPS_KEPT);
  }

  has({ position }: Moment): boolean {
    return position >= (this.earliest?.position ?? Infinity);
  }

  /** The first moment at or after a position of the log. */
  firstFrom(position: number): Moment | undefined {
    return this.moments[this.moments.findLastIndex((moment) => moment.position < position) + 1];
  }

  findLast(test: (moment: Moment) => boolean): Moment | undefined {
    return this.moments.findLast(test);
  }

  /** Restores the state of that moment, and drops it and all later ones. */
  rewindTo(moment: Moment): void {
    this.moments.length = this.moments.lastIndexOf(moment);
    this.log.rewindTo(moment.position);
  }

  relieveMemory(): void {
    if (this.moments.length > 1 && heapShare() > CROWDED_HEAP) this.keep(this.moments.length >> 1);
  }

  private keep(count: number): void {
    this.moments.splice(0, this.moments.length - count);
    this.log.forgetBefore((this.moments[0] as Moment).position);
  }
}
