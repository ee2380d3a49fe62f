import type { AstNode } from 'langium';
import type { TextEdit } from 'vscode-languageserver-types';
import * as ast from '../../language/generated/ast.js';
import { allNodes, bodyOf, endOf, isTopLevelNewloc, startOf } from '../../language/nodes.js';
import type { LocationSymbol, ParamSymbol } from '../../language/symbols.js';
import { counted, shortened } from '../../model/prose.js';
import type { Source } from '../source.js';
import { StatementEditor, type Fix } from './edits.js';
import { columnsFor, firstRowAmong } from './stream-fixes.js';

export function addNewlocFixes(source: Source, { text: name }: ast.Reference, isPreferred: boolean): Fix[] {
  const missing = source.analysis.problems.flatMap(({ code, node, file }) =>
    code === 'undeclared-location' && !file && ast.isReference(node) && !source.analysis.symbols.of(node)
      ? [node]
      : [],
  );
  const uses = missing.filter(({ text }) => text === name);
  const row = firstRowAmong(uses);
  // As a value, the name is reported as a variable.
  const mentions = allNodes(source.analysis.program).filter(
    (node) => ast.isReference(node) && node.text === name,
  );
  const fixes: Fix[] = ['sql', 'service', ...(row ? [`output${columnsFor(row)}`] : [])].map((kind) => ({
    title: `Add newloc(${name}:${shortened(kind, 60)})`,
    edits: [amongNewlocs(source, [`newloc(${name}:${kind})`], mentions)],
    isPreferred: isPreferred && kind === 'sql',
  }));
  const names = [...new Set(missing.map(({ text }) => text))];
  if (names.length === 1) return fixes;
  const all = amongNewlocs(
    source,
    names.map((each) => `newloc(${each}:sql)`),
    missing,
  );
  return [
    ...fixes,
    { title: `Add all missing newlocs (${counted(names.length, 'location')})`, edits: [all] },
  ];
}

export function moveUpFix(
  source: Source,
  { name, node, reads }: LocationSymbol | ParamSymbol,
  use: AstNode,
): Fix {
  const editor = new StatementEditor(source);
  const [removal, text] = editor.cut(node);
  const insertion = ast.isParam(node)
    ? editor.insertBefore(topLevelOf(use), [text])
    : amongNewlocs(source, [text], reads);
  return {
    title: `Move ${ast.isParam(node) ? `param ${name}` : `newloc(${name})`} up`,
    edits: [insertion, removal],
    isPreferred: true,
  };
}

/** After the last `newloc` that all the uses can see, or else where the first one belongs: below the uses and params. */
function amongNewlocs(source: Source, statements: readonly string[], uses: readonly AstNode[]): TextEdit {
  const { elements } = source.analysis.program;
  const editor = new StatementEditor(source);
  const limit = uses.reduce(
    (first, use) => (ast.isProgram(bodyOf(use)) ? Math.min(first, startOf(topLevelOf(use))) : first),
    Infinity,
  );
  const neighbour = elements.findLast((element) => isTopLevelNewloc(element) && endOf(element) <= limit);
  if (neighbour) return editor.insertAfter(neighbour, statements);
  const firstCode = elements.find(
    (element) => !(ast.isParam(element) || ast.isUse(element)) || startOf(element) >= limit,
  );
  return editor.insertBefore(firstCode as AstNode, statements);
}

function topLevelOf(node: AstNode): AstNode {
  return node.$container && !ast.isProgram(node.$container) ? topLevelOf(node.$container) : node;
}
