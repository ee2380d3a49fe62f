import * as ast from '../generated/ast.js';
import { bodyOf, soleTerm, statementsOf, testsOf } from '../nodes.js';
import { problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';

/** Each `in` or `read` that a main process reaches before anything could have put a tuple. */
export function openingWaits({ program, symbols, flow }: ResolvedProgram): ast.Take[] {
  const isInert = (statement: ast.Statement): boolean =>
    ast.isPrint(statement) ||
    (ast.isAssignment(statement) &&
      !ast.isReadAll(statement.value) &&
      !symbols.procOf(soleTerm(statement.value)));
  return [program, ...testsOf(program)]
    .map((main) =>
      statementsOf(main)
        .flatMap(withoutClaims)
        .find((statement) => !isInert(statement)),
    )
    .filter(ast.isTake)
    .filter((take) => !flow.isAtOutput(take));
}

function withoutClaims(statement: ast.Statement): ast.Statement[] {
  return ast.isEventually(statement)
    ? (statement.body?.statements ?? []).flatMap(withoutClaims)
    : [statement];
}

export function* mainMustNotBeginByWaiting(resolved: ResolvedProgram): Iterable<Problem> {
  for (const node of openingWaits(resolved)) {
    const message = `Every space starts empty, so ${ast.isTest(bodyOf(node)) ? 'a test' : 'the main process'} cannot begin with '${node.verb}'. Put a tuple with 'out' first.`;
    yield problemAtKeyword(node, node.verb, 'input-first', message);
  }
}
