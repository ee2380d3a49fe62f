import { AstUtils, type AstNode } from 'langium';
import type { TextEdit } from 'vscode-languageserver-types';
import * as ast from '../../language/generated/ast.js';
import { allNodes, columnsOf, endOf, rangeOf, startOf } from '../../language/nodes.js';
import { shortened } from '../../model/prose.js';
import type { Source } from '../source.js';
import { replace, type Fix } from './edits.js';

/** `(a, b)`, named after the fields as far as they tell. The `kept` names come first. */
export function columnsFor({ fields }: ast.Out, kept: readonly string[] = []): string {
  const names = [...kept];
  for (const field of fields.slice(kept.length)) {
    const name = nameIn(field);
    const isTaken = (text: string): boolean => names.includes(text) || names.includes(`"${text}"`);
    let fresh = name ?? `column${names.length + 1}`;
    for (let number = 2; isTaken(fresh); number++) fresh = `${name ?? 'column'}${number}`;
    names.push(fresh);
  }
  return `(${names.join(', ')})`;
}

/** The one name that a field reads, as in `start` or `date(start)`. */
function nameIn(field: ast.Field): string | undefined {
  const [name, another] = allNodes(field).filter(ast.isReference);
  return another ? undefined : name?.text;
}

/** The first of the uses, if all are `out`s of one length. */
export function firstRowAmong(uses: readonly AstNode[]): ast.Out | undefined {
  const users = uses.map(({ $container }) => (ast.isPlace($container) ? $container.$container : undefined));
  const [first] = users;
  const width = ast.isOut(first) ? first.fields.length : 0;
  return width > 0 && users.every((user) => ast.isOut(user) && user.fields.length === width)
    ? (first as ast.Out)
    : undefined;
}

export function outputFixes(source: Source, node: AstNode): Fix[] {
  const { symbols } = source.analysis;
  const declaration = ast.isNewloc(node.$container) && !ast.isOut(node) ? node.$container : undefined;
  if (declaration?.kind && ast.isColumns(node))
    return [{ title: 'Make it an output', edits: [replace(declaration.kind, 'output')], isPreferred: true }];
  const output = ast.isOut(node) ? symbols.outputAt(node.place) : symbols.of(declaration?.name);
  if (output?.kind !== 'location' || !source.holds(output.node)) return [];

  const fixes: Fix[] = [];
  const { kind, columns, module } = output.node;
  const row = firstRowAmong(output.reads);
  if (row && kind) {
    const isShorter = row.fields.length < columnsOf(output.node).length;
    const text = columnsFor(row, isShorter ? [] : columns?.names.map((name) => name.text));
    const edit = { range: source.range(endOf(kind), endOf(columns ?? module ?? kind)), newText: text };
    fixes.push({ title: `Give '${output.name}' the columns ${shortened(text, 60)}`, edits: [edit] });
  }
  const last = ast.isOut(node) ? node.fields.at(-1) : undefined;
  const missing = columnsOf(output.node).length - (last?.$containerIndex ?? 0) - 1;
  if (last && missing > 0) {
    const edit = { range: source.range(endOf(last)), newText: ', null'.repeat(missing) };
    fixes.push({ title: 'Fill the row up with null', edits: [edit] });
  }
  return fixes;
}

/** The wait and all that follows it become a process of their own, unless that would assign to an outer variable. */
export function waitInParFix(source: Source, wait: AstNode): Fix[] {
  const first = AstUtils.getContainerOfType(
    wait,
    (node): node is ast.Statement =>
      ast.isInputTrigger(node.$container?.$container) && ast.isBlock(node.$container),
  );
  if (!first) return [];
  const moved = (first.$container as ast.Block).statements.slice(first.$containerIndex);
  const assignsOutwards = (node: AstNode): boolean =>
    ast.isAssignment(node) &&
    startOf(source.analysis.symbols.of(node.name)?.declaration ?? node) < startOf(first);
  if (moved.flatMap((statement) => allNodes(statement)).some(assignsOutwards)) return [];
  return [
    { title: 'Wait in a par, with all that follows', edits: inPar(source, first, moved.at(-1) ?? first) },
  ];
}

function inPar(source: Source, first: AstNode, last: AstNode): TextEdit[] {
  const { document, lineEnding } = source;
  const start = { line: rangeOf(first).start.line, character: 0 };
  const end = { line: rangeOf(last).end.line + 1, character: 0 };
  const indent = document.getText({ start, end: rangeOf(first).start });
  const rest = document.getText({ start: rangeOf(last).end, end });
  if (indent.trim() !== '' || !/^[\s.;]*(\/\/.*\s*)?$/.test(rest)) {
    return [
      { range: source.range(startOf(first)), newText: 'par { ' },
      { range: source.range(endOf(last)), newText: ' }' },
    ];
  }
  const deeper = document.getText({ start, end }).replace(/^(?=.)/gm, indent || '  ');
  return [{ range: { start, end }, newText: `${indent}par {${lineEnding}${deeper}${indent}}${lineEnding}` }];
}
