import { ENDED, MAIN_PROCESS_ID, type Process } from '../model/process.js';
import type { Location, Tuple } from '../model/values.js';
import type { Recorded, Root, Store } from '../store/store.js';
import type { Effects } from './effects.js';
import type { Program } from './program.js';
import { makesRequest, ROOT_BUDGET } from './step.js';

export const DELIVERIES = ['exactly-once', 'at-least-once'] as const;
export type Delivery = (typeof DELIVERIES)[number];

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

/** What a scheduler that gives processes long turns has to agree on with the stepper. */
export interface Pace {
  /** Then a root holds one process, and ends with a step that starts others or is heavy. */
  readonly hasLongTurns: boolean;
  noteHeavyStep(): void;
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
    private readonly pace?: () => Pace,
  ) {}

  /** Returns the turns that follow within the same root. Throws a `RunError` for the program's errors. */
  take(turn: Turn): readonly Turn[] {
    const root = this.store.root(turn.root);
    // A straggler from a failed attempt, whose root another attempt has finished.
    if (!root) return NONE;
    try {
      return this.execute(root, turn, this.isReplayed(root));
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
  divert(turn: Turn, changed: Process): boolean {
    const root = this.store.root(turn.root) as Root;
    if (this.isOnRecord(root, turn)) return false;
    this.record(root, turn.step, 'moved');
    this.effects.continueInRoot('cut', changed);
    return true;
  }

  /**
   * Replaces a root by one for each of its processes where that stands, so that no journal is left. It replays the
   * steps that are on record, and takes the process whose error has stopped the run up to that statement.
   */
  settle(root: Root, failed: Process | undefined): void {
    const { store, program, effects } = this;
    const turns = [firstTurn(root, 0)];
    const isBehind = ({ identity, at }: Process): boolean =>
      identity.id === failed?.identity.id &&
      at !== failed.at &&
      !makesRequest(program.component(at).operation);
    const hasGoneOn = (turn: Turn): boolean => this.isOnRecord(root, turn) || isBehind(turn.process);
    if (!turns.every(hasGoneOn)) return;
    for (const turn of turns) {
      if (!hasGoneOn(turn)) effects.continueInRoot('cut', turn.process);
      else if (root.cause !== 'call') turns.push(...this.execute(root, turn, true));
    }
    store.closeRoot(root);
  }

  /** Whether some attempt has taken this step, or one that follows from it, with an effect. */
  private isOnRecord(root: Root, { step, limit }: Turn): boolean {
    for (let later = step; later < limit; later++)
      if (this.store.recorded(root, later) !== undefined) return true;
    return false;
  }

  private execute(root: Root, turn: Turn, isRootReplayed: boolean): readonly Turn[] {
    const { process, step } = turn;
    const { program, pace } = this;
    const { context } = program.singleSteps;
    context.endsTurn = context.isHeavy = false;
    let answer = isRootReplayed ? this.store.recorded(root, step) : undefined;
    const isReplay = answer !== undefined;
    const request = isReplay ? undefined : program.request(process);
    const { observer } = this.effects;
    observer?.stepBegins(process, request, isReplay);
    if (request) answer = this.effects.perform(request, process);
    const next = answer === 'moved' ? [] : program.advance(process, answer ?? null, root.id, step);
    observer?.stepEnds(answer, next);
    if (context.isHeavy) pace?.().noteHeavyStep();
    if (context.endsTurn && pace?.().hasLongTurns && !isRootReplayed) {
      for (const successor of [next].flat()) this.effects.continueInRoot('cut', successor);
      this.record(root, step, 'moved');
      return NONE;
    }
    if (request) this.record(root, step, answer ?? null);
    if (answer === 'moved') return NONE;

    const isAlone = !Array.isArray(next);
    if (isAlone && next.at === ENDED && next.identity.id !== MAIN_PROCESS_ID) {
      this.effects.end(next);
      return NONE;
    }
    if (isAlone && next.at !== ENDED && step + 1 < turn.limit)
      return [following(turn, next, step + 1, turn.limit)];

    const [turns, leavers] = divideBudget(turn, isAlone ? [next] : next);
    if (isReplay) return turns;
    for (const leaver of leavers) this.effects.continueInRoot('cut', leaver);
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
