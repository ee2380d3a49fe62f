import { AstUtils, type AstNode } from 'langium';
import { CodeActionKind, type CodeAction, type Range } from 'vscode-languageserver-types';
import * as ast from '../../language/generated/ast.js';
import { WILDCARD } from '../../language/nodes.js';
import type { Problem } from '../../language/problem.js';
import { canBecomeFormal } from '../../language/resolve-names.js';
import type { SourceFile } from '../../language/source-file.js';
import type { KlaimSymbol } from '../../language/symbols.js';
import { shortened } from '../../model/prose.js';
import { ownProblems, toDiagnostic } from '../diagnostics.js';
import { overlaps, type Source } from '../source.js';
import { addNewlocFixes, moveUpFix } from './declaration-fixes.js';
import { replace, StatementEditor, type Fix } from './edits.js';
import { openingOut } from './opening-out.js';
import { outputFixes, waitInParFix } from './stream-fixes.js';
import { addUseFixes } from './use-fixes.js';

/** A selection over a whole file of mistakes gets fixes for the first few. */
const MOST_PROBLEMS = 20;

/** `candidates` are the files that a missing name may be in. */
export function quickFixesIn(
  source: Source,
  range: Range,
  candidates: readonly SourceFile[] = [],
): CodeAction[] {
  const problems = ownProblems(source.analysis)
    .filter((problem) => overlaps(problem.range, range))
    .slice(0, MOST_PROBLEMS);
  const actions = problems.flatMap((problem) =>
    withUses(addUseFixes(source, problem, candidates), fixesFor(source, problem)).map(
      ({ title, edits, isPreferred }) => ({
        title,
        kind: CodeActionKind.QuickFix,
        diagnostics: [toDiagnostic(problem)],
        edit: { changes: { [source.document.uri]: edits } },
        isPreferred,
      }),
    ),
  );
  return [...new Map(actions.map((action) => [JSON.stringify(action.edit), action])).values()];
}

/** A name that another file has is likelier to be meant than a near one or a new one. */
function withUses(uses: Fix[], others: Fix[]): Fix[] {
  return uses.length === 0 ? others : [...uses, ...others.map((fix) => ({ ...fix, isPreferred: false }))];
}

export function fixesFor(source: Source, { code, node, suggestion, repair }: Problem): Fix[] {
  if (repair) return [{ ...repair, isPreferred: true }];
  if (!node) return [];
  const symbol = source.analysis.symbols.of(node);
  const nearName =
    suggestion === undefined
      ? []
      : [
          {
            title: code === 'bad-use' ? `Change to ${suggestion}` : `Change to '${suggestion}'`,
            edits: [replace(node, suggestion)],
            isPreferred: true,
          },
        ];
  switch (code) {
    case 'undeclared-location':
    case 'unbound-variable':
      if (!ast.isReference(node)) return [];
      if (symbol?.kind === 'location' || symbol?.kind === 'param')
        return canMoveUp(symbol, node) ? [moveUpFix(source, symbol, node)] : [];
      return [
        ...nearName,
        ...(code === 'unbound-variable'
          ? formalFix(node, !suggestion)
          : addNewlocFixes(source, node, !suggestion)),
      ];
    case 'bad-call':
    case 'bad-use':
    case 'bad-input':
      return nearName;
    case 'bad-output':
      return outputFixes(source, node);
    case 'per-waits':
      return waitInParFix(source, node);
    case 'input-first':
      return ast.isTake(node) ? openingOutFix(source, node) : [];
    case 'unused':
      return symbol && !symbol.writes.some((name) => shieldsWait(name.$container, source))
        ? [unusedFix(source, symbol)]
        : [];
    default:
      return [];
  }
}

/** A param that uses itself cannot be helped by moving. */
function canMoveUp({ node }: KlaimSymbol & { node: AstNode }, use: ast.Reference): boolean {
  return !AstUtils.hasContainerOfType(use, (container) => container === node);
}

function formalFix(reference: ast.Reference, isPreferred: boolean): Fix[] {
  const { text } = reference;
  return canBecomeFormal(reference)
    ? [{ title: `Bind it: !${text}`, edits: [replace(reference, `!${text}`)], isPreferred }]
    : [];
}

function openingOutFix(source: Source, take: ast.Take): Fix[] {
  const out = openingOut(take, source.analysis);
  if (!out) return [];
  const edits = [new StatementEditor(source).insertBefore(take, [out])];
  return [{ title: `Insert ${shortened(out, 60)}`, edits, isPreferred: true }];
}

/** Without this `newloc`, its block of a `choose` would open with a wait, and no longer be always ready. */
function shieldsWait(binder: AstNode, { analysis }: Source): boolean {
  const block = binder.$container;
  if (!ast.isNewloc(binder) || !ast.isBlock(block) || !ast.isChoose(block.$container)) return false;
  const first = block.statements.find((statement) => !ast.isNewloc(statement));
  return ast.isTake(first) || analysis.symbols.isSleep(first);
}

function unusedFix(source: Source, symbol: KlaimSymbol): Fix {
  const editor = new StatementEditor(source);
  if (symbol.kind !== 'variable')
    return { title: `Remove the ${symbol.kind} '${symbol.name}'`, edits: [editor.remove(symbol.node)] };
  const edits = symbol.writes.map((name) => {
    const binder = name.$container;
    if (ast.isNewloc(binder)) return editor.remove(binder);
    return replace(ast.isFormal(binder) && !binder.type ? binder : name, WILDCARD);
  });
  const title = ast.isNewloc(symbol.declaration.$container)
    ? `Remove the location '${symbol.name}'`
    : `Replace '${symbol.name}' with _`;
  return { title, edits };
}
