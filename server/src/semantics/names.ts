import { traitsOf } from '../model/operation-table.js';
import type { Hashmap } from '../model/process.js';
import type { Component, Scope } from '../model/topology.js';
import type { Value } from '../model/values.js';
import type { Naming } from '../store/naming.js';
import { hiddenSlot, type HashmapLayout, type Reader, type Writer } from './hashmap.js';

interface Slots {
  readonly readers: readonly (readonly [name: string, read: Reader])[];
  readonly writers: ReadonlyMap<string, Writer>;
}

/**
 * The names under which a run is stored. A statement is its body and its place there, as in `Worker():2` or
 * `on input sales:0`, so they depend neither on the layout of the text nor on how the compiler numbers things.
 */
export class Names implements Naming {
  /** By scope. */
  readonly bodies: readonly string[];
  /** By component. */
  readonly statements: readonly string[];
  private readonly indexes: ReadonlyMap<string, number>;
  private readonly slots: (Slots | undefined)[] = [];

  constructor(
    private readonly components: readonly Component[],
    scopes: readonly Scope[],
    private readonly layouts: readonly HashmapLayout[],
  ) {
    const firsts = new Map(components.toReversed().map((component) => [component.scope, component]));
    const counts = new Map<string, number>();
    this.bodies = scopes.map((scope, index) => {
      const name = bodyName(scope, firsts.get(index));
      const count = counts.set(name, (counts.get(name) ?? 0) + 1).get(name) as number;
      return count === 1 ? name : `${name} #${count}`;
    });
    this.statements = components.map(
      ({ index, scope }) => `${this.bodies[scope]}:${index - (firsts.get(scope) as Component).index}`,
    );
    this.indexes = new Map(this.statements.map((name, index) => [name, index]));
  }

  statementName(index: number): string {
    return this.statements[index] as string;
  }

  statementNamed(name: string): number {
    const index = this.indexes.get(name);
    if (index === undefined) throw new Error(`the program has no statement ${name}`);
    return index;
  }

  variablesByName(at: number, variables: Hashmap): Hashmap {
    const named: Value[] = [];
    for (const [name, read] of this.slotsAt(at).readers) {
      const value = read(variables);
      if (value !== undefined) named.push(name, value);
    }
    return named;
  }

  hashmapOf(at: number, named: Hashmap): Hashmap {
    const { writers } = this.slotsAt(at);
    let variables = this.layoutAt(at).empty;
    for (let position = 0; position < named.length; position += 2)
      variables = (writers.get(named[position] as string) as Writer)(variables, named[position + 1] as Value);
    return variables;
  }

  private layoutAt(at: number): HashmapLayout {
    return this.layouts[(this.components[at] as Component).scope] as HashmapLayout;
  }

  private slotsAt(at: number): Slots {
    const { scope } = this.components[at] as Component;
    return (this.slots[scope] ??= this.slotsOf(scope));
  }

  private slotsOf(scope: number): Slots {
    const layout = this.layouts[scope] as HashmapLayout;
    const loops = this.components.filter(
      (component) => component.scope === scope && traitsOf(component.operation).iterates,
    );
    const slots = [
      ...layout.variables.map((name) => [name, name] as const),
      ...loops.flatMap(({ index }) =>
        (['items', 'position'] as const).map(
          (part) => [`${part} of ${this.statements[index]}`, hiddenSlot(index, part)] as const,
        ),
      ),
    ];
    return {
      readers: slots.map(([name, slot]) => [name, layout.reader(slot)]),
      writers: new Map(slots.map(([name, slot]) => [name, layout.writer(slot)])),
    };
  }
}

/** The same for bodies that only their order tells apart. */
export function bodyName({ kind, name }: Scope, first: Component | undefined): string {
  if (kind === 'proc') return `${name}()`;
  if (kind !== 'trigger' || !first) return kind;
  const { operation } = first;
  if (operation.kind === 'input') return `on input ${operation.source ?? ''}`.trim();
  return operation.kind === 'tick' ? 'on every' : `on ${operation.kind}`;
}
