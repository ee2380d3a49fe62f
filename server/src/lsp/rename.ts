import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { Position, Range, TextEdit } from 'vscode-languageserver-types';
import { lineOf, rangeOf, WILDCARD } from '../language/nodes.js';
import type { KlaimSymbol, SymbolTable } from '../language/symbols.js';
import { isName, RESERVED_WORDS } from '../language/syntax/tokens.js';
import { FUNCTIONS } from '../model/functions.js';
import { occurrencesOf, symbolAt } from './navigation.js';
import type { Source } from './source.js';

export function renamableRange(source: Source, position: Position): Range | undefined {
  const node = source.nodeAt(position);
  return node && source.analysis.symbols.of(node) && rangeOf(node);
}

export function renameAt(source: Source, position: Position, newName: string): TextEdit[] {
  const symbol = symbolAt(source, position);
  if (!symbol) return [];
  const objection =
    source.analysis.syntax.problems.length > 0
      ? 'Mend the syntax errors first, or a use of the name could be missed.'
      : objectionTo(newName.normalize('NFC'), symbol, source.analysis.symbols);
  if (objection) throw new ResponseError(LSPErrorCodes.RequestFailed, objection);
  return occurrencesOf(symbol).map((name) => ({ range: rangeOf(name), newText: newName }));
}

function objectionTo(name: string, symbol: KlaimSymbol, symbols: SymbolTable): string | undefined {
  if (RESERVED_WORDS.has(name)) return `'${name}' is a reserved word.`;
  if (!isName(name) || name === WILDCARD)
    return 'A name is made of letters, digits and _, and does not start with a digit.';
  if (symbol.kind === 'proc' && FUNCTIONS.has(name)) return `'${name}' is a built-in function.`;
  const rival = symbols.all.find(
    (other) => other !== symbol && other.name === name && sharesNames(symbol, other),
  );
  return rival && `'${name}' is already a ${rival.kind}, on line ${lineOf(rival.declaration)}.`;
}

function sharesNames(a: KlaimSymbol, b: KlaimSymbol): boolean {
  if (a.kind === 'proc' || b.kind === 'proc') return a.kind === b.kind;
  return a.kind !== 'variable' || b.kind !== 'variable' || a.body === b.body;
}
