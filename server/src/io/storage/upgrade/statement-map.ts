import { diffArrays } from 'diff';
import { exitsInScope, traitsOf, type Exit } from '../../../model/operation-table.js';
import type { Operation, Successor } from '../../../model/operations.js';
import type { Component } from '../../../model/topology.js';
import { bodyName } from '../../../semantics/names.js';
import type { Program } from '../../../semantics/program.js';

interface Body {
  readonly scope: number;
  readonly name: string;
  readonly statements: readonly Keyed[];
}

interface Keyed {
  readonly index: number;
  /** How many `par`s are around it. A process never moves into or out of one. */
  readonly depth: number;
  readonly kind: string;
  readonly waits: boolean;
  readonly text: string;
}

/** The old statements between two twins, and the new ones. */
type Gap = [before: Keyed[], after: Keyed[]];

const isSame = (a: Keyed, b: Keyed): boolean => a.kind === b.kind && a.text === b.text;

/** Which statement of a changed program stands for each of the old one. */
export class StatementMap {
  private readonly scopes = new Map<number, number>();
  /** To the same statement, changed or not. */
  private readonly twins = new Map<number, number>();
  /** To one of another kind that has taken its place. */
  private readonly replacements = new Map<number, number>();
  /** Why nothing can be said to stand for it. */
  private readonly doubts = new Map<number, string>();
  /** The new statements that replace nothing. */
  private readonly inserted = new Set<number>();

  constructor(
    private readonly old: Program,
    private readonly program: Program,
  ) {
    const byName = new Map<string, Body[]>();
    for (const body of bodiesOf(program)) byName.set(body.name, [...(byName.get(body.name) ?? []), body]);
    const pairs = bodiesOf(old).flatMap((body) =>
      (byName.get(body.name) ?? []).map((twin) => ({ body, twin, likeness: likeness(body, twin) })),
    );
    const taken = new Set<Body>();
    for (const { body, twin } of pairs.sort((a, b) => b.likeness - a.likeness)) {
      if (taken.has(body) || taken.has(twin)) continue;
      taken.add(body).add(twin);
      this.scopes.set(body.scope, twin.scope);
      this.pair(body.statements, twin.statements);
    }
  }

  /** Undefined if the proc or trigger is gone. */
  scopeOf(index: number): number | undefined {
    return this.scopes.get(this.old.component(index).scope);
  }

  twinOf(index: number): number | undefined {
    return this.twins.get(index);
  }

  imageOf(index: number): number | undefined {
    return this.twins.get(index) ?? this.replacements.get(index);
  }

  /** Where a process goes on that stood there. If nothing has replaced the statement, that is wherever it led. */
  successorOf(index: number): Successor | { readonly doubt: string } {
    const passed = new Set<number>();
    let at: Successor = index;
    while (typeof at === 'number' && !passed.has(at)) {
      const [image, doubt] = [this.imageOf(at), this.doubts.get(at)];
      if (image !== undefined) return image;
      if (doubt !== undefined) return { doubt };
      passed.add(at);
      // The last way leads past the statement's blocks.
      const ways: readonly Exit[] = traitsOf(this.old.component(at).operation).exits;
      at = ways.findLast(({ kind }) => kind === 'next' || kind === 'return')?.to ?? 'return';
    }
    return typeof at === 'number' ? 'stop' : at;
  }

  /** The first of the inserted statements that lead up to a new one, if there is no other way to it. */
  guardOf(index: number): number {
    const { components } = this.program;
    const entries = components.flatMap(({ index: from, operation }) =>
      exitsInScope(operation).map(({ to, kind }) => ({ from, to, kind })),
    );
    let guard = index;
    for (
      let first = index - 1;
      this.inserted.has(first) && components[first]?.scope === components[index]?.scope;
      first--
    ) {
      const within = entries.filter(({ to }) => to > first && to <= index);
      if (within.some(({ kind }) => kind === 'start')) break;
      if (within.every(({ from }) => from >= first && from <= index)) guard = first;
    }
    return guard;
  }

  private pair(before: readonly Keyed[], after: readonly Keyed[]): void {
    let gaps = this.align([[...before], [...after]], isSame, this.twins);
    const [removed, added] = [gaps.flatMap(([each]) => each), gaps.flatMap(([, each]) => each)];
    const moved = new Set<Keyed>();
    for (const statement of removed) {
      const [twin, other] = added.filter((each) => isSame(each, statement));
      if (!twin || other || removed.filter((each) => isSame(each, statement)).length > 1) continue;
      if (twin.depth === statement.depth) this.twins.set(statement.index, twin.index);
      else this.doubts.set(statement.index, "in the new one that has moved into or out of a 'par'");
      moved.add(statement).add(twin);
    }
    gaps = gaps
      .map((gap) => gap.map((side) => side.filter((statement) => !moved.has(statement))) as Gap)
      .flatMap((gap) => this.align(gap, (a, b) => a.kind === b.kind, this.twins))
      .flatMap((gap) => this.align(gap, (a, b) => a.waits && b.waits, this.replacements));
    for (const gap of gaps) this.replace(gap);
  }

  /** Of several statements that have become several others, only the first has a sure place. */
  private replace([before, after]: Gap): void {
    if (before.length === 0) for (const { index } of after) this.inserted.add(index);
    if (after.length === 0) return;
    for (const [position, { index, depth }] of before.entries()) {
      const replacement = position === 0 || before.length === after.length ? after[position] : undefined;
      if (replacement?.depth === depth) this.replacements.set(index, replacement.index);
      else
        this.doubts.set(
          index,
          'so much has changed around it that its place is in doubt. Upgrade in smaller steps',
        );
    }
  }

  /** Pairs the longest common subsequence, and returns what lies between. */
  private align(
    [before, after]: Gap,
    isAlike: (a: Keyed, b: Keyed) => boolean,
    pairs: Map<number, number>,
  ): Gap[] {
    const gaps: Gap[] = [[[], []]];
    const comparator = (a: Keyed, b: Keyed): boolean => a.depth === b.depth && isAlike(a, b);
    let position = 0;
    for (const { added, removed, value } of diffArrays(before, after, { comparator })) {
      if (added || removed) (gaps.at(-1) as Gap)[added ? 1 : 0] = value;
      else {
        value.forEach(({ index }, offset) => pairs.set((before[position + offset] as Keyed).index, index));
        gaps.push([[], []]);
      }
      if (!added) position += value.length;
    }
    return gaps;
  }
}

/** Triggers of one kind go by the statements that they share, their header among them, and then by their order. */
function likeness(a: Body, b: Body): number {
  const texts = new Set(b.statements.map(({ text }) => text));
  return a.statements.filter(({ text }) => texts.has(text)).length;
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
      const kind = operation.kind === 'tail-call' ? 'call' : operation.kind;
      return { index, depth: depths.get(index) ?? 0, kind, waits: mayWait(operation), text };
    });
    return { scope: position, name: bodyName(scope, own[0]), statements };
  });
}

export function mayWait(operation: Operation): boolean {
  return (
    operation.kind === 'sleep' ||
    operation.kind === 'choose' ||
    traitsOf(operation).tables.some(({ waits }) => waits)
  );
}
