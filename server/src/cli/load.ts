import { compile } from '../compiler/compile.js';
import { writtenOf } from '../compiler/program-text.js';
import { firstErrorOf, type Analysis } from '../language/analysis.js';
import { analyseFile } from '../language/disk-files.js';
import { SEVERITIES } from '../language/problem.js';
import { readProgramFile, type ProgramFile } from '../language/program-file.js';
import type { SourceFile } from '../language/source-file.js';
import { UsageError } from '../model/errors.js';
import type { Written } from '../model/program-text.js';
import type { LineMessage } from '../model/protocol.js';
import { pathBetween } from '../model/source-paths.js';
import type { Topology } from '../model/topology.js';
import { painterFor, tell } from './terminal.js';

/** The file that a command names, with the others of its program under the names that a `SourceLine` has for them. */
export interface GivenFile extends ProgramFile {
  readonly others: ReadonlyMap<string, ProgramFile>;
}

export type Translation = { readonly file: GivenFile } & (
  | { readonly topology: Topology; readonly written: Written; readonly firstError?: undefined }
  | { readonly topology?: undefined; readonly written?: undefined; readonly firstError: LineMessage }
);

/** Reads and translates a program, and shows its errors and warnings on stderr. */
export async function translateFile(path: string, parallelism?: number): Promise<Translation> {
  const analysis = analyseFile(path);
  const shown = analysis.problems.filter(({ code }) => SEVERITIES[code] !== 'hint');
  if (shown.length > 0) {
    // Measuring the width of text takes long to load.
    const { problemFrames } = await import('./code-frame.js');
    tell(problemFrames(shown, analysis.files.root, painterFor('stderr')).join('\n'));
  }
  const [file, firstError] = [givenFile(analysis), firstErrorOf(analysis)];
  return firstError
    ? { file, firstError }
    : { file, topology: compile(analysis, { parallelism }), written: writtenOf(analysis) };
}

export function givenFile({ files }: Analysis, given = files.root): GivenFile {
  const { path, text } = onDisk(given);
  const others = files.all.filter((file) => file !== given).map(onDisk);
  return { path, text, others: new Map(others.map((other) => [pathBetween(path, other.path), other])) };
}

function onDisk({ path = '', text }: SourceFile): ProgramFile {
  return { path, text };
}

/** The files that can be read. Each other one is reported, and does not keep the rest from being served. */
export function readAll(paths: readonly string[]): ProgramFile[] {
  return paths.flatMap((path) => {
    try {
      return [readProgramFile(path)];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      tell(`klaim: ${error.message}`);
      return [];
    }
  });
}
