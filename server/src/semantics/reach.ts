import { traitsOf, type TableUse } from '../model/operation-table.js';
import type { Component } from '../model/topology.js';
import type { Location, Tuple } from '../model/values.js';

/** The tuples that some operations of a program could match, as far as its text tells. */
export class Reach {
  private readonly uses = new Map<string, [TableUse, Component][]>();

  constructor(
    components: readonly Component[],
    isWanted: (use: TableUse, component: Component) => boolean | undefined,
  ) {
    for (const component of components) {
      for (const use of traitsOf(component.operation).tables) {
        const table = `${use.length} ${use.place.kind === 'location' ? use.place.name : ''}`;
        if (isWanted(use, component) && !this.uses.get(table)?.push([use, component]))
          this.uses.set(table, [[use, component]]);
      }
    }
  }

  includes({ location, fields }: { readonly location: Location; readonly fields: Tuple }): boolean {
    return this.uses.size > 0 && this.userOf(location, fields) !== undefined;
  }

  userOf(location: Location, fields: Tuple): Component | undefined {
    const couldMatch = ([{ template = [] }]: [TableUse, Component]): boolean =>
      template.every((field, position) => field.kind !== 'constant' || field.value === fields[position]);
    const userAt = (name: string): Component | undefined =>
      this.uses.get(`${fields.length} ${name}`)?.find(couldMatch)?.[1];
    return userAt(location.name) ?? userAt('');
  }
}
