import type { AstNode } from 'langium';
import {
  FoldingRangeKind,
  SymbolKind,
  type DocumentSymbol,
  type FoldingRange,
} from 'vscode-languageserver-types';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { isTopLevelNewloc, keywordRange, rangeOf, testName, testsOf, type Body } from '../language/nodes.js';
import type { SourceFile } from '../language/source-file.js';
import { headerText } from '../language/source-text.js';
import type { KlaimSymbol } from '../language/symbols.js';
import { isClosing, isOpening, tokenBefore } from '../language/syntax/tokens.js';
import type { DeclaredTest } from '../model/test-protocol.js';
import { declarationText } from './describe-symbol.js';

const SYMBOL_KINDS = {
  location: SymbolKind.Namespace,
  param: SymbolKind.Constant,
  proc: SymbolKind.Function,
  variable: SymbolKind.Variable,
};

export function outlineOf({ program, symbols }: Analysis): DocumentSymbol[] {
  const entry = (symbol: KlaimSymbol, extent: AstNode, children?: DocumentSymbol[]): DocumentSymbol => ({
    name: symbol.name,
    detail: symbol.kind === 'variable' ? undefined : declarationText(symbol),
    kind: SYMBOL_KINDS[symbol.kind],
    range: rangeOf(extent),
    selectionRange: rangeOf(symbol.declaration),
    children,
  });
  const variables = new Map<Body, DocumentSymbol[]>();
  for (const symbol of symbols.all) {
    if (symbol.kind !== 'variable') continue;
    if (!variables.has(symbol.body)) variables.set(symbol.body, []);
    variables.get(symbol.body)?.push(entry(symbol, symbol.declaration));
  }
  const declarations = program.elements.flatMap((node): DocumentSymbol[] => {
    if (ast.isTrigger(node) || ast.isAside(node) || ast.isTest(node)) {
      const [keyword, kind] =
        ast.isTrigger(node) || ast.isUpgrade(node)
          ? ['on', SymbolKind.Event]
          : ast.isTest(node)
            ? ['test', SymbolKind.Method]
            : ['always', SymbolKind.Boolean];
      const ranges = { range: rangeOf(node), selectionRange: keywordRange(node, keyword) };
      return [{ name: headerText(node), kind, ...ranges, children: variables.get(node) }];
    }
    const symbol =
      ast.isProc(node) || ast.isParam(node) || isTopLevelNewloc(node) ? symbols.of(node.name) : undefined;
    return symbol ? [entry(symbol, node, ast.isProc(node) ? variables.get(node) : undefined)] : [];
  });
  return declarations.concat(variables.get(program) ?? []);
}

export function declaredTests(file: SourceFile | undefined): DeclaredTest[] {
  return (file ? testsOf(file.program) : []).map((test) => ({ name: testName(test), range: rangeOf(test) }));
}

/** From the tokens, so that folds stay put while the text has errors. */
export function foldsOf({ syntax: { tokens, comments } }: Analysis): FoldingRange[] {
  const folds: FoldingRange[] = [];
  const openLines: number[] = [];
  for (const token of tokens) {
    const line = (token.startLine ?? 1) - 1;
    if (isOpening(token)) openLines.push(line);
    else if (isClosing(token)) folds.push({ startLine: openLines.pop() ?? line, endLine: line - 1 });
  }
  for (const comment of comments) {
    if (tokens[tokenBefore(tokens, comment.startOffset)]?.endLine === comment.startLine) continue;
    const [startLine, endLine] = [(comment.startLine ?? 1) - 1, (comment.endLine ?? 1) - 1];
    const last = folds.at(-1);
    if (last?.kind === FoldingRangeKind.Comment && last.endLine === startLine - 1) last.endLine = endLine;
    else folds.push({ startLine, endLine, kind: FoldingRangeKind.Comment });
  }
  return folds.filter(({ startLine, endLine }) => endLine > startLine);
}
