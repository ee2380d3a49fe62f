/** The search cannot be complete, for the reason given. */
export class Incomplete extends Error {}

export const DEFAULT_MAX_STATES = 5_000_000;
/** All records start at once, and the engine has at most 256 in flight when it replays that. */
export const MAX_RECORDS = 250;
/** Of one `on every`, under event time. */
export const MAX_TICKS = 10_000;
/** The tuples and processes of one state. More are a sign that they pile up without end. */
export const MAX_STATE_SIZE = 10_000;
/** The elements of one `choose`. */
export const MAX_CHOICES = 100_000;
/** After a fault, this many more states are searched for a graver one, or for a shorter way to it. */
export const FURTHER_STATES = 100_000;
/** After this many, a search with pinned locations gives way to one that renumbers them. */
export const MOST_PINNED_STATES = 50_000;
/** So it does after this many moves have made locations, which is how a loop that makes them shows. */
export const MOST_PINNING_MOVES = 64;
/** For the states themselves, and again for the transitions between them. */
export const MAX_STATE_BYTES = 1 << 30;

/** For the encodings of the distinct processes, and again of the tuples. A value that grows without end fills it. */
export const MAX_ITEM_BYTES = 1 << 28;

/** A process that computes for ever reaches no new state, so its steps need a limit of their own. */
export function maxLocalSteps(maxStates: number): number {
  return Math.max(1_000_000, 20 * maxStates);
}

/** A move takes a hundred times the time and memory of a state, and a value that grows makes one for each. */
export function maxMoves(maxStates: number): number {
  return Math.max(1_000_000, maxStates / 5);
}
