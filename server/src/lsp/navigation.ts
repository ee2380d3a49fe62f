import { AstUtils } from 'langium';
import {
  DocumentHighlightKind,
  Range,
  type DocumentHighlight,
  type Location,
  type Position,
} from 'vscode-languageserver-types';
import * as ast from '../language/generated/ast.js';
import { isInputName } from '../language/inputs.js';
import { isTemplate, keywordRange, rangeOf, startOf, verbOf } from '../language/nodes.js';
import type { KlaimSymbol, NameNode } from '../language/symbols.js';
import type { Source } from './source.js';

export function symbolAt(source: Source, position: Position): KlaimSymbol | undefined {
  return source.analysis.symbols.of(source.nodeAt(position));
}

export function occurrencesOf({ writes, reads }: KlaimSymbol): NameNode[] {
  return [...writes, ...reads].sort((a, b) => startOf(a) - startOf(b));
}

/** Those in the source's own file, of a symbol that any program has resolved. */
export function occurrencesIn(source: Source, { declaration }: KlaimSymbol): NameNode[] {
  const symbol = source.analysis.symbols.of(declaration);
  return symbol ? occurrencesOf(symbol).filter((name) => source.holds(name)) : [];
}

/** At the name of an input, all that name it: its triggers and the `after`s. Only the file's own triggers run. */
export function inputNamesAt(source: Source, position: Position): ast.Name[] {
  const name = source.nodeAt(position);
  if (!isInputName(name)) return [];
  return source.analysis.nodes.filter(isInputName).filter(({ text }) => text === name.text);
}

function declaresInput(name: ast.Name): boolean {
  return ast.isInputTrigger(name.$container);
}

/** From a name, its declaration. From an operation's keyword, its partners. From a `use`, its file. */
export function definitionsAt(source: Source, position: Position): Location[] {
  const use = AstUtils.getContainerOfType(source.nodeAt(position), ast.isUse);
  const used = use && source.analysis.files.targetOf(use);
  if (used) return [source.locationOf(used.program, Range.create(0, 0, 0, 0))];
  const symbol = symbolAt(source, position);
  return symbol ? [source.locationOf(symbol.declaration)] : relativesAt(source, position, declaresInput);
}

/** `users` are the other files that know the name. */
export function referencesAt(
  source: Source,
  position: Position,
  includeDeclaration: boolean,
  users: readonly Source[] = [],
): Location[] {
  const symbol = symbolAt(source, position);
  if (!symbol) return relativesAt(source, position, (name) => includeDeclaration || !declaresInput(name));
  return [source, ...users].flatMap((each) =>
    occurrencesIn(each, symbol)
      .filter((name) => includeDeclaration || name !== symbol.declaration)
      .map((name) => each.locationOf(name)),
  );
}

export function highlightsAt(source: Source, position: Position): DocumentHighlight[] {
  const symbol = symbolAt(source, position);
  if (!symbol) {
    return relativesAt(source, position, () => true)
      .filter(({ uri }) => uri === source.document.uri)
      .map(({ range }) => ({ range, kind: DocumentHighlightKind.Text }));
  }
  const writes = new Set(symbol.writes);
  return occurrencesIn(source, symbol).map((name) => ({
    range: rangeOf(name),
    kind: writes.has(name) ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
  }));
}

/** For what is no symbol: an operation's partners, or the wanted names of an input. */
function relativesAt(source: Source, position: Position, isWanted: (name: ast.Name) => boolean): Location[] {
  const names = inputNamesAt(source, position).filter(isWanted);
  return [...names.map((name) => source.locationOf(name)), ...partnersAt(source, position)];
}

/** For a template, the operations that could put a tuple for it; for those, the templates that they could feed. */
function partnersAt(source: Source, position: Position): Location[] {
  const access = source.nodeAt(position);
  if (!ast.isAccess(access)) return [];
  const { flow, accesses } = source.analysis;
  const partners = new Set<ast.Access>(
    isTemplate(access) ? flow.feedersOf(access) : flow.fedBy(access, accesses.filter(isTemplate)),
  );
  return accesses
    .filter((other) => partners.has(other))
    .map((partner) => source.locationOf(partner, keywordRange(partner, verbOf(partner))));
}
