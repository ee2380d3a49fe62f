import * as ast from '../generated/ast.js';
import { lineOf, testName, testsOf, WILDCARD } from '../nodes.js';
import { problemAt, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';

/** Among the tests, and within one list of arguments or one template. Clashes with params and locations are found in resolving. */
export function* namesMustDiffer({ program, elements, accesses }: ResolvedProgram): Iterable<Problem> {
  const tests = new Map<string, ast.Test>();
  for (const test of testsOf(program)) {
    const earlier = tests.get(testName(test));
    if (!earlier) tests.set(testName(test), test);
    else
      yield problemAt(
        test.name ?? test,
        'duplicate-name',
        `There is already a test of this name, on line ${lineOf(earlier)}. Choose another name.`,
      );
  }
  for (const element of elements) {
    if (!ast.isProc(element) && !ast.isInputTrigger(element)) continue;
    const names = element.parameters.map(({ name }) => name);
    if (ast.isInputTrigger(element)) names.push(...element.clauses.map(({ name }) => name));
    for (const name of repeated(names)) {
      yield problemAt(
        name,
        'duplicate-name',
        `There is already an argument '${name.text}'. Choose another name.`,
      );
    }
  }
  for (const { fields } of accesses) {
    for (const name of repeated(fields.filter(ast.isFormal).map((formal) => formal.name))) {
      const message = `This operation already binds '${name.text}'. Choose another name, and compare the two afterwards.`;
      yield problemAt(name, 'duplicate-name', message);
    }
  }
}

function repeated(names: readonly (ast.Name | undefined)[]): ast.Name[] {
  const seen = new Set<string>();
  return names.filter((name): name is ast.Name => {
    if (!name || name.text === WILDCARD) return false;
    return seen.size === seen.add(name.text).size;
  });
}
