import { fstatSync, statSync, type BigIntStats } from 'node:fs';
import { extname, resolve } from 'node:path';
import { OptionError } from '../../model/errors.js';
import { didYouMean, nearName } from '../../model/near-name.js';
import { listed } from '../../model/prose.js';
import type { Program } from '../../semantics/program.js';
import { named, UNNAMED } from '../input/options.js';
import { STDIN } from '../input/source.js';
import { FORMAT_BY_ENDING, type RowFormat } from './row-text.js';

export interface Destination {
  readonly output: string;
  readonly path: string;
  readonly columns: readonly string[];
  readonly format: RowFormat;
}

/** A file that must not be written over, and what it is to the run, as in "an input". */
export type FileInUse = readonly [path: string, role: string];

/** Checks each `[NAME=]FILE`, and changes no file. Without `cwd`, paths stay as they are given. */
export function destinationsOf(
  { outputs }: Program,
  given: readonly string[],
  cwd: string | undefined,
  inUse: readonly FileInUse[],
): Destination[] {
  const roles = new Map(given.length > 0 ? inUse.map(([path, role]) => [identityOf(path), role]) : []);
  const seen = new Set<string>();
  return given.map(named).map(([name, file]) => {
    const path = cwd === undefined ? file : resolve(cwd, file);
    const output = outputNamed(name, [...outputs.keys()]);
    if (seen.size === seen.add(output).size) throw refusal(`--output is given twice for ${output}.`);
    const identity = identityOf(path);
    if (roles.has(identity) && path !== STDIN)
      throw refusal(`Cannot write ${path}: it is also ${roles.get(identity)}.`);
    roles.set(identity, `the file of ${output}`);
    const makeFormat = FORMAT_BY_ENDING.get(extname(path).toLowerCase());
    if (!makeFormat)
      throw refusal(
        `--output ${path}: the name has to end in .csv, .tsv or .jsonl, which gives the format. Without --output, rows go to stdout.`,
      );
    const columns = outputs.get(output) as string[];
    return { output, path, columns, format: makeFormat(columns) };
  });
}

function outputNamed(name: string, names: readonly string[]): string {
  const [first] = names;
  if (first === undefined)
    throw refusal(
      '--output is given, but the program has no output. One is declared as newloc(rows:output(a, b)).',
    );
  if (name === UNNAMED && names.length > 1)
    throw refusal(
      `The program has the outputs ${listed(names)}. Say which one, as in --output ${first}=FILE.`,
    );
  if (name === UNNAMED || names.includes(name)) return name || first;
  throw refusal(
    `The program has no output named '${name}'.${didYouMean(nearName(name, names)) || ` It has ${listed(names)}.`}`,
  );
}

/** The same for all the names of one file, links included. */
function identityOf(path: string): string {
  let stats: BigIntStats;
  try {
    stats = path === STDIN ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return resolve(path);
  }
  return `${stats.dev} ${stats.ino}`;
}

function refusal(message: string): OptionError {
  return new OptionError('output', message);
}
