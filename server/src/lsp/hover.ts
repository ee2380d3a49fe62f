import type { AstNode } from 'langium';
import type { Hover, Position } from 'vscode-languageserver-types';
import { Layout } from '../compiler/layout.js';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { isTopLevelNewloc, startOf, WILDCARD } from '../language/nodes.js';
import { tokenRange } from '../language/syntax/tokens.js';
import { FUNCTIONS } from '../model/functions.js';
import { describeComponent } from './describe-component.js';
import { describeFunction, describeSymbol } from './describe-symbol.js';
import type { Source } from './source.js';

export function hoverAt(source: Source, position: Position): Hover | undefined {
  const token = source.tokenAt(position);
  const node = source.ownerOf(token);
  if (!token || !node) return undefined;

  const meaning = meaningOf(node, source.analysis);
  const component = Layout.of(source.analysis).around(node);
  // A statement that begins with a name has no keyword to hover on.
  const showsComponent = component && (!meaning || startOf(component.node) === token.startOffset);
  const sections = [showsComponent && describeComponent(component, source.analysis), meaning].filter(Boolean);
  if (sections.length === 0) return undefined;
  return { contents: { kind: 'markdown', value: sections.join('\n\n---\n\n') }, range: tokenRange(token) };
}

function meaningOf(node: AstNode, analysis: Analysis): string | undefined {
  const isDetail = node.$containerProperty === 'kind' || node.$containerProperty === 'field';
  const declaration = isDetail ? node.$container : node;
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
  if (ast.isSelf(node)) {
    return '`self` is the location where this process runs: that of its `eval` or, for the main process and triggers, a plain location named `self`.';
  }
  if (ast.isNil(node)) return '`nil` ends this process. It has no component.';
  return ast.isReference(node) && node.text === WILDCARD
    ? '`_` matches any value and binds nothing.'
    : undefined;
}
