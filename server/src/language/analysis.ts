import type { AstNode } from 'langium';
import { messageOf } from '../model/errors.js';
import type { LineMessage } from '../model/protocol.js';
import { triggersMustAgree } from './checks/bad-input.js';
import { outputsMustOnlyGetRows } from './checks/bad-output.js';
import { callsMustFit, serviceTakesOneField } from './checks/calls.js';
import { namesMustDiffer } from './checks/distinct-names.js';
import { mainMustNotBeginByWaiting } from './checks/input-first.js';
import { invariantsMustOnlyLook } from './checks/invariants.js';
import { templatesShouldBeMatchable } from './checks/never-matched.js';
import { defaultsMustNotGoRound } from './checks/param-order.js';
import { keyedRecordsShouldNotWait } from './checks/per-waits.js';
import { upgradeMustRunAlone } from './checks/upgrade.js';
import { constructsMustBeWellFormed } from './checks/well-formed.js';
import { namesShouldBeUsed } from './checks/unused.js';
import { updatesShouldNotRaceIns } from './checks/update-races.js';
import * as ast from './generated/ast.js';
import { createCoreServices } from './klaim-module.js';
import { allNodes, keywordRange } from './nodes.js';
import { inSourceOrder, isError, type Problem, type ProblemCode } from './problem.js';
import { ProgramFiles } from './program-files.js';
import type { ResolvedProgram } from './resolved-program.js';
import { resolveNames } from './resolve-names.js';
import { SourceFile, type OpenFile, type ProgramProblem } from './source-file.js';
import type { ParsedText } from './syntax/parser.js';
import { TupleFlow } from './tuple-flow.js';

export interface Analysis extends ResolvedProgram {
  readonly syntax: ParsedText;
  /** The errors of the used files, and then its own problems. */
  readonly problems: readonly ProgramProblem[];
  readonly hasErrors: boolean;
}

type Check = (program: ResolvedProgram) => Iterable<Problem>;

const CHECKS: readonly Check[] = [
  constructsMustBeWellFormed,
  invariantsMustOnlyLook,
  upgradeMustRunAlone,
  namesMustDiffer,
  defaultsMustNotGoRound,
  mainMustNotBeginByWaiting,
  callsMustFit,
  serviceTakesOneField,
  triggersMustAgree,
  outputsMustOnlyGetRows,
  keyedRecordsShouldNotWait,
  templatesShouldBeMatchable,
  updatesShouldNotRaceIns,
  namesShouldBeUsed,
];

/** While a used file cannot be read in full, a name that seems to be missing may be declared there. */
const ABOUT_NAMES: ReadonlySet<ProblemCode> = new Set([
  'bad-call',
  'unbound-variable',
  'undeclared-location',
  'never-matched',
  'unused',
]);

let services: ReturnType<typeof createCoreServices> | undefined;

export function parseFile(text: string, path?: string): SourceFile {
  services ??= createCoreServices();
  return new SourceFile(path, text, services.parser.LangiumParser.parse(text) as ParsedText<ast.Program>);
}

/** For a text that is no file, and so can use none. */
export function analyseText(text: string): Analysis {
  const file = parseFile(text);
  return analyse(file, () => file);
}

/** The file counts as using `extra` as well. */
export function analyse(root: SourceFile, open: OpenFile, extra?: SourceFile): Analysis {
  const files = new ProgramFiles(root, open, extra);
  const { program, syntax } = root;
  const { elements } = files;
  const nodes: AstNode[] = [];
  for (const element of elements) allNodes(element, nodes);
  const [symbols, nameProblems] = resolveNames(files, elements, nodes);
  const accesses = nodes.filter(ast.isAccess);
  const flow = new TupleFlow(symbols, nodes, accesses);
  const resolved = { program, files, elements, nodes, symbols, accesses, flow };
  // What the parser skipped may have bound a name or put a tuple, so any other finding could be false.
  const problems =
    syntax.problems.length > 0
      ? syntax.problems.toSorted(inSourceOrder)
      : trusted(files, nameProblems.concat(CHECKS.flatMap((check) => findingsOf(check, resolved))));
  return { ...resolved, syntax, problems, hasErrors: problems.some(isError) };
}

/** With its file named from the given one. */
export function firstErrorOf({ problems, files: { root } }: Analysis, given = root): LineMessage | undefined {
  const error = problems.find(isError);
  return (
    error && {
      ...(error.file ?? root).namedFrom(given),
      line: error.range.start.line + 1,
      message: error.message,
    }
  );
}

/** File by file. Of a used file only the errors count, since its warnings depend on who uses it. */
function trusted(
  { all, root, problems: badUses }: ProgramFiles,
  findings: readonly Problem[],
): ProgramProblem[] {
  const isWhole = badUses.length === 0 && all.every(({ syntax }) => syntax.problems.length === 0);
  const byFile = new Map(all.map((file): [SourceFile, Problem[]] => [file, []]));
  for (const problem of [...badUses, ...findings]) {
    if (isWhole || !ABOUT_NAMES.has(problem.code))
      byFile.get(problem.node ? SourceFile.of(problem.node) : root)?.push(problem);
  }
  return [...byFile].flatMap(([file, found]) => {
    if (file === root) return found.sort(inSourceOrder);
    const errors = file.syntax.problems.length > 0 ? file.syntax.problems : found.filter(isError);
    return errors.map((problem) => ({ ...problem, file })).sort(inSourceOrder);
  });
}

/** A check that throws must not take the other checks, and every editor feature, with it. */
function findingsOf(check: Check, resolved: ResolvedProgram): Problem[] {
  try {
    return [...check(resolved)];
  } catch (error) {
    const message = `A check failed on this program, which is a bug in sKLAIM: ${messageOf(error)}`;
    return [{ code: 'internal', range: keywordRange(resolved.program, ''), message }];
  }
}
