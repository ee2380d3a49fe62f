import { lineText } from '../../../model/protocol.js';
import { inputKey, inputName } from '../../../semantics/arrivals.js';
import type { Program, Trigger } from '../../../semantics/program.js';
import type { Bookmark, LastLine, Segment } from '../../../store/rows.js';
import type { InputState } from '../../../store/store.js';
import { recordsRead } from '../input/resume.js';
import { Refusal } from './refusal.js';
import type { StatementMap } from './statement-map.js';

type ByName<Entry> = Readonly<Record<string, Entry>>;

/** What a run keeps outside its store, under the names of the new program. */
export function carriedBookmark(
  bookmark: Bookmark,
  old: Program,
  program: Program,
  map: StatementMap,
): Bookmark {
  const { time, choices, cursors, lastLines = {}, topics, streams, counts = {}, files = {} } = bookmark;
  const sources = new Map(
    old.components.flatMap(({ index }) =>
      map.twinOf(index) === undefined ? [] : [[map.twinOf(index) as number, index]],
    ),
  );
  const twinsOnly = new Map(sources);
  // A new trigger of a known input begins where the furthest of the others is.
  const recordsOf = ({ index }: Trigger<'input'>): number => recordsRead(old, bookmark, index);
  const isUnnamedGone = program.triggers('input').every((trigger) => inputName(trigger) !== '');
  for (const trigger of program.triggers('input').filter(({ index }) => !sources.has(index))) {
    const siblings = old.triggers('input').filter((other) => inputName(other) === inputName(trigger));
    // The input without a name has been given one.
    if (siblings.length === 0 && isUnnamedGone)
      siblings.push(
        ...old
          .triggers('input')
          .filter(
            (other) =>
              inputName(other) === '' && fieldsOf(old, other.index) === fieldsOf(program, trigger.index),
          ),
      );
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
  const stillKnown = (segments: readonly Segment[], from: number, to: number): readonly Segment[] => {
    if (fieldsOf(old, from) === fieldsOf(program, to) || segments.every(({ text }) => text !== undefined))
      return segments;
    throw new Refusal(
      `The trigger on ${lineText(program.component(to).span)} reads other fields, and the run knows what sKLAIM 0.1.0 has read only by the old ones.`,
    );
  };
  const readAgain = (line: LastLine, from: number, to: number): LastLine =>
    fieldsOf(old, from) === fieldsOf(program, to) ? line : { ...line, values: undefined, cause: undefined };
  const inputStates = ([to, from]: [number, number]): [string, InputState][] => {
    const [before, now] = [old.names.statementName(from), program.names.statementName(to)];
    const partitions = (topics?.[before] ?? []).flatMap(({ offsets }) => [...offsets.keys()]);
    return [undefined, ...partitions].flatMap((partition) => {
      const state = streams?.inputs[inputKey(before, partition)];
      return state ? [[inputKey(now, partition), state]] : [];
    });
  };
  return {
    time,
    choices,
    cursors: renamed(cursors, sources, stillKnown),
    lastLines: renamed(lastLines, sources, readAgain),
    topics: topics && renamed(topics),
    streams: streams && {
      time: streams.time,
      ticks: renamed(streams.ticks),
      inputs: Object.fromEntries([...sources].flatMap(inputStates)),
    },
    counts: renamed(counts, twinsOnly),
    files,
  };
}

function fieldsOf(program: Program, index: number): string {
  const { parameters, whole } = (program.component(index) as Trigger<'input'>).operation;
  return JSON.stringify([
    parameters.map(({ field, name, type }) => [field ?? name, type]),
    whole === undefined,
  ]);
}
