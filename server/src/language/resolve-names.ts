import { AstUtils, type AstNode } from 'langium';
import { didYouMean, nearName } from '../model/near-name.js';
import { shortened } from '../model/prose.js';
import { walkBindings, type FlowListener, type FlowPoint } from './binding-flow.js';
import * as ast from './generated/ast.js';
import {
  allNodes,
  bodiesOf,
  bodyOf,
  enclosingPar,
  isMain,
  isTemplate,
  lineOf,
  startOf,
  statementsOf,
  testsOf,
  wholeExpression,
  WILDCARD,
  type Body,
} from './nodes.js';
import { problemAt, type Problem } from './problem.js';
import type { ProgramFiles } from './program-files.js';
import { SourceFile } from './source-file.js';
import { sourceText } from './source-text.js';
import {
  alreadyTaken,
  declareGlobals,
  named,
  SymbolTable,
  type KlaimSymbol,
  type NameNode,
  type VariableSymbol,
} from './symbols.js';

/** Looking for a near name takes a pass over all names, so only the first mistakes get one. */
export const MAX_SUGGESTIONS = 100;

export function resolveNames(
  files: ProgramFiles,
  elements: readonly ast.Element[],
  nodes: readonly AstNode[],
): [SymbolTable, Problem[]] {
  const { program } = files.root;
  const table = new SymbolTable(files);
  const problems = declareGlobals(elements, table);
  for (const node of nodes) {
    if (!ast.isCall(node) || !node.callee) continue;
    const proc = table.procAt(node, node.callee.text);
    if (proc) table.addRead(proc, node.callee);
  }
  const outside = new BodyResolver(program, table, problems);
  for (const element of elements) {
    if (ast.isParam(element)) outside.readConstant(element.value);
    if (ast.isTickTrigger(element)) outside.readConstant(element.period);
    if (ast.isInputTrigger(element)) for (const { late } of element.clauses) outside.readConstant(late);
  }
  for (const body of [...bodiesOf(program, elements), ...testsOf(program)])
    walkBindings(body, new BodyResolver(body, table, problems));
  return [table, problems];
}

/** Whether a param or location that its file sees can be used at this node. A used file counts as written above. */
export function isVisibleAt(symbol: KlaimSymbol, node: AstNode): boolean {
  if (SourceFile.of(symbol.declaration) !== SourceFile.of(node)) return true;
  const param = AstUtils.getContainerOfType(node, ast.isParam);
  if (param) return startOf(symbol.declaration) < startOf(param);
  return (
    symbol.kind === 'param' || !ast.isProgram(bodyOf(node)) || startOf(symbol.declaration) < startOf(node)
  );
}

/** A sentence to add, for a name that the program has, but not the file that asks for it. */
export function outOfSight(symbol: KlaimSymbol | undefined): string {
  return symbol ? ` ${SourceFile.of(symbol.declaration).name} has one, but this file does not use that.` : '';
}

const NOTHING_BOUND: FlowPoint = { bound: new Map(), parDepth: 0, isReachable: true };

class BodyResolver implements FlowListener {
  /** The variables seen so far: the body's own, then those of each `par` around the current point. */
  private readonly scopes = [new Map<string, VariableSymbol>()];
  private readonly opening: ast.Statement | undefined;

  constructor(
    private readonly body: Body,
    private readonly table: SymbolTable,
    private readonly problems: Problem[],
  ) {
    this.opening = isMain(body) ? statementsOf(body)[0] : undefined;
  }

  readConstant(expression: ast.Expression | undefined): void {
    for (const node of expression ? allNodes(expression) : []) {
      if (ast.isReference(node)) this.read(node, NOTHING_BOUND);
    }
  }

  enterPar(): void {
    this.scopes.push(new Map());
  }

  leavePar(): void {
    this.scopes.pop();
  }

  read(reference: ast.Reference, point: FlowPoint): boolean {
    const name = reference.text;
    if (name === WILDCARD) return false;
    const variable = this.variable(name);
    const symbol =
      variable && point.bound.has(name) ? variable : (this.table.globalAt(reference, name) ?? variable);
    if (!symbol) return this.readUnknown(reference, point);

    this.table.addRead(symbol, reference);
    if (symbol.kind !== 'variable') {
      if (!isVisibleAt(symbol, reference)) this.reportTooEarly(reference, symbol);
    } else if (point.isReachable && !point.bound.has(name)) {
      const message = `'${name}' is bound on line ${lineOf(symbol.declaration)}, but not on every path to here. Give it a value beforehand.`;
      this.problems.push(problemAt(reference, 'unbound-variable', message));
    }
    return false;
  }

  bind(name: ast.Name, point: FlowPoint): void {
    if (name.text === WILDCARD) return;
    const variable = this.variable(name.text);
    this.checkClashWithGlobal(name, variable === undefined);
    if (variable) this.table.addWrite(variable, name);
    else this.declare(name);

    if (ast.isAssignment(name.$container) && (point.bound.get(name.text) ?? Infinity) < point.parDepth) {
      const message = `'${name.text}' comes from outside this ${enclosingPar(name)?.verb ?? 'par'}, and the parent would never see the new value. Use another name, or pass the value through a location.`;
      this.problems.push(problemAt(name, 'par-assignment', message));
    }
  }

  private variable(name: string): VariableSymbol | undefined {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  private declare(name: NameNode): VariableSymbol {
    const symbol = this.table.declare<VariableSymbol>({ ...named(name), kind: 'variable', body: this.body });
    this.scopes.at(-1)?.set(name.text, symbol);
    return symbol;
  }

  private checkClashWithGlobal(name: ast.Name, isFirstBinding: boolean): void {
    const global = this.table.globalAt(name, name.text);
    if (!global) return;
    if (SourceFile.of(global.node) !== SourceFile.of(name) || startOf(global.declaration) < startOf(name)) {
      this.problems.push(alreadyTaken(name, `a ${global.kind}`, global.declaration));
    } else if (isFirstBinding && !this.problems.some(({ node }) => node === global.declaration)) {
      this.problems.push(alreadyTaken(global.declaration, 'a variable', name));
    }
  }

  private readUnknown(reference: ast.Reference, point: FlowPoint): boolean {
    const name = reference.text;
    const isPlace = ast.isPlace(reference.$container);
    if (!isPlace && this.opening && AstUtils.getContainerOfType(reference, ast.isOut) === this.opening) {
      this.declare(reference);
      return true;
    }
    const unseen = outOfSight(this.table.globals.get(name));
    const outOfReach = outOfClausesReach(reference);
    const near = unseen || outOfReach ? undefined : this.nearName(reference, point, isPlace);
    if (isPlace) {
      const message = `There is no location '${name}'.${unseen || didYouMean(near) || ` Declare it with newloc(${name}:sql).`}`;
      this.problems.push(problemAt(reference, 'undeclared-location', message, near));
    } else {
      const message = `'${name}' has no value here.${unseen || outOfReach || didYouMean(near) || this.adviceOnUnbound(reference)}`;
      this.problems.push(problemAt(reference, 'unbound-variable', message, near));
    }
    return false;
  }

  private adviceOnUnbound(reference: ast.Reference): string {
    const name = reference.text;
    if (this.table.procAt(reference, name))
      return ` Call the proc with ${name}(…), or make a value of it with proc ${name}(…).`;
    const clause = AstUtils.getContainerOfType(reference, ast.isClause);
    if (clause)
      return isInLate(reference, clause)
        ? ONLY_PARAMS
        : ` '${clause.word}' sees the trigger's parameters, the names of 'at' and 'as', and params.`;
    if (AstUtils.getContainerOfType(reference, ast.isFormal))
      return " Only a 'to' sees the update's formals; a 'from' is where one starts.";
    if (canBecomeFormal(reference)) return ` To bind it to this field, write !${name}.`;
    return ` Bind it first, or write "${name}" for the text.`;
  }

  private nearName(reference: ast.Reference, point: FlowPoint, isPlace: boolean): string | undefined {
    if (this.problems.length >= MAX_SUGGESTIONS) return undefined;
    const globals = [...this.table.globals.values()]
      .filter(
        (symbol) =>
          this.table.seenAt(reference, symbol) &&
          isVisibleAt(symbol, reference) &&
          (!isPlace || symbol.kind === 'location'),
      )
      .map(({ name }) => name);
    const variables = [...point.bound.keys()].filter((name) => name !== WILDCARD);
    return nearName(
      reference.text,
      isPlace ? [...globals, 'self', ...variables] : [...variables, ...globals],
    );
  }

  private reportTooEarly(reference: ast.Reference, { kind, name, declaration }: KlaimSymbol): void {
    const isOwnDefault = AstUtils.getContainerOfType(reference, ast.isParam) === declaration.$container;
    const message = isOwnDefault
      ? `The default of '${name}' cannot use '${name}' itself.`
      : `The ${kind} '${name}' is not declared until line ${lineOf(declaration)}. Move that declaration above this use.`;
    this.problems.push(
      problemAt(reference, kind === 'param' ? 'unbound-variable' : 'undeclared-location', message),
    );
  }
}

const ONLY_PARAMS = " 'late' is the same for all records, so it can use only params.";

function isInLate(reference: ast.Reference, { late }: ast.Clause): boolean {
  return late !== undefined && startOf(reference) >= startOf(late);
}

/** A sentence to add, for a name that a trigger's header binds where one of its clauses cannot see it. */
function outOfClausesReach(reference: ast.Reference): string {
  const clause = AstUtils.getContainerOfType(reference, ast.isClause);
  if (!clause) return '';
  const { parameters, clauses } = clause.$container;
  const binder = [...parameters, ...clauses].find(({ name }) => name?.text === reference.text);
  if (!binder) return '';
  if (isInLate(reference, clause)) return ONLY_PARAMS;
  const advice =
    ast.isClause(binder) && binder !== clause
      ? ` Write ${shortened(sourceText(binder.value), 60)} again.`
      : '';
  return ` The name of 'by' is bound only in the block.${advice}`;
}

/** Whether the name is a whole field of a template that can bind. */
export function canBecomeFormal(reference: ast.Reference): boolean {
  const field = wholeExpression(reference);
  return (
    field?.$containerProperty === 'fields' && isTemplate(field.$container) && !ast.isReadAll(field.$container)
  );
}
