import type { AstNode } from 'langium';
import type { Range } from 'vscode-languageserver-types';
import * as ast from '../language/generated/ast.js';
import { bodiesOf, keywordRange, rangeOf, soleTerm, statementsOf, type Body } from '../language/nodes.js';
import type { ResolvedProgram } from '../language/resolved-program.js';
import type { Successor } from '../model/operations.js';
import { classify, labelOf, type Classification, type OperationNode } from './kinds.js';

export interface PlacedComponent extends Classification {
  readonly index: number;
  readonly label: string;
  readonly node: OperationNode;
  readonly body: Body;
  /** For a statement with a block, the part before the block. */
  readonly range: Range;
  /** What follows it; for an `if` or `while`, what follows when the condition fails. */
  next: Successor;
  /** The start of its block, or of the proc that it calls or evaluates. */
  inner?: Successor;
}

/** The components of a program and how they are wired. It tolerates errors, so that hovers can use it too. */
export class Layout {
  readonly components: PlacedComponent[] = [];
  private readonly byNode = new Map<AstNode, PlacedComponent>();

  private constructor(private readonly resolved: ResolvedProgram) {
    const bodies = bodiesOf(resolved.program);
    for (const body of bodies) this.placeBody(body);
    for (const body of bodies) this.wireBody(body);
  }

  private static readonly cache = new WeakMap<ResolvedProgram, Layout>();

  static of(resolved: ResolvedProgram): Layout {
    const layout = Layout.cache.get(resolved) ?? new Layout(resolved);
    Layout.cache.set(resolved, layout);
    return layout;
  }

  /** The innermost component that a node is part of. */
  around(node: AstNode | undefined): PlacedComponent | undefined {
    for (
      let current = node;
      current && !ast.isBlock(current) && !ast.isProgram(current);
      current = current.$container
    ) {
      const component = this.byNode.get(current);
      if (component) return component;
    }
    return undefined;
  }

  entryOf(proc: ast.Proc): Successor {
    return this.firstOf(statementsOf(proc)[0], 'return');
  }

  private placeBody(body: Body): void {
    const statements = statementsOf(body);
    const [first] = statements;
    if (ast.isTrigger(body)) this.place(body, body, headerRange(body));
    else if (ast.isProgram(body) && first && !ast.isOut(first))
      this.place(body, body, keywordRange(first, ''));
    this.placeAll(statements, body);
  }

  private placeAll(statements: readonly ast.Statement[], body: Body): void {
    for (const statement of statements) {
      if (ast.isBlock(statement)) {
        this.placeAll(statement.statements, body);
      } else if (ast.isIf(statement)) {
        for (const branch of statement.branches) this.placeWithBlock(branch, body);
        this.placeAll(statement.otherwise?.statements ?? [], body);
      } else if (!ast.isNil(statement)) {
        this.placeWithBlock(statement, body);
      }
    }
  }

  private placeWithBlock(node: OperationNode, body: Body): void {
    this.place(node, body, headerRange(node));
    this.placeAll(blockOf(node)?.statements ?? [], body);
  }

  private place(node: OperationNode, body: Body, range: Range): void {
    const index = this.components.length;
    const { kind, rule } = classify(node, index === 0 && ast.isProgram(body), this.resolved.symbols);
    const component: PlacedComponent = {
      index,
      kind,
      rule,
      label: labelOf(node, kind),
      node,
      body,
      range,
      next: 'stop',
    };
    this.components.push(component);
    this.byNode.set(node, component);
  }

  private wireBody(body: Body): void {
    const entry = this.wireAll(statementsOf(body), ast.isProc(body) ? 'return' : 'stop');
    const spout = this.byNode.get(body);
    if (spout) spout.next = entry;
  }

  /** Returns where the statements begin. */
  private wireAll(statements: readonly ast.Statement[] = [], after: Successor): Successor {
    return statements.reduceRight((next, statement) => this.wire(statement, next), after);
  }

  private wire(statement: ast.Statement, after: Successor): Successor {
    if (ast.isNil(statement)) return 'stop';
    if (ast.isBlock(statement)) return this.wireAll(statement.statements, after);
    if (ast.isIf(statement)) {
      return statement.branches.reduceRight(
        (otherwise, branch) => this.connect(branch, otherwise, this.wireAll(branch.body?.statements, after)),
        this.wireAll(statement.otherwise?.statements, after),
      );
    }
    if (ast.isPar(statement))
      return this.connect(statement, after, this.wireAll(statement.body?.statements, 'stop'));
    if (ast.isWhile(statement) || ast.isFor(statement)) {
      return this.connect(
        statement,
        after,
        this.wireAll(statement.body?.statements, this.firstOf(statement, after)),
      );
    }
    const proc = this.resolved.symbols.procOf(procCallIn(statement));
    return this.connect(
      statement,
      ast.isReturn(statement) ? 'return' : after,
      proc && this.entryOf(proc.node),
    );
  }

  private connect(node: OperationNode, next: Successor, inner: Successor | undefined): Successor {
    const component = this.byNode.get(node) as PlacedComponent;
    return Object.assign(component, { next, inner }).index;
  }

  private firstOf(statement: ast.Statement | undefined, otherwise: Successor): Successor {
    if (ast.isNil(statement)) return 'stop';
    const node = ast.isIf(statement) ? statement.branches[0] : statement;
    return (node && this.byNode.get(node)?.index) ?? otherwise;
  }
}

/** The call in a statement that may be to a proc. */
export function procCallIn(node: OperationNode): ast.Call | undefined {
  const term = ast.isEval(node)
    ? node.call
    : ast.isAssignment(node) || ast.isReturn(node)
      ? soleTerm(node.value)
      : node;
  return ast.isCall(term) ? term : undefined;
}

export function blockOf(node: OperationNode): ast.Block | undefined {
  return 'body' in node ? node.body : undefined;
}

function headerRange(node: OperationNode): Range {
  const block = blockOf(node);
  const { start, end } = rangeOf(node);
  return { start, end: block ? rangeOf(block).start : end };
}
