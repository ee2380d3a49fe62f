import type { Item, ProcessItem, TupleItem } from './items.js';
import { PHASES, type Model, type State } from './model.js';
import type { Transition } from './transitions.js';

/** The new number of each fresh location that a process can still reach, by its old one. */
export type Numbering = ReadonlyMap<number, number>;

/** The state after a transition, before it is put in normal form. */
export function after(
  { phase, processes, tuples }: State,
  { stride, mover, found, removes, begins }: Transition,
): State {
  return {
    phase: begins ?? phase,
    processes: (mover === undefined ? processes : processes.toSpliced(mover, 1)).concat(stride.processes),
    tuples: (removes && found !== undefined ? tuples.toSpliced(found, 1) : tuples).concat(stride.tuples),
  };
}

/** Numbers the fresh locations by where they are first mentioned, in an order that does not depend on their numbers. */
export function numberingOf(model: Model, { processes, tuples }: State): Numbering | undefined {
  if (!processes.some(mentionsFresh) && !tuples.some(mentionsFresh)) return undefined;
  const byLikeness = (a: Item<unknown>, b: Item<unknown>): number => a.likeness - b.likeness;
  const byHome = new Map<number | undefined, TupleItem[]>();
  // A tuple whose order matters keeps its place among its kind.
  const sortKey = (tuple: TupleItem): number => (model.rankOf(tuple) < 0 ? -1 : tuple.likeness);
  for (const tuple of tuples.filter(mentionsFresh).sort((a, b) => sortKey(a) - sortKey(b))) {
    const home = tuple.content.location.isFresh ? tuple.fresh[0] : undefined;
    if (!byHome.get(home)?.push(tuple)) byHome.set(home, [tuple]);
  }

  const numbering = new Map<number, number>();
  const mention = ({ fresh }: Item<unknown>): void => {
    for (const number of fresh) if (!numbering.has(number)) numbering.set(number, numbering.size);
  };
  // Shared tuples go first, since they tell apart processes that are alike.
  byHome.get(undefined)?.forEach(mention);
  processes.toSorted(byLikeness).forEach(mention);
  for (const number of numbering.keys()) byHome.get(number)?.forEach(mention);
  return numbering;
}

export function renumberedProcess(
  model: Model,
  item: ProcessItem,
  numbering: Numbering | undefined,
): ProcessItem {
  return numbering
    ? model.processes.withFresh(
        item,
        item.fresh.map((number) => numbering.get(number) as number),
      )
    : item;
}

/** Without the tuples at locations that nothing can reach any more. */
export function renumberedTuples(
  model: Model,
  tuples: readonly TupleItem[],
  numbering: Numbering | undefined,
): TupleItem[] {
  if (!numbering) return [...tuples];
  return tuples
    .filter(({ fresh }) => fresh.every((number) => numbering.has(number)))
    .map((item) =>
      model.tuples.withFresh(
        item,
        item.fresh.map((number) => numbering.get(number) as number),
      ),
    );
}

/** States that differ only in order, in the numbers of fresh locations or in what is out of reach become the same. */
export function normalised(model: Model, state: State, numbering = numberingOf(model, state)): State {
  const processes = state.processes
    .map((item) => renumberedProcess(model, item, numbering))
    .sort((a, b) => a.id - b.id);
  const tuples = renumberedTuples(model, state.tuples, numbering).sort(
    (a, b) => model.rankOf(a) - model.rankOf(b),
  );
  return { phase: state.phase, processes, tuples };
}

export function toWords({ phase, processes, tuples }: State): number[] {
  const words = [PHASES.indexOf(phase), processes.length];
  for (const { id } of processes) words.push(id);
  for (const { id } of tuples) words.push(id);
  return words;
}

export function fromWords(model: Model, words: Int32Array): State {
  const firstTuple = 2 + (words[1] as number);
  const [processes, tuples]: [ProcessItem[], TupleItem[]] = [[], []];
  for (let at = 2; at < firstTuple; at++)
    processes.push(model.processes.byId[words[at] as number] as ProcessItem);
  for (let at = firstTuple; at < words.length; at++)
    tuples.push(model.tuples.byId[words[at] as number] as TupleItem);
  return { phase: PHASES[words[0] as number] as State['phase'], processes, tuples };
}

function mentionsFresh({ fresh }: Item<unknown>): boolean {
  return fresh.length > 0;
}
