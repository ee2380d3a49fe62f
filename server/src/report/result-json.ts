import { jsonWithPaths } from '../model/source-paths.js';
import { toJson } from '../model/value-text.js';
import type { Tuple, Value } from '../model/values.js';
import type { RunReport } from './result.js';

/** What would have gone to stdout. */
export interface KeptLines {
  readonly printed: readonly string[];
  /** By the name of the output. */
  readonly rows: ReadonlyMap<string, readonly Tuple[]>;
}

/** The result of `run --json` in pieces, since a large one would not fit in a string. */
export function* resultJson(report: RunReport, { printed, rows }: KeptLines, path: string): Iterable<string> {
  const { status, spaces, variables, blocked, components, stop } = report;
  yield `{"status":${JSON.stringify(status)},"printed":`;
  yield* arrayJson(printed, (line) => JSON.stringify(line));
  if (rows.size > 0) yield* tuplesByName('outputs', rows);
  yield* tuplesByName('spaces', spaces);
  yield `,"variables":${variablesJson(variables)},"blocked":`;
  yield* arrayJson(
    blocked,
    ({ variables, ...waiter }) =>
      `${jsonWithPaths(waiter, path).slice(0, -1)},"variables":${variablesJson(variables)}}`,
  );
  yield `,"components":${JSON.stringify(components)}`;
  if (stop) yield `,"${status === 'limit' ? 'limit' : 'error'}":${jsonWithPaths(stop, path)}`;
  yield '}\n';
}

function* tuplesByName(key: string, byName: ReadonlyMap<string, readonly Tuple[]>): Iterable<string> {
  yield `,"${key}":{`;
  for (const [position, [name, tuples]] of [...byName].entries()) {
    yield `${position > 0 ? ',' : ''}${JSON.stringify(name)}:`;
    yield* arrayJson(tuples, tupleJson);
  }
  yield '}';
}

function* arrayJson<Item>(items: readonly Item[], itemJson: (item: Item) => string): Iterable<string> {
  yield '[';
  for (const [position, item] of items.entries()) yield (position > 0 ? ',' : '') + itemJson(item);
  yield ']';
}

function tupleJson(tuple: Tuple): string {
  return `[${tuple.map(toJson).join(',')}]`;
}

function variablesJson(variables: ReadonlyMap<string, Value>): string {
  return `{${[...variables].map(([name, value]) => `${JSON.stringify(name)}:${toJson(value)}`).join(',')}}`;
}
