import { withCommas } from '../model/limits.js';
import { IntList } from './int-list.js';
import type { ProcessItem, TupleItem } from './items.js';
import { Incomplete, MAX_STATE_SIZE } from './limits.js';
import type { Model } from './model.js';
import type { Move } from './moves.js';
import { numberingOf, renumberedProcess, renumberedTuples, type Numbering } from './numbering.js';

export const PHASES = ['main', 'input', 'end'] as const;

/** The phase and the input's stage, where the tuples begin, the ids of the processes in their order, and those of the tuples by their rank. */
export type State = Int32Array;
export const [FIRST_TUPLE, FIRST_PROCESS] = [1, 2];
const [PROGRESS, PHASE_BITS] = [0, 2];

export const BEFORE_START: State = Int32Array.of(0, FIRST_PROCESS);

export function phaseNumberOf(state: State): number {
  return (state[PROGRESS] as number) & ((1 << PHASE_BITS) - 1);
}

export function phaseOf(state: State): (typeof PHASES)[number] {
  return PHASES[phaseNumberOf(state)] as (typeof PHASES)[number];
}

export function stageOf(state: State): number {
  return (state[PROGRESS] as number) >> PHASE_BITS;
}

export function processesOf({ processes }: Model, state: State): ProcessItem[] {
  const items: ProcessItem[] = [];
  for (let at = FIRST_PROCESS; at < (state[FIRST_TUPLE] as number); at++)
    items.push(processes.byId[state[at] as number] as ProcessItem);
  return items;
}

export function tuplesOf({ tuples }: Model, state: State): TupleItem[] {
  const items: TupleItem[] = [];
  for (let at = state[FIRST_TUPLE] as number; at < state.length; at++)
    items.push(tuples.byId[state[at] as number] as TupleItem);
  return items;
}

/** The state after a move, in normal form. One is filled again and again, as most are known already. */
export class Successor {
  readonly words = new IntList();
  /** Undefined where no fresh location is left. */
  numbering: Numbering | undefined = undefined;

  constructor(private readonly model: Model) {}

  /** `found` is the position in the state of the tuple that the move finds. */
  compute(state: State, move: Move, found: number): void {
    const { words } = this;
    const firstTuple = state[FIRST_TUPLE] as number;
    words.length = 0;
    words.reserve(state.length + move.processIds.length + move.tupleIds.length);
    const { items } = words;
    items[PROGRESS] = move.step === undefined ? (state[PROGRESS] as number) : progressAfter(state, move);
    items[FIRST_TUPLE] = mergeProcesses(
      move.stamped ? this.stamped(state, move.stamped) : state,
      move,
      items,
    );
    words.length = mergeTuples(state, move.removes ? found : -1, move.tupleIds, this.model.ranks, items);

    if (move.markId >= 0 && state.includes(move.markId, firstTuple))
      throw new Incomplete('A move makes its pinned locations twice.');
    if (this.model.renumbers) this.renumber();
    if (words.length - FIRST_PROCESS > MAX_STATE_SIZE) throw this.tooLarge();
  }

  private stamped(state: State, stamps: NonNullable<Move['stamped']>): State {
    const ids = processesOf(this.model, state).map((item) => (stamps.get(item) ?? item).id);
    const changed = state.slice();
    changed.set(
      ids.sort((a, b) => a - b),
      FIRST_PROCESS,
    );
    return changed;
  }

  private renumber(): void {
    const { model, words } = this;
    const state = words.items.subarray(0, words.length);
    const [processes, tuples] = [processesOf(model, state), tuplesOf(model, state)];
    const numbering = (this.numbering = numberingOf(model, processes, tuples));
    if (!numbering) return;
    words.length = FIRST_PROCESS;
    const ids = processes.map((item) => renumberedProcess(model, item, numbering).id);
    for (const id of ids.sort((a, b) => a - b)) words.push(id);
    for (const id of model.idsByRank(renumberedTuples(model, tuples, numbering))) words.push(id);
  }

  private tooLarge(): Incomplete {
    const what = this.words.length > 2 * this.words.at(FIRST_TUPLE) ? 'tuples' : 'processes';
    return new Incomplete(
      `One state has more than ${withCommas(MAX_STATE_SIZE)} tuples and processes. Do ${what} pile up without end?`,
    );
  }
}

function progressAfter(state: State, { begins, stage = stageOf(state) }: Move): number {
  return (stage << PHASE_BITS) | (begins ? PHASES.indexOf(begins) : phaseNumberOf(state));
}

/** Writes the processes of a state, less the mover and with those that its move leaves. Returns where they end. */
function mergeProcesses(state: State, { moverId, processIds: ids }: Move, target: Int32Array): number {
  let length = FIRST_PROCESS;
  let at = FIRST_PROCESS;
  let gone = moverId;
  const end = state[FIRST_TUPLE] as number;
  for (let added = 0; added <= ids.length; added++) {
    const next = added < ids.length ? (ids[added] as number) : 2 ** 30 - 1;
    for (let id; at < end && (id = state[at] as number) <= next; at++) {
      if (id === gone) gone = -1;
      else target[length++] = id;
    }
    if (added < ids.length) target[length++] = next;
  }
  return length;
}

/** The same for the tuples, less the one at a position. A new one goes after those of its rank. */
function mergeTuples(
  state: State,
  gone: number,
  ids: readonly number[],
  ranks: readonly number[],
  target: Int32Array,
): number {
  let length = target[FIRST_TUPLE] as number;
  let at = state[FIRST_TUPLE] as number;
  const end = state.length;
  for (let added = 0; added < ids.length; added++) {
    const rank = ranks[ids[added] as number] as number;
    for (; at < end && (ranks[state[at] as number] as number) <= rank; at++)
      if (at !== gone) target[length++] = state[at] as number;
    target[length++] = ids[added] as number;
  }
  for (; at < end; at++) if (at !== gone) target[length++] = state[at] as number;
  return length;
}
