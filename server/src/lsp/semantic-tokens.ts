import type { AstNode } from 'langium';
import { SemanticTokensBuilder, type SemanticTokens, type SemanticTokensLegend } from 'vscode-languageserver';
import type { Analysis } from '../language/analysis.js';
import * as ast from '../language/generated/ast.js';
import { allNodes, endOf, rangeOf, startOf } from '../language/nodes.js';
import type { KlaimSymbol } from '../language/symbols.js';
import { FUNCTIONS } from '../model/functions.js';

const TYPES = ['namespace', 'variable', 'parameter', 'function', 'property'] as const;
const MODIFIERS = ['declaration', 'readonly', 'defaultLibrary'] as const;

export const LEGEND: SemanticTokensLegend = { tokenTypes: [...TYPES], tokenModifiers: [...MODIFIERS] };

type Look = [type: (typeof TYPES)[number], ...modifiers: (typeof MODIFIERS)[number][]];

/** Colours each name by what it stands for. The TextMate grammar does the rest. */
export function semanticTokensOf({ program, symbols }: Analysis): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  const names = allNodes(program).filter((node) => ast.isName(node) || ast.isReference(node));
  // A deep block is parsed late, and then comes after the place of its `eval`.
  for (const node of names.sort((a, b) => startOf(a) - startOf(b))) {
    const look = lookOf(node, symbols.of(node));
    if (!look) continue;
    const [type, ...modifiers] = look;
    const { line, character } = rangeOf(node).start;
    const bits = modifiers.reduce((sum, modifier) => sum | (1 << MODIFIERS.indexOf(modifier)), 0);
    builder.push(line, character, endOf(node) - startOf(node), TYPES.indexOf(type), bits);
  }
  return builder.build();
}

function lookOf(node: AstNode & { text: string }, symbol: KlaimSymbol | undefined): Look | undefined {
  if (symbol) {
    const look = symbolLook(symbol);
    return node === symbol.declaration ? [...look, 'declaration'] : look;
  }
  if (node.$containerProperty === 'callee')
    return FUNCTIONS.has(node.text) ? ['function', 'defaultLibrary'] : undefined;
  if (node.$containerProperty === 'key' || ast.isColumns(node.$container)) return ['property'];
  return undefined;
}

function symbolLook({ kind, declaration: { $container: binder } }: KlaimSymbol): Look {
  if (kind === 'location' || ast.isNewloc(binder)) return ['namespace'];
  if (kind === 'param') return ['variable', 'readonly'];
  if (kind === 'proc') return ['function'];
  return ast.isParameter(binder) || ast.isClause(binder) || ast.isTrigger(binder)
    ? ['parameter']
    : ['variable'];
}
