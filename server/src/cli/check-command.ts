import { analyseText } from '../language/analysis.js';
import { isError, SEVERITIES, type Problem } from '../language/problem.js';
import type { ProgramFile } from '../language/program-file.js';
import { counted, listed } from '../model/prose.js';
import { CodeFrames } from './code-frame.js';
import { EXIT } from '../model/exit-status.js';
import { readAll } from './load.js';
import { painterFor, tell, type Results } from './terminal.js';

interface Report {
  readonly file: ProgramFile;
  readonly problems: readonly Problem[];
}

export async function checkCommand(
  paths: readonly string[],
  { json }: { json?: boolean },
  results: Results,
): Promise<number> {
  const reports = readAll(paths).map((file) => ({ file, problems: analyseText(file.text).problems }));
  const problems = reports.flatMap((report) => report.problems);
  if (json) {
    await results.writeLines([JSON.stringify({ diagnostics: reports.flatMap(asJson) })]);
  } else {
    await results.writeLines(reports.flatMap(asFrames));
    if (reports.length > 0) tell(`${summaryOf(problems)} in ${counted(reports.length, 'file')}.`);
  }
  if (reports.length < paths.length) return EXIT.usage;
  return problems.some(isError) ? EXIT.failed : EXIT.done;
}

function asJson({ file, problems }: Report): object[] {
  return problems.map(({ code, message, range: { start, end } }) => ({
    file: file.path,
    code,
    severity: SEVERITIES[code],
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
    message,
  }));
}

function asFrames({ file, problems }: Report): string[] {
  const frames = new CodeFrames(file, painterFor('stdout'));
  return problems.map((problem) => frames.problem(problem));
}

function summaryOf(problems: readonly Problem[]): string {
  const counts = ['error', 'warning', 'hint'].flatMap((severity) => {
    const count = problems.filter(({ code }) => SEVERITIES[code] === severity).length;
    return count > 0 ? [counted(count, severity)] : [];
  });
  return listed(counts) || 'No problems';
}
