import { isAstNode, type AstNode } from 'langium';
import type { Range } from 'vscode-languageserver-types';
import * as ast from './generated/ast.js';
import { stringValue } from './syntax/literals.js';

const NOWHERE: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

export function rangeOf(node: AstNode): Range {
  return node.$cstNode?.range ?? NOWHERE;
}

export function startOf(node: AstNode): number {
  return node.$cstNode?.offset ?? 0;
}

export function endOf(node: AstNode): number {
  return node.$cstNode?.end ?? 0;
}

/** Counted from 1, for messages. */
export function lineOf(node: AstNode): number {
  return rangeOf(node).start.line + 1;
}

/** The node and all below it, in source order. Several times faster than Langium's streams. */
export function allNodes(root: AstNode, found: AstNode[] = []): AstNode[] {
  found.push(root);
  for (const key of Object.keys(root)) {
    if (key.startsWith('$')) continue;
    const child: unknown = root[key as keyof AstNode];
    if (Array.isArray(child)) {
      for (const item of child) if (isAstNode(item)) allNodes(item, found);
    } else if (isAstNode(child)) {
      allNodes(child, found);
    }
  }
  return found;
}

export const WILDCARD = '_';

/** The term that an expression consists of, if it has no operator or index. */
export function soleTerm(node: AstNode | undefined): ast.Term | undefined {
  if (!ast.isExpression(node) || node.operands.length !== 1 || node.whenTrue) return undefined;
  const [operand] = node.operands;
  return operand?.prefixes.length === 0 && operand.indexes.length === 0 ? operand.base : undefined;
}

/** The expression that a term is the whole of. */
export function wholeExpression(term: AstNode): ast.Expression | undefined {
  const expression = term.$container?.$container;
  return soleTerm(expression) === term ? (expression as ast.Expression) : undefined;
}

export function isWildcard(field: ast.Field): boolean {
  const term = soleTerm(field);
  return ast.isReference(term) && term.text === WILDCARD;
}

export type Template = ast.Take | ast.Probe | ast.ReadAll;

export function isTemplate(node: unknown): node is Template {
  return ast.isTake(node) || ast.isProbe(node) || ast.isReadAll(node);
}

/** The probe that a condition begins with. */
export interface Guard {
  readonly probe: ast.Probe;
  readonly isNegated: boolean;
  /** There is nothing around it but `not` and brackets. */
  readonly isAlone: boolean;
}

export function guardOf(condition: ast.Expression | undefined): Guard | undefined {
  const operand = condition?.operands[0];
  if (!condition || !operand) return undefined;
  const { base, prefixes, indexes } = operand;
  const inner = ast.isProbe(base)
    ? { probe: base, isNegated: false, isAlone: true }
    : guardOf(ast.isGroup(base) ? base.inner : undefined);
  if (!inner) return undefined;
  const hasCompany = condition.operands.length > 1 || condition.whenTrue !== undefined || indexes.length > 0;
  return {
    probe: inner.probe,
    isNegated: inner.isNegated !== (prefixes.length % 2 === 1),
    isAlone: inner.isAlone && !hasCompany && !prefixes.includes('-'),
  };
}

export function verbOf(access: ast.Access): string {
  return ast.isTake(access) || ast.isProbe(access) ? access.verb : access.$type.toLowerCase();
}

/** The range of the keyword that a node starts with. */
export function keywordRange(node: AstNode, keyword: string): Range {
  const { start } = rangeOf(node);
  return { start, end: { line: start.line, character: start.character + keyword.length } };
}

export function isTopLevelNewloc(node: unknown): node is ast.Newloc & { $container: ast.Program } {
  return ast.isNewloc(node) && ast.isProgram(node.$container);
}

export function serviceOf(newloc: ast.Newloc): 'built-in' | 'module' | undefined {
  if (newloc.kind?.text !== 'service') return undefined;
  return newloc.module ? 'module' : 'built-in';
}

export function isOutput(newloc: ast.Newloc): boolean {
  return newloc.kind?.text === 'output';
}

export function columnsOf({ columns }: ast.Newloc): string[] {
  return (columns?.names ?? []).map((name) => (ast.isName(name) ? name.text : stringValue(name.text)));
}

export function clauseOf({ clauses }: ast.InputTrigger, word: ast.Clause['word']): ast.Clause | undefined {
  return clauses.find((clause) => clause.word === word);
}

/** The text that a hashmap belongs to. The program stands for its main process. */
export type Body = ast.Program | DeclaredBody;
export type DeclaredBody = ast.Proc | ast.Trigger | ast.Aside | ast.Test;
/** What a run begins with. */
export type Main = ast.Program | ast.Test;

export function isMain(node: unknown): node is Main {
  return ast.isProgram(node) || ast.isTest(node);
}

export function isDeclaredBody(node: unknown): node is DeclaredBody {
  return ast.isProc(node) || ast.isTrigger(node) || ast.isAside(node) || ast.isTest(node);
}

export function bodyOf(node: AstNode): Body {
  let current = node;
  while (current.$container && current.$container.$type !== 'Program') current = current.$container;
  return isDeclaredBody(current) ? current : ((current.$container ?? current) as ast.Program);
}

export function statementsOf(body: Body): ast.Statement[] {
  return ast.isProgram(body)
    ? body.elements.filter(
        (element): element is ast.Statement => ast.isStatement(element) && !isTopLevelNewloc(element),
      )
    : (body.body?.statements ?? []);
}

/** Those of one run: its main process, then procs and triggers in source order, then asides. A test has no triggers. */
export function bodiesOf(main: Main, elements: readonly ast.Element[]): Body[] {
  const running = elements.filter(
    (element): element is ast.Proc | ast.Trigger =>
      ast.isProc(element) || (ast.isTrigger(element) && !ast.isTest(main)),
  );
  return [
    main,
    ...running,
    ...elements.filter(ast.isInvariant),
    ...(ast.isTest(main) ? [] : elements.filter(ast.isUpgrade)),
  ];
}

export function testsOf(program: ast.Program): ast.Test[] {
  return program.elements.filter(ast.isTest);
}

export function testName({ name }: ast.Test): string {
  return name ? stringValue(name.text) : '';
}

export function testNamed(program: ast.Program, name: string | undefined): ast.Test | undefined {
  return testsOf(program).find((test) => testName(test) === name);
}

/** It starts no process, and so is there for other files to use. */
export function isLibrary(program: ast.Program): boolean {
  return statementsOf(program).length === 0 && !program.elements.some(ast.isTrigger);
}

/** The innermost `par` or `eval` whose block holds the node. */
export function enclosingPar(node: AstNode): ast.Par | undefined {
  for (let current = node; current.$container; current = current.$container) {
    if (ast.isBlock(current) && ast.isPar(current.$container)) return current.$container;
  }
  return undefined;
}
