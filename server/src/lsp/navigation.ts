import {
  DocumentHighlightKind,
  type DocumentHighlight,
  type Position,
  type Range,
} from 'vscode-languageserver-types';
import * as ast from '../language/generated/ast.js';
import { isTemplate, keywordRange, rangeOf, startOf, verbOf } from '../language/nodes.js';
import type { KlaimSymbol, NameNode } from '../language/symbols.js';
import type { Source } from './source.js';

export function symbolAt(source: Source, position: Position): KlaimSymbol | undefined {
  return source.analysis.symbols.of(source.nodeAt(position));
}

export function occurrencesOf({ writes, reads }: KlaimSymbol): NameNode[] {
  return [...writes, ...reads].sort((a, b) => startOf(a) - startOf(b));
}

/** From a name, its declaration. From an operation's keyword, its partners. */
export function definitionsAt(source: Source, position: Position): Range[] {
  const symbol = symbolAt(source, position);
  return symbol ? [rangeOf(symbol.declaration)] : partnersAt(source, position);
}

export function referencesAt(source: Source, position: Position, includeDeclaration: boolean): Range[] {
  const symbol = symbolAt(source, position);
  if (!symbol) return partnersAt(source, position);
  return occurrencesOf(symbol)
    .filter((name) => includeDeclaration || name !== symbol.declaration)
    .map(rangeOf);
}

export function highlightsAt(source: Source, position: Position): DocumentHighlight[] {
  const symbol = symbolAt(source, position);
  if (!symbol)
    return partnersAt(source, position).map((range) => ({ range, kind: DocumentHighlightKind.Text }));
  const writes = new Set(symbol.writes);
  return occurrencesOf(symbol).map((name) => ({
    range: rangeOf(name),
    kind: writes.has(name) ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
  }));
}

/** For a template, the operations that could put a tuple for it; for those, the templates that they could feed. */
function partnersAt(source: Source, position: Position): Range[] {
  const access = source.nodeAt(position);
  if (!ast.isAccess(access)) return [];
  const { flow, accesses } = source.analysis;
  const partners: ast.Access[] = isTemplate(access)
    ? [...new Set(flow.feedersOf(access))]
    : flow.fedBy(access, accesses.filter(isTemplate));
  return partners
    .sort((a, b) => startOf(a) - startOf(b))
    .map((partner) => keywordRange(partner, verbOf(partner)));
}
