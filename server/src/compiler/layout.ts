import type { AstNode } from 'langium';
import type { Range } from 'vscode-languageserver-types';
import * as ast from '../language/generated/ast.js';
import {
  bodiesOf,
  bodyOf,
  enclosingPar,
  isMain,
  keywordRange,
  rangeOf,
  soleTerm,
  statementsOf,
  type Body,
  type Main,
} from '../language/nodes.js';
import type { ResolvedProgram } from '../language/resolved-program.js';
import { makesValue } from '../language/symbols.js';
import type { Successor } from '../model/operations.js';
import { classify, labelOf, type Classification, type OperationNode } from './kinds.js';

/** A statement without a component. An `in`, `read` or `sleep` is one where it opens a block of a `choose`. */
export type BareNode = ast.Nil | ast.Eventually | ast.Take | ast.Call | ast.Test;

/** Where a process goes on, and the bare statements that it comes by. */
export interface Route {
  readonly to: Successor;
  readonly passes: readonly number[];
}

/** What is around a statement, within its own process. */
interface Surroundings {
  readonly body: Body;
  /** The innermost loop's component. */
  readonly loop?: number;
  /** The outermost `eventually`, among the bare statements. */
  readonly claim?: number;
}

export interface PlacedComponent extends Classification, Surroundings {
  readonly index: number;
  readonly label: string;
  readonly node: OperationNode;
  /** For a statement with a block, the part before the block. */
  readonly range: Range;
  /** What follows it; for an `if` or `while`, what follows when the condition fails. */
  next: Route;
  /** Into each of its blocks, or into each proc that it can call or start. */
  inner: readonly Route[];
}

const straightTo = (to: Successor): Route => ({ to, passes: [] });
const [STOP, RETURN] = [straightTo('stop'), straightTo('return')];

/** The components of a program, or of one of its tests, and how they are wired. It tolerates errors, so that hovers can use it too. */
export class Layout {
  /** By scope. */
  readonly bodies: readonly Body[];
  /** The topology's. */
  readonly components: readonly PlacedComponent[];
  /** Those and, after them, the asides'. */
  readonly allComponents: PlacedComponent[] = [];
  /** Each with its index. */
  readonly bareStatements = new Map<BareNode, number>();
  /** The procs that the program makes a value of, which are what `eval` of a value can start. */
  readonly startableProcs: readonly ast.Proc[];
  private readonly byNode = new Map<AstNode, PlacedComponent>();
  private readonly entries = new Map<Body, Route>();

  private constructor(
    private readonly resolved: ResolvedProgram,
    readonly main: Main,
  ) {
    const bodies = (this.bodies = bodiesOf(main, resolved.elements));
    for (const body of bodies) this.placeBody(body);
    for (const body of bodies) this.wireBody(body);
    this.components = this.allComponents.filter(({ body }) => !ast.isAside(body));
    this.startableProcs = [...resolved.symbols.procs.values()]
      .filter(({ reads }) => reads.some((name) => makesValue(name) && this.entries.has(bodyOf(name))))
      .map(({ node }) => node);
    this.wireProcs();
  }

  private static readonly cache = new WeakMap<ResolvedProgram, Map<Main, Layout>>();

  static of(resolved: ResolvedProgram, main: Main = resolved.program): Layout {
    const layouts = Layout.cache.get(resolved) ?? new Map<Main, Layout>();
    const layout = layouts.get(main) ?? new Layout(resolved, main);
    Layout.cache.set(resolved, layouts.set(main, layout));
    return layout;
  }

  /** That of the test that a node is in, or else the program's. */
  static around(resolved: ResolvedProgram, node: AstNode): Layout {
    const body = bodyOf(node);
    return Layout.of(resolved, ast.isTest(body) ? body : undefined);
  }

  /** The innermost component that a node is part of. The opening of a block is part of its `choose`. */
  around(node: AstNode | undefined): PlacedComponent | undefined {
    for (
      let current = node;
      current && !ast.isBlock(current) && !ast.isProgram(current);
      current = current.$container
    ) {
      const component = this.byNode.get(this.isOpening(current) ? current.$container.$container : current);
      if (component) return component;
    }
    return undefined;
  }

  entryOf(body: Body): Route {
    return this.entries.get(body) as Route;
  }

  /** Whether a `choose` runs this statement itself. */
  isOpening(node: AstNode): node is (ast.Take | ast.Call) & { $container: ast.Block } {
    const block = node.$container;
    return (
      ast.isBlock(block) && ast.isChoose(block.$container) && this.resolved.symbols.openingOf(block) === node
    );
  }

  private placeBody(body: Body): void {
    const statements = statementsOf(body);
    const [first] = statements;
    const around = { body, claim: ast.isTest(body) ? this.placeBare(body) : undefined };
    if (ast.isTrigger(body)) this.place(body, around, headerRange(body));
    else if (isMain(body) && first && !ast.isOut(first)) this.place(body, around, keywordRange(first, ''));
    this.placeAll(statements, around);
  }

  private placeAll(statements: readonly ast.Statement[] = [], around: Surroundings): void {
    for (const statement of statements) {
      if (ast.isBlock(statement)) {
        this.placeAll(statement.statements, around);
      } else if (ast.isIf(statement)) {
        for (const branch of statement.branches) this.placeWithBlocks(branch, around);
        this.placeAll(statement.otherwise?.statements, around);
      } else if (ast.isEventually(statement)) {
        const claim = this.placeBare(statement);
        this.placeAll(statement.body?.statements, { ...around, claim: around.claim ?? claim });
      } else if (ast.isNil(statement) && ast.isTest(this.main) && !enclosingPar(statement)) {
        // It fails the test if its own process comes here, so a component has to see who does.
        this.place(statement, around, rangeOf(statement));
      } else if (ast.isNil(statement) || this.isOpening(statement)) {
        this.placeBare(statement);
      } else {
        this.placeWithBlocks(statement, around);
      }
    }
  }

  private placeBare(node: BareNode): number {
    return this.bareStatements.set(node, this.bareStatements.size).size - 1;
  }

  private placeWithBlocks(node: OperationNode, around: Surroundings): void {
    const loop = this.place(node, around, headerRange(node));
    const inside = ast.isPar(node) ? { body: around.body } : isLoop(node) ? { ...around, loop } : around;
    for (const block of blocksOf(node)) this.placeAll(block.statements, inside);
  }

  private place(node: OperationNode, { body, loop, claim }: Surroundings, range: Range): number {
    const { symbols } = this.resolved;
    const index = this.allComponents.length;
    const { kind, rule } = classify(node, index === 0 && isMain(body), symbols);
    const label = labelOf(node, kind, symbols);
    const component = { index, kind, rule, label, node, body, loop, claim, range, next: STOP, inner: [] };
    this.allComponents.push(component);
    this.byNode.set(node, component);
    return index;
  }

  private wireBody(body: Body): void {
    const entry = this.wireAll(statementsOf(body), ast.isProc(body) ? RETURN : STOP);
    this.entries.set(body, entry);
    const spout = this.byNode.get(body);
    if (spout) spout.next = entry;
  }

  /** Returns the way into the statements. */
  private wireAll(statements: readonly ast.Statement[] = [], after: Route): Route {
    return statements.reduceRight((next, statement) => this.wire(statement, next), after);
  }

  private wire(statement: ast.Statement, after: Route): Route {
    if (ast.isNil(statement))
      return this.bareStatements.has(statement)
        ? this.passing(statement, STOP)
        : this.connect(statement, STOP, STOP);
    if (ast.isEventually(statement))
      return this.passing(statement, this.wireAll(statement.body?.statements, after));
    if (ast.isBlock(statement)) return this.wireAll(statement.statements, after);
    if (ast.isIf(statement)) {
      return statement.branches.reduceRight(
        (otherwise, branch) => this.connect(branch, otherwise, after),
        this.wireAll(statement.otherwise?.statements, after),
      );
    }
    if (this.isOpening(statement)) return this.passing(statement, after);
    if (isLoop(statement)) return this.connect(statement, after, straightTo(this.placed(statement).index));
    return this.connect(
      statement,
      ast.isReturn(statement) ? RETURN : after,
      ast.isPar(statement) ? STOP : after,
    );
  }

  private passing(node: BareNode, { to, passes }: Route): Route {
    return { to, passes: [this.bareStatements.get(node) as number, ...passes] };
  }

  private connect(node: OperationNode, next: Route, afterBlock: Route): Route {
    const inner = blocksOf(node).map(({ statements }) => this.wireAll(statements, afterBlock));
    return straightTo(Object.assign(this.placed(node), { next, inner }).index);
  }

  private placed(node: OperationNode): PlacedComponent {
    return this.byNode.get(node) as PlacedComponent;
  }

  private wireProcs(): void {
    const startable = this.startableProcs.map((proc) => this.entryOf(proc));
    for (const component of this.allComponents) {
      const proc = this.resolved.symbols.procOf(procCallIn(component.node));
      if (proc) component.inner = [this.entryOf(proc.node)];
      else if (ast.isEval(component.node)) component.inner = startable;
    }
  }
}

function isLoop(node: AstNode): node is ast.While | ast.For {
  return ast.isWhile(node) || ast.isFor(node);
}

/** The call in a statement that may be to a proc. */
export function procCallIn(node: OperationNode): ast.Call | undefined {
  const term = 'value' in node ? soleTerm(node.value) : node;
  return ast.isCall(term) ? term : undefined;
}

export function blocksOf(node: OperationNode | BareNode | ast.Aside): readonly ast.Block[] {
  if ('blocks' in node) return node.blocks;
  return 'body' in node && node.body ? [node.body] : [];
}

/** For a statement with a block, the part before the block. */
export function headerRange(node: OperationNode | BareNode | ast.Aside): Range {
  const [block] = blocksOf(node);
  const { start, end } = rangeOf(node);
  return { start, end: block ? rangeOf(block).start : end };
}
