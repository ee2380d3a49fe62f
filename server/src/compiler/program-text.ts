import { analyse, firstErrorOf, parseFile, type Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import type { SourceFile } from '../language/source-file.js';
import { stringValue } from '../language/syntax/literals.js';
import { UsageError } from '../model/errors.js';
import type { ProgramText, Written } from '../model/program-text.js';
import { lineText } from '../model/protocol.js';
import { pathFrom } from '../model/source-paths.js';
import type { Topology } from '../model/topology.js';
import { compile } from './compile.js';

/** Where a stored program is taken to lie: in no real folder, and deep enough for any `../`. */
const NOWHERE = `${'/stored sKLAIM'.repeat(64)}/program.klaim`;

export function writtenOf(analysis: Analysis): Written {
  return { text: textOf(analysis), compile: compileText };
}

function textOf({ files }: Analysis): ProgramText {
  const all = [files.root, ...files.all.filter((file) => file !== files.root)];
  return all.map((file) => ({
    ...file.namedFrom(files.root),
    text: file.text,
    uses: file.program.elements
      .filter(ast.isUse)
      .map(
        (use) =>
          [stringValue(use.path?.text ?? '""'), all.indexOf(files.targetOf(use) as SourceFile)] as const,
      ),
  }));
}

/** Reads no file. */
export function compileText(program: ProgramText): Topology {
  const files = program.map(({ file, text }) => parseFile(text, pathFrom(NOWHERE, file)));
  const byPath = new Map(
    program.flatMap(({ file, uses }) =>
      uses.map(([written, at]) => [pathFrom(pathFrom(NOWHERE, file), written), files[at]]),
    ),
  );
  const analysis = analyse(files[0] as SourceFile, (path) => byPath.get(path) as SourceFile);
  const error = firstErrorOf(analysis);
  if (error) throw new UsageError(`The stored program has an error on ${lineText(error)}: ${error.message}`);
  return compile(analysis);
}
