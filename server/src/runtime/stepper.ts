import { ENDED, type Process } from '../model/process.js';
import type { Location, Tuple } from '../model/values.js';
import type { Root, Store } from '../store/store.js';
import type { Effects } from './effects.js';
import type { Program } from './program.js';
import { FANOUT } from './steps/step.js';

export const DELIVERIES = ['exactly-once', 'at-least-once'] as const;
export type Delivery = (typeof DELIVERIES)[number];

/** The steps that all the processes of one root may take together. It bounds the journal and a replay. */
export const ROOT_BUDGET = 1024;

/**
 * A process within one attempt at a root. It owns the step numbers from `step` up to `limit`, and
 * divides the rest among its successors. So a number names one step of the root, the same in every replay.
 */
export interface Turn {
  readonly process: Process;
  readonly root: number;
  readonly attempt: number;
  readonly step: number;
  readonly limit: number;
}

export function firstTurn({ id, process }: Root, attempt: number): Turn {
  return { process, root: id, attempt, step: 0, limit: ROOT_BUDGET };
}

/** The id of the process that a trigger starts in a root. */
export function triggeredProcessId(root: number): number {
  return root * ROOT_BUDGET * FANOUT;
}

const NONE: readonly Turn[] = [];

/** Takes steps exactly once: through the journal, and within the root's budget. */
export class Stepper {
  constructor(
    private readonly program: Program,
    private readonly store: Store,
    private readonly effects: Effects,
    private readonly delivery: Delivery,
    /** Whether a root has been emitted more than once, so that a step of it may be on record. */
    private readonly isReplayed: (root: Root) => boolean,
  ) {}

  /** Returns the turns that follow within the same root. Throws a `RunError` for the program's errors. */
  take(turn: Turn): readonly Turn[] {
    const root = this.store.root(turn.root);
    // A straggler from a failed attempt, whose root another attempt has finished.
    if (!root) return NONE;
    try {
      return this.execute(root, turn);
    } catch (error) {
      throw this.program.locate(error, turn.process, true);
    }
  }

  /** Whether the call of a `call` root has yet to be answered. */
  awaitsAnswer(root: Root): boolean {
    return this.store.recorded(root, 0) === undefined;
  }

  storeAnswer(root: Root, location: Location, tuples: readonly Tuple[]): void {
    this.effects.finishCall(root.process, location, tuples);
    this.record(root, 0, 'moved');
  }

  /**
   * Lets a changed process go on in a new root instead of taking its turn, so that no replay can undo the change.
   * False if an earlier attempt has been further, whose effects would then happen twice.
   */
  divert({ root: id, step, limit }: Turn, changed: Process): boolean {
    const root = this.store.root(id) as Root;
    for (let later = step; later < limit; later++)
      if (this.store.recorded(root, later) !== undefined) return false;
    this.record(root, step, 'moved');
    this.effects.carryOn('cut', changed);
    return true;
  }

  private execute(root: Root, turn: Turn): readonly Turn[] {
    const { process, step } = turn;
    const { request, advance } = this.program.step(process.at);
    let answer = this.isReplayed(root) ? this.store.recorded(root, step) : undefined;
    const isReplay = answer !== undefined;
    if (request && !isReplay) {
      answer = this.effects.perform(request(process), process);
      this.record(root, step, answer);
    }
    if (answer === 'moved') return NONE;

    const next = advance(process, answer ?? null, root.id * ROOT_BUDGET + step);
    const successors = Array.isArray(next) ? next : [next];
    let living = 0;
    for (const successor of successors) if (successor.at !== ENDED) living++;
    const share = Math.floor((turn.limit - step - 1) / living);

    const turns: Turn[] = [];
    for (const successor of successors) {
      // The rest of a wide `par` gets a whole budget, not a sliver of this one.
      const isRestOfPar =
        successors.length > 1 && successor.at === process.at && successor.identity === process.identity;
      if (successor.at !== ENDED && share > 0 && !isRestOfPar) {
        const first = step + 1 + turns.length * share;
        turns.push({
          process: successor,
          root: turn.root,
          attempt: turn.attempt,
          step: first,
          limit: first + share,
        });
      } else if (!isReplay) {
        this.effects.carryOn('cut', successor);
        if (successor.at !== ENDED && !request) this.record(root, step, null);
      }
    }
    return turns;
  }

  private record(...entry: Parameters<Store['record']>): void {
    if (this.delivery === 'exactly-once') this.store.record(...entry);
  }
}
