import { join } from 'node:path';
import { scratch } from './files.js';

/** The `inputs` of a run, from the lines of a text file for each name. */
export function linesAs(byName) {
  const folder = scratch(
    Object.fromEntries(
      Object.entries(byName).map(([name, lines]) => [
        `${name}in.txt`,
        lines.map((line) => `${line}\n`).join(''),
      ]),
    ),
  );
  return Object.fromEntries(Object.keys(byName).map((name) => [name, join(folder, `${name}in.txt`)]));
}
