import { inputName } from '../../../semantics/arrivals.js';
import type { Program, Trigger } from '../../../semantics/program.js';
import type { Bookmark, LastLine } from '../../../store/rows.js';
import { recordsIn } from '../input/recognition.js';
import type { StatementMap } from './statement-map.js';

type ByName<Entry> = Readonly<Record<string, Entry>>;

/** What a run keeps outside its store, under the names of the new program. */
export function carriedBookmark(
  bookmark: Bookmark,
  old: Program,
  program: Program,
  map: StatementMap,
): Bookmark {
  const { time, choices, cursors, lastLines = {}, streams, counts = {}, files = {} } = bookmark;
  const sources = new Map(
    old.components.flatMap(({ index }) =>
      map.twinOf(index) === undefined ? [] : [[map.twinOf(index) as number, index]],
    ),
  );
  const twinsOnly = new Map(sources);
  // A new trigger of a known input begins where the furthest of the others is.
  const recordsOf = ({ index }: Trigger<'input'>): number =>
    recordsIn(cursors[old.names.statementName(index)] ?? []);
  for (const trigger of program.triggers('input').filter(({ index }) => !sources.has(index))) {
    const siblings = old.triggers('input').filter((other) => inputName(other) === inputName(trigger));
    const [furthest] = siblings.sort((a, b) => recordsOf(b) - recordsOf(a));
    if (furthest) sources.set(trigger.index, furthest.index);
  }

  const renamed = <Entry>(
    entries: ByName<Entry>,
    pairs = sources,
    change = (entry: Entry, _from: number, _to: number): Entry => entry,
  ): ByName<Entry> =>
    Object.fromEntries(
      [...pairs].flatMap(([to, from]) => {
        const entry = entries[old.names.statementName(from)];
        return entry === undefined ? [] : [[program.names.statementName(to), change(entry, from, to)]];
      }),
    );
  const fieldsOf = (each: Program, index: number): string => {
    const { parameters, whole } = (each.component(index) as Trigger<'input'>).operation;
    return JSON.stringify([parameters, whole === undefined]);
  };
  const readAgain = (line: LastLine, from: number, to: number): LastLine =>
    fieldsOf(old, from) === fieldsOf(program, to) ? line : { ...line, values: undefined, cause: undefined };
  return {
    time,
    choices,
    cursors: renamed(cursors),
    lastLines: renamed(lastLines, sources, readAgain),
    streams: streams && {
      time: streams.time,
      ticks: renamed(streams.ticks),
      inputs: renamed(streams.inputs),
    },
    counts: renamed(counts, twinsOnly),
    files,
  };
}
