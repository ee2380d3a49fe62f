import type { Expression } from './expressions.js';
import type { Operation, Successor } from './operations.js';
import type { SourceLine, SourceSpan } from './protocol.js';
import type { StormTopology } from './storm-topology.js';

export type SpoutKind = 'OUTspout' | 'STARTspout' | 'INPUTspout' | 'TICKspout' | 'ENDspout' | 'ERRORspout';

export type BoltKind =
  | 'OUTbolt'
  | 'SERVICEbolt'
  | 'SINKbolt'
  | 'INbolt'
  | 'READbolt'
  | 'READALLbolt'
  | 'PEbolt'
  | 'NEWLOCbolt'
  | 'SETbolt'
  | 'PRINTbolt'
  | 'ASSERTbolt'
  | 'IFbolt'
  | 'WHILEbolt'
  | 'FORbolt'
  | 'CHOOSEbolt'
  | 'SLEEPbolt'
  | 'PARbolt'
  | 'EVALbolt'
  | 'CALLbolt'
  | 'RETURNbolt'
  | 'NILbolt';

export type ComponentKind = SpoutKind | BoltKind;

export interface Statement {
  /** Of a statement with a block, the part before the block. */
  readonly span: SourceSpan;
  /** That part on one line, without comments. */
  readonly text: string;
}

/** A spout or bolt that stands for one operation of the program. */
export interface Component extends Statement {
  readonly role: 'operation';
  readonly index: number;
  readonly kind: ComponentKind;
  readonly label: string;
  /** The index of the scope whose hashmap it works on. */
  readonly scope: number;
  readonly operation: Operation;
  /** The innermost `for` or `while` around it that its own process runs: none from outside a `par` or `eval`. */
  readonly loop?: number;
  /** The outermost `eventually` around it that its own process has entered, among the `bareStatements`. */
  readonly claim?: number;
  /** For each of the operation's exits, the `bareStatements` on the way to its target, in order. */
  readonly passes?: readonly (readonly number[])[];
}

/** An `always` or `on upgrade` block. Its components are numbered after the topology's, but are no part of it. */
export interface Aside {
  readonly span: SourceSpan;
  readonly scope: number;
  readonly entry: Successor;
  readonly components: readonly Component[];
}

/**
 * The components that no statement stands for:
 * - `resume` emits a process that has waited or has run long;
 * - `return` takes a process from the end of a proc to whatever follows its call;
 * - `calls` emits the calls to service modules, and `services` makes them.
 */
export interface SystemComponent {
  readonly role: 'resume' | 'return' | 'calls' | 'services';
}

/** A body with a hashmap of its own. Those of asides come last. */
export interface Scope {
  readonly kind: 'main' | 'proc' | 'trigger' | 'invariant' | 'upgrade';
  readonly name: string;
  /** Those of an input trigger, with which its name ends. */
  readonly clauses?: readonly string[];
  /** The variables that a proc's arguments go to; null for `_`. */
  readonly parameters: readonly (string | null)[];
  readonly variables: readonly string[];
}

export interface ParamDeclaration extends SourceLine {
  readonly name: string;
  readonly default?: Expression;
}

export interface LocationDeclaration extends SourceLine {
  readonly name: string;
  readonly kind: 'sql' | 'service' | 'output';
  /** The service's module, relative to the program; absent for the built-in service. */
  readonly module?: string;
  /** An output's. */
  readonly columns?: readonly string[];
}

/** A translated program. It survives `JSON.stringify`, and is all that running needs. */
export interface Topology extends StormTopology<Component | SystemComponent> {
  readonly params: readonly ParamDeclaration[];
  /** The unknown names of the opening `out`, which the user supplies. */
  readonly spoutInputs: readonly string[];
  readonly locations: readonly LocationDeclaration[];
  readonly scopes: readonly Scope[];
  readonly invariants: readonly Aside[];
  /** With its tokens, since it runs only if they differ from the stored program's. */
  readonly upgrade?: Aside & { readonly text: string };
  /** The statements without a component: `nil`, `eventually`, and the openings of a `choose`'s blocks. */
  readonly bareStatements: readonly Statement[];
  /** The test that is its main process, if one is, with all of its text. */
  readonly test?: { readonly name: string; readonly span: SourceSpan };
}

/** A test claims that its process comes to the closing brace, and is the first of the `bareStatements`. */
export const TEST_CLAIM = 0;

/** The program's own components, by index. */
export function componentsOf(topology: Topology): Component[] {
  return [...Object.values(topology.spouts), ...Object.values(topology.bolts)]
    .map((spec) => spec.object)
    .filter((object) => object.role === 'operation')
    .sort((a, b) => a.index - b.index);
}

export function isSpoutKind(kind: ComponentKind): kind is SpoutKind {
  return kind.endsWith('spout');
}

export function componentId({ index, label }: Pick<Component, 'index' | 'label'>): string {
  return `${index} ${label}`;
}

/**
 * The fields of every Storm tuple. `turn` is the process, with its hashmap, and its place in a root.
 * `key` is what a PEbolt is grouped on, and for a call to a service its root.
 */
export const TUPLE_FIELDS = ['turn', 'key'] as const;

export function streamTo(index: number): string {
  return `to-${index}`;
}

export const RETURN_STREAM = 'return';
export const CALL_STREAM = 'call';
/** Nothing subscribes to it: a spout emits here when its process ends with its first step. */
export const STOP_STREAM = 'stop';

/** Input and ticks pause while this many roots are open. */
export const MAX_OPEN_ROOTS = 256;
