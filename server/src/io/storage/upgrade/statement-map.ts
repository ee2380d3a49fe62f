import { diffArrays } from 'diff';
import { exitsInScope, traitsOf, type Exit } from '../../../model/operation-table.js';
import type { Successor } from '../../../model/operations.js';
import type { Component } from '../../../model/topology.js';
import { bodyName } from '../../../semantics/names.js';
import type { Program } from '../../../semantics/program.js';

interface Body {
  readonly scope: number;
  readonly name: string;
  readonly header: string;
  readonly statements: readonly Keyed[];
}

/** A process never moves into or out of a `par`, so both keys begin with how deep in those it lies. */
interface Keyed {
  readonly index: number;
  readonly depth: number;
  readonly kind: string;
  readonly text: string;
}

/** Which statement of a changed program stands for each of the old one. */
export class StatementMap {
  private readonly scopes = new Map<number, number>();
  /** To the same statement, changed or not. */
  private readonly twins = new Map<number, number>();
  /** To one of another kind that has taken its place. */
  private readonly replacements = new Map<number, number>();

  constructor(
    private readonly old: Program,
    program: Program,
  ) {
    const [bodies, unpaired] = [bodiesOf(old), new Set(bodiesOf(program))];
    // Triggers of one kind go by their header, and then by their order.
    for (const needsHeader of [true, false]) {
      for (const body of bodies.filter(({ scope }) => !this.scopes.has(scope))) {
        const twin = [...unpaired].find(
          ({ name, header }) => name === body.name && (!needsHeader || header === body.header),
        );
        if (!twin) continue;
        unpaired.delete(twin);
        this.scopes.set(body.scope, twin.scope);
        this.pair(body.statements, twin.statements);
      }
    }
  }

  /** Undefined if the proc or trigger is gone. */
  scopeOf(index: number): number | undefined {
    return this.scopes.get(this.old.component(index).scope);
  }

  twinOf(index: number): number | undefined {
    return this.twins.get(index);
  }

  /** Where a process goes on that stood there. If nothing has replaced the statement, that is wherever it led. */
  successorOf(index: number): Successor {
    const passed = new Set<number>();
    let at: Successor = index;
    while (typeof at === 'number' && !passed.has(at)) {
      const image = this.twins.get(at) ?? this.replacements.get(at);
      if (image !== undefined) return image;
      passed.add(at);
      // The last way leads past the statement's blocks.
      const ways: readonly Exit[] = traitsOf(this.old.component(at).operation).exits;
      at = ways.findLast(({ kind }) => kind === 'next' || kind === 'return')?.to ?? 'return';
    }
    return typeof at === 'number' ? 'stop' : at;
  }

  private pair(before: readonly Keyed[], after: readonly Keyed[]): void {
    const gaps = this.align(before, after, (a, b) => a.kind === b.kind && a.text === b.text);
    const [removed, added] = [gaps.flatMap(([each]) => each), gaps.flatMap(([, each]) => each)];
    const moved = new Set<Keyed>();
    for (const statement of removed) {
      const like = (all: readonly Keyed[]): Keyed[] =>
        all.filter(({ kind, text }) => kind === statement.kind && text === statement.text);
      const [twin, other] = like(added);
      if (!twin || other || like(removed).length > 1) continue;
      this.twins.set(statement.index, twin.index);
      moved.add(statement).add(twin);
    }
    const unmoved = (all: readonly Keyed[]): Keyed[] => all.filter((statement) => !moved.has(statement));
    for (const [old, current] of gaps) {
      for (const [rewritten, replacing] of this.align(
        unmoved(old),
        unmoved(current),
        (a, b) => a.kind === b.kind,
      )) {
        for (const { index, depth } of rewritten) {
          const replacement = replacing.find((statement) => statement.depth === depth);
          if (replacement) this.replacements.set(index, replacement.index);
        }
      }
    }
  }

  /** Makes twins of the longest common subsequence, and returns what lies between them on either side. */
  private align(
    before: readonly Keyed[],
    after: readonly Keyed[],
    comparator: (a: Keyed, b: Keyed) => boolean,
  ): [Keyed[], Keyed[]][] {
    const gaps: [Keyed[], Keyed[]][] = [[[], []]];
    let position = 0;
    for (const { added, removed, value } of diffArrays([...before], [...after], { comparator })) {
      if (added || removed) (gaps.at(-1) as [Keyed[], Keyed[]])[added ? 1 : 0] = value;
      else {
        value.forEach(({ index }, offset) =>
          this.twins.set((before[position + offset] as Keyed).index, index),
        );
        gaps.push([[], []]);
      }
      if (!added) position += value.length;
    }
    return gaps;
  }
}

function bodiesOf({ components, topology }: Program): Body[] {
  const depths = new Map<number, number>();
  const byScope = topology.scopes.map((): Component[] => []);
  for (const component of components) {
    byScope[component.scope]?.push(component);
    const depth = depths.get(component.index) ?? 0;
    for (const { to, kind } of exitsInScope(component.operation))
      depths.set(to, depth + Number(kind === 'start'));
  }
  return topology.scopes.map((scope, position) => {
    const own = byScope[position] as Component[];
    const statements = own.map(({ index, operation, text }): Keyed => {
      const depth = depths.get(index) ?? 0;
      return {
        index,
        depth,
        kind: `${depth} ${operation.kind === 'tail-call' ? 'call' : operation.kind}`,
        text,
      };
    });
    return { scope: position, name: bodyName(scope, own[0]), header: scope.name, statements };
  });
}
