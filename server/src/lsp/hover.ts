import { AstUtils, type AstNode } from 'langium';
import type { Hover, Position } from 'vscode-languageserver-types';
import { Layout } from '../compiler/layout.js';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { isTopLevelNewloc, startOf, WILDCARD } from '../language/nodes.js';
import { tokenRange } from '../language/syntax/tokens.js';
import { FUNCTIONS } from '../model/functions.js';
import { describeComponent } from './describe-component.js';
import { describeStreamWord, streamNote } from './describe-stream.js';
import { describeFunction, describeSymbol, describeUse } from './describe-symbol.js';
import type { Source } from './source.js';

/** By the type of their node, the words that have no component. */
const WORDS = new Map([
  [
    'Self',
    '`self` is the location where this process runs: that of its `eval` or, for the main process and triggers, a plain location named `self`.',
  ],
  ['Nil', '`nil` ends this process. It has no component.'],
  [
    'Eventually',
    '`eventually` runs its block, and claims that a process which enters it also leaves it, on every fair schedule. Only Verify checks the claim. It has no component.',
  ],
  [
    'Invariant',
    '`always` is an invariant: its block runs in one go and must not fail. Verify checks it in every state, the debugger after every step, and a run at its finish. It is no part of the topology.',
  ],
  [
    'Upgrade',
    '`on upgrade` converts the tuples of a stored run when `--upgrade` hands it to this program. It runs once, alone and without waiting, and only if its text differs from the stored one. It is no part of the topology.',
  ],
  [
    'Test',
    "`test` is a main process that runs in place of the file's own, on empty spaces and without triggers. It passes if no schedule meets a fault, and every fair one comes to its closing brace.",
  ],
  [
    'ProcValue',
    '`proc P(…)` is a value that holds a proc and its arguments, which are evaluated now. It can travel in a tuple, and `eval` starts it.',
  ],
]);

const OPENING = 'This opens a block of a `choose`, and has no component of its own: the CHOOSEbolt runs it.';

/** `columnNote` is what the input's file says of the name. */
export function hoverAt(source: Source, position: Position, columnNote?: string): Hover | undefined {
  const token = source.tokenAt(position);
  const node = source.ownerOf(token);
  if (!token || !node) return undefined;

  const layout = Layout.around(source.analysis, node);
  const component = ast.isTest(node) || ast.isTest(node.$container) ? undefined : layout.around(node);
  const meaning = ast.isNil(component?.node)
    ? undefined
    : (describeStreamWord(node, token.image, source.analysis) ?? meaningOf(node, source.analysis));
  const isOpening = layout.isOpening(
    node.$containerProperty === 'callee' ? (node.$container as AstNode) : node,
  );
  // A statement that begins with a name has no keyword to hover on.
  const showsComponent = component && (!meaning || startOf(component.node) === token.startOffset);
  const sections = [
    isOpening && OPENING,
    showsComponent && describeComponent(component, layout, source.analysis),
    meaning,
    streamNote(node, token.image, source.analysis),
    columnNote,
  ].filter(Boolean);
  if (sections.length === 0) return undefined;
  return { contents: { kind: 'markdown', value: sections.join('\n\n---\n\n') }, range: tokenRange(token) };
}

function meaningOf(node: AstNode, analysis: Analysis): string | undefined {
  const use = AstUtils.getContainerOfType(node, ast.isUse);
  if (use) return describeUse(use, analysis);
  const isDetail = node.$containerProperty === 'kind' || node.$containerProperty === 'field';
  const declaration =
    AstUtils.getContainerOfType(node, ast.isColumns)?.$container ?? (isDetail ? node.$container : node);
  const isDeclaration =
    ast.isProc(declaration) ||
    ast.isParam(declaration) ||
    ast.isParameter(declaration) ||
    isTopLevelNewloc(declaration);
  const symbol = analysis.symbols.of(isDeclaration ? declaration.name : node);
  if (symbol) return describeSymbol(symbol, analysis);

  if (ast.isName(node) && ast.isCall(node.$container)) {
    const signature = FUNCTIONS.get(node.text);
    return signature && describeFunction(node.text, signature);
  }
  return ast.isReference(node) && node.text === WILDCARD
    ? '`_` matches any value and binds nothing.'
    : WORDS.get(node.$type);
}
