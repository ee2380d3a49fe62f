import { existsSync, fstatSync, statSync, type Stats } from 'node:fs';
import { dirname, extname, isAbsolute, relative, resolve, sep } from 'node:path';
import { glob, globSync, isDynamicPattern, type GlobOptions } from 'tinyglobby';
import { fileProblem, OptionError, UsageError } from '../../model/errors.js';
import type { InputFormat, Reading } from './options.js';
import { displayName, STDIN } from './source.js';

export interface InputFile {
  readonly path: string;
  readonly format: InputFormat;
  readonly isPacked: boolean;
  /** Undefined for a pipe or a terminal. */
  readonly size: number | undefined;
  readonly stamp: string;
}

const PACKED = /\.gz$/i;

const FORMAT_BY_ENDING = new Map<string, InputFormat>([
  ['.csv', 'csv'],
  ['.tsv', 'tsv'],
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
  ['.json', 'json'],
]);

/** The paths that a file's name or a glob stands for, in the order of reading. */
export function pathsOf(given: string, cwd: string | undefined, mayBeEmpty = false): string[] {
  if (!isGlob(given, cwd)) return [pathOf(given, cwd)];
  const paths = globSync(...search(given, cwd)).sort();
  if (paths.length === 0 && !mayBeEmpty) throw new OptionError('input', `No file matches ${given}.`);
  return paths;
}

/** The first of those paths, or of those that were found before the signal. */
export async function firstPathOf(
  given: string,
  cwd: string | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  return isGlob(given, cwd) ? (await glob(...search(given, cwd, signal))).sort()[0] : pathOf(given, cwd);
}

export function inputFile(path: string, { format }: Reading): InputFile {
  const stats = statsOf(path);
  return {
    path,
    format: format ?? FORMAT_BY_ENDING.get(extname(path.replace(PACKED, '')).toLowerCase()) ?? 'text',
    isPacked: PACKED.test(path),
    size: stats.isFile() ? stats.size : undefined,
    stamp: stampOf(stats),
  };
}

/** Stays the same when a file is renamed, and changes when it is written to. */
export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`;
}

export function isTable({ format }: InputFile): boolean {
  return format === 'csv' || format === 'tsv';
}

function pathOf(given: string, cwd: string | undefined): string {
  return cwd === undefined || given === STDIN ? given : resolve(cwd, given);
}

function isGlob(given: string, cwd: string | undefined): boolean {
  return !existsSync(pathOf(given, cwd)) && given !== '' && isDynamicPattern(withSlashes(given));
}

function search(given: string, cwd: string | undefined, signal?: AbortSignal): [string, GlobOptions] {
  const absolute = cwd !== undefined || isAbsolute(given);
  // The editor gives whole paths, in which a folder such as `Data (2027)` is no pattern.
  let folder = isAbsolute(given) ? dirname(given) : undefined;
  while (folder && !existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const pattern = withSlashes(folder ? relative(folder, given) : given);
  return [pattern, { cwd: folder ?? cwd, absolute, expandDirectories: false, signal }];
}

/** In a glob a backslash escapes, but on Windows it is meant to part folders. */
function withSlashes(given: string): string {
  return given.replaceAll(sep, '/');
}

function statsOf(path: string): Stats {
  let stats: Stats;
  try {
    stats = path === STDIN ? fstatSync(0) : statSync(path);
  } catch (error) {
    throw new UsageError(fileProblem(displayName(path), error));
  }
  if (stats.isDirectory()) throw new UsageError(`Cannot read ${displayName(path)}: it is a folder.`);
  return stats;
}
