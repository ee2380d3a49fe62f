import type { AstNode } from 'langium';
import * as ast from '../generated/ast.js';
import { allNodes, lineOf } from '../nodes.js';
import { problemAt, problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import type { SymbolTable } from '../symbols.js';

/** What only shows when it runs, such as an `in` that finds nothing, refuses the upgrade then. */
export function* upgradeMustRunAlone({ elements, symbols }: ResolvedProgram): Iterable<Problem> {
  const upgrades = elements.filter(ast.isUpgrade);
  for (const upgrade of upgrades) {
    const [first = upgrade] = upgrades;
    if (upgrade !== first)
      yield problemAtKeyword(
        upgrade,
        'on',
        'syntax',
        `There is already an 'on upgrade', on line ${lineOf(first)}. Put all conversions into one.`,
      );
    for (const node of allNodes(upgrade)) {
      const problem = mistakeIn(node, symbols);
      if (problem) yield problem;
    }
  }
}

function mistakeIn(node: AstNode, symbols: SymbolTable): Problem | undefined {
  const refuse = (word: string, reason: string): Problem =>
    problemAtKeyword(node, word, 'syntax', `'${word}' cannot be used in 'on upgrade', which ${reason}.`);
  if (ast.isProbe(node))
    return node.within && problemAt(node.within, 'syntax', "'on upgrade' cannot wait. Remove the 'within'.");
  if (ast.isPar(node)) return refuse(node.verb, 'runs alone');
  if (ast.isEventually(node)) return refuse('eventually', 'is not verified');
  if (ast.isEval(node)) return refuse('eval', 'runs alone');
  if (ast.isBlock(node.$container) && symbols.isSleep(node)) return refuse(node.callee.text, 'cannot wait');
  const location = ast.isOut(node) ? symbols.locationAt(node.place) : undefined;
  return (
    location?.node.module && problemAtKeyword(node, 'out', 'syntax', "'on upgrade' cannot call a service.")
  );
}
