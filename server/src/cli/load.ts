import { compile } from '../compiler/compile.js';
import { analyseText } from '../language/analysis.js';
import { isError, SEVERITIES, type Problem } from '../language/problem.js';
import { readProgramFile, type ProgramFile } from '../language/program-file.js';
import { UsageError } from '../model/errors.js';
import type { Topology } from '../model/topology.js';
import { painterFor, tell } from './terminal.js';

export interface Translation {
  readonly file: ProgramFile;
  /** Absent if the program has errors. */
  readonly topology?: Topology;
  readonly firstError?: Problem;
}

/** Reads and translates a program, and shows its errors and warnings on stderr. */
export async function translateFile(path: string, parallelism?: number): Promise<Translation> {
  const file = readProgramFile(path);
  const analysis = analyseText(file.text);
  const shown = analysis.problems.filter(({ code }) => SEVERITIES[code] !== 'hint');
  if (shown.length > 0) {
    // Measuring the width of text takes long to load.
    const { CodeFrames } = await import('./code-frame.js');
    const frames = new CodeFrames(file, painterFor('stderr'));
    tell(shown.map((problem) => frames.problem(problem)).join('\n'));
  }
  return analysis.hasErrors
    ? { file, firstError: shown.find(isError) }
    : { file, topology: compile(analysis, parallelism) };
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
