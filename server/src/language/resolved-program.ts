import type { AstNode } from 'langium';
import type * as ast from './generated/ast.js';
import type { SymbolTable } from './symbols.js';
import type { TupleFlow } from './tuple-flow.js';

/** A syntax tree, possibly with gaps, and what its names mean. */
export interface ResolvedProgram {
  readonly program: ast.Program;
  /** Every node, in source order. */
  readonly nodes: readonly AstNode[];
  readonly accesses: readonly ast.Access[];
  readonly symbols: SymbolTable;
  readonly flow: TupleFlow;
}
