import { ENDED, MAIN_PROCESS_ID, type Process } from '../model/process.js';
import type { Location, Tuple } from '../model/values.js';
import type { Recorded, Root, Store } from '../store/store.js';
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

/** The id of a process that a turn starts, by its place among those. */
export function childProcessId({ root, step }: Turn, place: number): number {
  return (root * ROOT_BUDGET + step) * FANOUT + place;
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
    const isAlone = !Array.isArray(next);
    if (isAlone && next.at === ENDED && next.identity.id !== MAIN_PROCESS_ID) return NONE;
    if (isAlone && next.at !== ENDED && step + 1 < turn.limit)
      return [following(turn, next, step + 1, turn.limit)];

    const [turns, leavers] = divideBudget(turn, isAlone ? [next] : next);
    if (isReplay) return turns;
    for (const leaver of leavers) this.effects.carryOn('cut', leaver);
    // A replay must not open their roots again.
    if (!request && leavers.some(({ at }) => at !== ENDED)) this.record(root, step, null);
    return turns;
  }

  private record(root: Root, step: number, entry: Recorded): void {
    if (this.delivery === 'exactly-once') this.store.record(root, step, entry);
  }
}

function following({ root, attempt }: Turn, process: Process, step: number, limit: number): Turn {
  return { process, root, attempt, step, limit };
}

/** The successors that go on within the root, and those that end or need a new one. */
function divideBudget(turn: Turn, successors: readonly Process[]): [turns: Turn[], leavers: Process[]] {
  let living = 0;
  for (const { at } of successors) if (at !== ENDED) living++;
  const share = Math.floor((turn.limit - turn.step - 1) / living);
  const [turns, leavers]: [Turn[], Process[]] = [[], []];
  for (const successor of successors) {
    // The rest of a wide `par` gets a whole budget, not a sliver of this one.
    const isRestOfPar = successor.at === turn.process.at && successor.identity === turn.process.identity;
    const first = turn.step + 1 + turns.length * share;
    if (successor.at === ENDED || share === 0 || isRestOfPar) leavers.push(successor);
    else turns.push(following(turn, successor, first, first + share));
  }
  return [turns, leavers];
}
