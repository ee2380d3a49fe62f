import { LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import type { Position, Range, TextEdit } from 'vscode-languageserver-types';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { inputNamesOf, isInputName } from '../language/inputs.js';
import { endOf, rangeOf, startOf, WILDCARD } from '../language/nodes.js';
import type { ProgramFiles } from '../language/program-files.js';
import { lineSeenFrom } from '../language/source-file.js';
import { SLEEP, type KlaimSymbol, type NameNode } from '../language/symbols.js';
import { stringValue } from '../language/syntax/literals.js';
import { isName, RESERVED_WORDS, tokenBefore } from '../language/syntax/tokens.js';
import { FUNCTIONS } from '../model/functions.js';
import { inputNamesAt, occurrencesIn, symbolAt } from './navigation.js';
import type { Source } from './source.js';

export function renamableRange(source: Source, position: Position): Range | undefined {
  const node = source.nodeAt(position);
  return node && (source.analysis.symbols.of(node) ?? isInputName(node)) ? rangeOf(node) : undefined;
}

/** The edits, by URI. `users` are the other files that know the name. */
export function renameAt(
  source: Source,
  position: Position,
  newName: string,
  users: readonly Source[] = [],
): Record<string, TextEdit[]> {
  const symbol = symbolAt(source, position);
  const name = newName.normalize('NFC');
  if (!symbol) return renameInput(source, inputNamesAt(source, position), name);
  const changes: Record<string, TextEdit[]> = {};
  for (const each of [source, ...users]) {
    refuseIf(objectionToText(name, symbol.name, each, source) ?? objectionTo(name, symbol, each, source));
    const edits = occurrencesIn(each, symbol).map((node) => renamed(each, node, name));
    if (edits.length > 0) changes[each.document.uri] = edits;
  }
  return changes;
}

function refuseIf(objection: string | undefined): void {
  if (objection) throw new ResponseError(LSPErrorCodes.RequestFailed, objection);
}

/** As with a param or an output, the command line then takes the new name. */
function renameInput(source: Source, names: readonly ast.Name[], name: string): Record<string, TextEdit[]> {
  const old = names[0]?.text;
  if (old === undefined) return {};
  refuseIf(objectionToText(name, old, source, source));
  if (name !== old && inputNamesOf(source.analysis.elements).includes(name))
    refuseIf(`'${name}' is already an input, and the triggers of one input get the same records.`);
  return { [source.document.uri]: names.map((node) => ({ range: rangeOf(node), newText: name })) };
}

/** An input's parameter goes on reading the same column or key, which is in quotes while the two names differ. */
function renamed(source: Source, node: NameNode, name: string): TextEdit {
  const [parameter, range] = [node.$container, rangeOf(node)];
  if (!ast.isParameter(parameter) || !ast.isInputTrigger(parameter.$container) || name === node.text)
    return { range, newText: name };
  if (!parameter.field) return { range, newText: `"${node.text}" as ${name}` };

  const { comments } = source.analysis.syntax;
  const holdsComment = tokenBefore(comments, startOf(parameter)) < tokenBefore(comments, startOf(node));
  const dropsQuotes = stringValue(parameter.field.text) === name && !holdsComment;
  return { range: dropsQuotes ? source.range(startOf(parameter), endOf(node)) : range, newText: name };
}

/** What speaks against the new name, whatever it is to stand for. */
function objectionToText(
  name: string,
  old: string,
  { analysis, file }: Source,
  asker: Source,
): string | undefined {
  if (
    analysis.syntax.problems.length > 0 &&
    (file === asker.file || file.text.normalize('NFC').includes(old))
  )
    return `Mend the syntax errors${file === asker.file ? '' : ` in ${file.name}`} first, or a use of the name could be missed.`;
  if (RESERVED_WORDS.has(name)) return `'${name}' is a reserved word.`;
  if (!isName(name) || name === WILDCARD)
    return 'A name is made of letters, digits and _, and does not start with a digit.';
  return undefined;
}

/** What speaks against the name in one program, told to someone who is in `asker`. */
function objectionTo(
  name: string,
  renamed: KlaimSymbol,
  { analysis }: Source,
  asker: Source,
): string | undefined {
  const { symbols, nodes, files } = analysis;
  const symbol = symbols.of(renamed.declaration) ?? renamed;
  const seeing = nodes.filter((node) => ast.isCall(node) && files.sees(node, symbol.declaration));
  if (
    symbol.kind === 'proc' &&
    name !== symbol.name &&
    (FUNCTIONS.has(name) || name === SLEEP) &&
    isCalled(name, seeing)
  )
    return `The program uses the built-in '${name}', which a proc of that name would hide.`;
  const rival = symbols.all.find(
    (other) => other !== symbol && other.name === name && sharesNames(symbol, other, files),
  );
  return (
    rival &&
    `'${name}' is already a ${rival.kind}, on ${lineSeenFrom(asker.file.program, rival.declaration)}.`
  );
}

function isCalled(name: string, nodes: Analysis['nodes']): boolean {
  return nodes.some((node) => ast.isCall(node) && node.callee?.text === name);
}

function sharesNames(a: KlaimSymbol, b: KlaimSymbol, files: ProgramFiles): boolean {
  if (a.kind === 'proc' || b.kind === 'proc') return a.kind === b.kind;
  if (a.kind === 'variable' && b.kind === 'variable') return a.body === b.body;
  if (a.kind === 'variable') return files.sees(a.declaration, b.declaration);
  return b.kind !== 'variable' || files.sees(b.declaration, a.declaration);
}
