import { counted } from '../model/prose.js';
import { preview, previewTuple } from '../model/value-text.js';
import type { Tuple, Value } from '../model/values.js';

/** The final variables and spaces, a line at a time. With `most`, long spaces and values are cut short. */
export function* stateLines(
  variables: ReadonlyMap<string, Value>,
  spaces: ReadonlyMap<string, readonly Tuple[]>,
  most = Infinity,
): Iterable<string> {
  const room = most === Infinity ? Infinity : 200;
  if (variables.size > 0) yield 'variables';
  for (const [name, value] of variables) yield `  ${name} = ${preview(value, room)}`;
  if (spaces.size > 0) yield 'spaces';
  for (const [name, tuples] of spaces) {
    yield `  ${name}: ${tuples.length === 0 ? 'empty' : counted(tuples.length, 'tuple')}`;
    for (const tuple of tuples.slice(0, most)) yield `    ${previewTuple(tuple, room)}`;
    if (tuples.length > most) yield '    …';
  }
}
