import type { InputError } from '../model/errors.js';
import { MAX_OPEN_ROOTS } from '../model/topology.js';
import type { Phase, Store } from '../store/store.js';
import type { Effects } from './effects.js';
import type { Starter } from './starter.js';

/** While a service is at work, input pauses once this many records wait for their `per` keys. */
const MOST_QUEUED = 10_000;

export interface RecordSupply {
  /** False if nothing may start now. With `joinsLast`, it need not wait for the one before to come to rest. */
  startNext(joinsLast: boolean): boolean;
  readonly isUsedUp: boolean;
  /** The bad record that an input has come to. No more records are taken then. */
  readonly refusal: InputError | undefined;
}

export interface Activity {
  /** Some process can move that does no background work. */
  readonly isMoving: boolean;
  /** Some process can move, or waits for a service or for a `within` that is not an idle daemon's. */
  readonly isPending: boolean;
  readonly isInputUsedUp: boolean;
}

/** What follows a phase, if it is over. A run, a cluster's coordinator and verify all go by this. */
export function afterPhase(
  phase: Phase,
  { isMoving, isPending, isInputUsedUp }: Activity,
): 'input' | 'end' | 'finished' | undefined {
  if (phase === 'main') return isMoving ? undefined : 'input';
  if (isPending) return undefined;
  if (phase === 'end') return 'finished';
  return isInputUsedUp ? 'end' : undefined;
}

export interface PhaseParts {
  readonly store: Store;
  readonly effects: Effects;
  readonly starter: Starter;
  readonly input: RecordSupply;
}

/** Decides, from the store's census, when input is let in and when the run is over. */
export class Phases {
  constructor(private readonly parts: PhaseParts) {}

  get isFinished(): boolean {
    return this.next === 'finished';
  }

  /** Lets in the next record, if one is at hand and there is room for it. Under event time it may be a tick or a timer. */
  admit(joinsLast = false): boolean {
    const { store, input, effects } = this.parts;
    const { roots } = store.census;
    const { rootsOpened, keys } = effects;
    if (store.progress.phase === 'main' || roots >= MAX_OPEN_ROOTS) return false;
    // A record that waits for its key gives nothing to move, and nor does a timer that ends its process.
    while ((roots === 0 || (keys?.queued ?? 0) < MOST_QUEUED) && input.startNext(joinsLast))
      if (effects.rootsOpened !== rootsOpened) return true;
    return false;
  }

  /**
   * Moves on to the next phase if this one is over, and admits up to that many. Returns whether it admitted any.
   * `isBusy`: processes still move, and may be polling for what one of their own time has to do.
   */
  moveOn(most: number, isBusy = false): boolean {
    const { store, input } = this.parts;
    if (this.next === 'input') this.begin('input');
    let count = 0;
    while (count < most && this.admit(isBusy || count > 0)) count++;
    // The records before a bad one are seen through first.
    if (input.refusal && store.census.foregroundRoots === 0) throw input.refusal;
    if (this.next === 'end') this.begin('end');
    return count > 0;
  }

  /** Returns the ids of the processes that it starts. */
  begin(phase: 'input' | 'end'): number[] {
    const { store, starter } = this.parts;
    store.setProgress({ phase });
    return phase === 'end' ? starter.ends() : [];
  }

  private get next(): ReturnType<typeof afterPhase> {
    const { store, input } = this.parts;
    const { movingRoots, roots, deadlines } = store.census;
    const activity = {
      isMoving: movingRoots > 0,
      isPending: roots + deadlines > 0,
      isInputUsedUp: input.isUsedUp,
    };
    return afterPhase(store.progress.phase, activity);
  }
}
