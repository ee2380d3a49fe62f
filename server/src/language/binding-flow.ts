import type { AstNode } from 'langium';
import * as ast from './generated/ast.js';
import { allNodes, endOf, guardOf, soleTerm, startOf, statementsOf, type Body } from './nodes.js';

/** What is known at one point of a body. */
export interface FlowPoint {
  /** The variables that every path has bound, each with the number of `par`s around its binding. */
  readonly bound: ReadonlyMap<string, number>;
  readonly parDepth: number;
  readonly isReachable: boolean;
}

export interface FlowListener {
  /** Says whether the name is now bound, as a spout's input is by its first use. */
  read?(reference: ast.Reference, point: FlowPoint): boolean;
  /** Called before the name joins `point.bound`. */
  bind?(name: ast.Name, point: FlowPoint): void;
  enterPar?(): void;
  leavePar?(): void;
  /** What holds from this offset in the text on. */
  reach?(offset: number, point: FlowPoint): void;
}

/** Walks a body in the order in which it reads and binds names, tracking what is bound on every path. */
export function walkBindings(body: Body, listener: FlowListener): void {
  new BindingFlow(listener).body(body);
}

/** What a path has bound, or nothing if it never comes out. */
type Path = Set<string> | undefined;

function eitherOf(one: Path, other: Path): Path {
  return one && other ? new Set([...one].filter((name) => other.has(name))) : (one ?? other);
}

class BindingFlow implements FlowPoint {
  readonly bound = new Map<string, number>();
  parDepth = 0;
  isReachable = true;
  /** Only `return` and `nil` leave a `while true`, so the block around it does not reach its end. */
  private isPastEndlessLoop = false;
  /** The bound names in the order they were added, so that leaving a branch costs only what it bound. */
  private readonly trail: string[] = [];

  constructor(private readonly listener: FlowListener) {}

  body(body: Body): void {
    if (ast.isProgram(body)) return this.statements(statementsOf(body));
    if ('parameters' in body) for (const { name } of body.parameters) this.bind(name);
    if (ast.isInputTrigger(body)) this.clauses(body);
    if (ast.isTickTrigger(body) || ast.isErrorTrigger(body)) this.bind(body.name);
    this.block(body.body);
  }

  /** In whatever order they are written, `by` and `per` see the names of `at` and `as`, and not that of `by`. */
  private clauses({ clauses }: ast.InputTrigger): void {
    for (const { word, name } of clauses) if (word !== 'by') this.bind(name);
    for (const { value } of clauses) this.read(value);
    for (const { word, name } of clauses) if (word === 'by') this.bind(name);
  }

  private block(block: ast.Block | undefined): void {
    if (!block) return;
    this.listener.reach?.(startOf(block), this);
    this.statements(block.statements);
  }

  private statements(statements: readonly ast.Statement[]): void {
    for (const statement of statements) {
      this.statement(statement);
      this.listener.reach?.(endOf(statement), this);
    }
  }

  private statement(node: ast.Statement): void {
    switch (node.$type) {
      case 'Newloc':
        return this.bind(node.name);
      case 'Take':
      case 'Update':
        return this.access(node);
      case 'Assignment':
        this.read(node.value);
        return this.bind(node.name);
      case 'If':
        return this.conditional(node);
      case 'Choose':
        return this.choice(node);
      case 'ChooseElement':
        this.read(node.items);
        return this.bind(node.name);
      case 'Eventually':
        return this.block(node.body);
      case 'While':
        this.guarded(node);
        this.isPastEndlessLoop ||= isTrue(node.condition);
        return;
      case 'For':
        this.branch(() => this.iteration(node));
        return;
      case 'Par':
        return this.par(node);
      case 'Block':
        return this.block(node);
      case 'Return':
      case 'Nil':
        this.read(node);
        this.isReachable = false;
        return;
      default:
        return this.read(node);
    }
  }

  private access({ fields, place }: ast.Take | ast.Update | ast.Probe): void {
    const formals = fields.filter(ast.isFormal);
    for (const field of fields) this.read(ast.isFormal(field) ? field.from : field);
    this.read(place);
    for (const { name } of formals) this.bind(name);
    for (const { to } of formals) this.read(to);
  }

  /** Walks a condition and its block. Returns what the block bound, and what is bound where the condition fails. */
  private guarded({ condition, body }: ast.Branch | ast.While): [inside: Path, otherwise: string[]] {
    const guard = guardOf(condition);
    const test = (): void => {
      if (!guard) return this.read(condition);
      this.read(guard.probe.within);
      this.access(guard.probe);
    };
    const otherwise = guard?.isNegated ? [...(this.branch(test) ?? [])] : [];
    const inside = this.branch(() => {
      if (!guard?.isNegated) test();
      this.block(body);
    });
    for (const name of otherwise) this.add(name);
    return [inside, otherwise];
  }

  private conditional({ branches, otherwise }: ast.If): void {
    let path: Path;
    this.branch(() => {
      const forks = branches.map((branch) => this.guarded(branch));
      path = this.branch(() => this.block(otherwise));
      for (const [inside, matched] of forks.reverse()) {
        for (const name of matched) path?.add(name);
        path = eitherOf(inside, path);
      }
    });
    this.follow(path);
  }

  private choice({ blocks }: ast.Choose): void {
    const paths = blocks.map((block) => this.branch(() => this.block(block)));
    this.follow(paths.reduce(eitherOf, undefined));
  }

  private follow(path: Path): void {
    if (!path) this.isReachable = false;
    for (const name of path ?? []) this.add(name);
  }

  private iteration({ name, items, body }: ast.For): void {
    this.read(items);
    this.bind(name);
    this.block(body);
  }

  private par({ name, items, body, place }: ast.Par): void {
    this.read(items);
    this.read(place);
    this.parDepth++;
    this.listener.enterPar?.();
    this.branch(() => {
      this.bind(name);
      this.block(body);
    });
    this.listener.leavePar?.();
    this.parDepth--;
  }

  /** Walks a path that may not be taken. */
  private branch(walk: () => void): Path {
    const [mark, wasReachable, wasPast] = [this.trail.length, this.isReachable, this.isPastEndlessLoop];
    this.isPastEndlessLoop = false;
    walk();
    const added = this.trail.splice(mark);
    for (const name of added) this.bound.delete(name);
    const comesOut = this.isReachable && !this.isPastEndlessLoop;
    [this.isReachable, this.isPastEndlessLoop] = [wasReachable, wasPast];
    return comesOut ? new Set(added) : undefined;
  }

  private read(root: AstNode | undefined): void {
    for (const node of root ? allNodes(root) : []) {
      if (node.$type !== 'Reference') continue;
      const reference = node as ast.Reference;
      if (this.listener.read?.(reference, this)) this.add(reference.text);
    }
  }

  private bind(name: ast.Name | undefined): void {
    if (!name) return;
    this.listener.bind?.(name, this);
    this.add(name.text);
  }

  private add(name: string): void {
    if (this.bound.has(name)) return;
    this.bound.set(name, this.parDepth);
    this.trail.push(name);
  }
}

function isTrue(condition: AstNode | undefined): boolean {
  const term = soleTerm(condition);
  return ast.isWordLiteral(term) && term.text === 'true';
}
