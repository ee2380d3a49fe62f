import type { AstNode } from 'langium';
import * as ast from './generated/ast.js';
import { isOutput, isTopLevelNewloc, wholeExpression, type Body, type Main } from './nodes.js';
import { problemAt, type Problem } from './problem.js';
import type { ProgramFiles } from './program-files.js';
import { lineSeenFrom } from './source-file.js';

export const SLEEP = 'sleep';

export type Sleep = ast.Call & { readonly callee: { readonly text: typeof SLEEP } };

export type NameNode = ast.Name | ast.Reference;

interface Named {
  readonly name: string;
  /** Where it is declared or first bound. */
  readonly declaration: NameNode;
  /** The places that declare or bind it. */
  readonly writes: NameNode[];
  readonly reads: NameNode[];
}

export type LocationSymbol = Named & { readonly kind: 'location'; readonly node: ast.Newloc };
export type ParamSymbol = Named & { readonly kind: 'param'; readonly node: ast.Param };
export type ProcSymbol = Named & { readonly kind: 'proc'; readonly node: ast.Proc };
export type VariableSymbol = Named & { readonly kind: 'variable'; readonly body: Body };
export type KlaimSymbol = LocationSymbol | ParamSymbol | ProcSymbol | VariableSymbol;

/** What every name in a program stands for. All checks and editor features consult this one table. */
export class SymbolTable {
  readonly all: KlaimSymbol[] = [];
  /** Params and top-level locations, which share one set of names with variables. No two files have the same. */
  readonly globals = new Map<string, LocationSymbol | ParamSymbol>();
  readonly procs = new Map<string, ProcSymbol>();
  readonly declaredTwice = new Set<KlaimSymbol>();
  private readonly byNode = new Map<AstNode, KlaimSymbol>();

  constructor(private readonly files: ProgramFiles) {}

  /** The param or location of that name that the node's file can see. */
  globalAt(node: AstNode, name: string): LocationSymbol | ParamSymbol | undefined {
    return this.seenAt(node, this.globals.get(name));
  }

  procAt(node: AstNode, name: string): ProcSymbol | undefined {
    return this.seenAt(node, this.procs.get(name));
  }

  seenAt<Kind extends KlaimSymbol>(node: AstNode, symbol: Kind | undefined): Kind | undefined {
    // The other declaration may be in sight, and has been reported.
    return symbol && (this.declaredTwice.has(symbol) || this.files.sees(node, symbol.declaration))
      ? symbol
      : undefined;
  }

  of(node: AstNode | undefined): KlaimSymbol | undefined {
    return node && this.byNode.get(node);
  }

  /** The top-level location that a place names outright. */
  locationAt(place: ast.Place | undefined): LocationSymbol | undefined {
    const symbol = place?.indexes.length === 0 ? this.of(place.base) : undefined;
    return symbol?.kind === 'location' ? symbol : undefined;
  }

  outputAt(place: ast.Place | undefined): LocationSymbol | undefined {
    const location = this.locationAt(place);
    return location && isOutput(location.node) ? location : undefined;
  }

  /** The proc that a call runs; undefined for a function. */
  procOf(node: AstNode | undefined): ProcSymbol | undefined {
    const symbol = ast.isCall(node) ? this.of(node.callee) : undefined;
    return symbol?.kind === 'proc' ? symbol : undefined;
  }

  /** Whether it is the built-in statement, which a proc of that name hides. */
  isSleep(node: AstNode | undefined): node is Sleep {
    return ast.isCall(node) && node.callee?.text === SLEEP && !isValue(node) && !this.of(node.callee);
  }

  /** The statement that a block of a `choose` waits for. */
  openingOf({ statements: [first] }: ast.Block): ast.Take | Sleep | undefined {
    return ast.isTake(first) || this.isSleep(first) ? first : undefined;
  }

  declare<Kind extends KlaimSymbol>(symbol: Kind): Kind {
    this.all.push(symbol);
    this.addWrite(symbol, symbol.declaration);
    return symbol;
  }

  addWrite(symbol: KlaimSymbol, node: NameNode): void {
    symbol.writes.push(node);
    this.byNode.set(node, symbol);
  }

  addRead(symbol: KlaimSymbol, node: NameNode): void {
    symbol.reads.push(node);
    this.byNode.set(node, symbol);
  }
}

function isValue({ $container }: ast.Call): boolean {
  return ast.isOperand($container) || ast.isProcValue($container);
}

export function named(declaration: NameNode): Named {
  return { name: declaration.text, declaration, writes: [], reads: [] };
}

/** A variable that the opening `out` reads before anything binds it. */
export function isSpoutInput(symbol: KlaimSymbol): boolean {
  return ast.isReference(symbol.declaration);
}

export function spoutInputsOf(main: Main, { all }: SymbolTable): KlaimSymbol[] {
  return all.filter((symbol) => symbol.kind === 'variable' && symbol.body === main && isSpoutInput(symbol));
}

/** Whether a use of a proc's name is in `proc P(…)`. */
export function makesValue({ $container: call }: AstNode): boolean {
  return ast.isProcValue(call?.$container);
}

/** Whether it names the proc of an `eval`, or of a value, which any `eval` could start. */
export function isEvaluated({ $container: call }: AstNode): boolean {
  return (
    ast.isCall(call) && (ast.isProcValue(call.$container) || ast.isEval(wholeExpression(call)?.$container))
  );
}

export function alreadyTaken(node: NameNode, role: string, earlier: NameNode): Problem {
  return problemAt(
    node,
    'duplicate-name',
    `'${node.text}' is already ${role}, on ${lineSeenFrom(node, earlier)}. Choose another name.`,
  );
}

/** Enters the params, top-level locations and procs. */
export function declareGlobals(elements: readonly ast.Element[], table: SymbolTable): Problem[] {
  const problems: Problem[] = [];
  for (const node of elements) {
    if (!(ast.isParam(node) || ast.isProc(node) || isTopLevelNewloc(node)) || !node.name) continue;
    const { name } = node;
    const earlier = (ast.isProc(node) ? table.procs : table.globals).get(name.text);
    if (earlier) {
      table.declaredTwice.add(earlier);
      problems.push(alreadyTaken(name, `a ${earlier.kind}`, earlier.declaration));
    } else if (ast.isProc(node)) {
      table.procs.set(name.text, table.declare({ ...named(name), kind: 'proc', node }));
    } else if (ast.isParam(node)) {
      table.globals.set(name.text, table.declare({ ...named(name), kind: 'param', node }));
    } else {
      table.globals.set(name.text, table.declare({ ...named(name), kind: 'location', node }));
    }
  }
  return problems;
}
