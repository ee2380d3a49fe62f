import { isEndlessLoop, traitsOf } from '../model/operation-table.js';
import type { Successor } from '../model/operations.js';
import type { SourceSpan } from '../model/protocol.js';
import type { CoveredStatement } from '../model/test-protocol.js';
import { isSpoutKind, type Component } from '../model/topology.js';
import type { Program } from '../semantics/program.js';
import type { Model } from './model.js';

/** The statements of the given file that no process of a complete search has come to, in the order of the text. */
export function unreachedIn(model: Model): SourceSpan[] {
  return coverageOf(model)
    .flatMap(({ isReached, ...span }) => (isReached || span.file !== undefined ? [] : span))
    .sort((a, b) => a.line - b.line || a.column - b.column);
}

/** Every statement outside a test, and whether a process has come to it. */
export function coverageOf({
  program,
  reached,
  steps,
}: Pick<Model, 'program' | 'reached' | 'steps'>): CoveredStatement[] {
  // A tail call does the work of a bare `return` after it.
  const canReturn = returningProcs(program, reached);
  const skipped = new Set(
    program.components.flatMap(({ operation, index }) =>
      operation.kind === 'tail-call' && reached[index] && canReturn(operation.call.entry)
        ? operation.next
        : [],
    ),
  );
  const { bareStatements, test } = program.topology;
  const components = program.allComponents
    .filter(({ kind, scope }) => !isSpoutKind(kind) && scope !== program.topology.upgrade?.scope)
    .map(({ span, index }) => ({ ...span, isReached: reached[index] === true || skipped.has(index) }));
  const bare = bareStatements.map(({ span }, index) => ({
    ...span,
    isReached: steps.context.passed[index] === true,
  }));
  const statements = [...components, ...bare];
  return test ? statements.filter((statement) => !isWithin(statement, test.span)) : statements;
}

function isWithin({ file, line, column }: SourceSpan, outer: SourceSpan): boolean {
  return (
    file === outer.file &&
    (line - outer.line || column - outer.column) >= 0 &&
    (line - outer.endLine || column - outer.endColumn) < 0
  );
}

/** Tells by its entry whether a process has come to a way back from a proc. */
function returningProcs(program: Program, reached: readonly boolean[]): (entry: Successor) => boolean {
  const scopes = new Set<number>();
  const canReturn = (entry: Successor): boolean =>
    typeof entry === 'number' ? scopes.has(program.component(entry).scope) : entry === 'return';
  const returns = (component: Component): boolean => {
    const { operation } = component;
    if (operation.kind === 'tail-call') return canReturn(operation.call.entry);
    if (operation.kind === 'call' && !canReturn(operation.call.entry)) return false;
    const { exits } = traitsOf(operation);
    return (
      !isEndlessLoop(component) &&
      exits.some(({ kind, to }) => to === 'return' && (kind === 'next' || kind === 'return'))
    );
  };
  for (let known = -1; known < scopes.size;) {
    known = scopes.size;
    for (const component of program.components)
      if (reached[component.index] && returns(component)) scopes.add(component.scope);
  }
  return canReturn;
}
