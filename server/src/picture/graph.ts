import type { Expression } from '../model/expressions.js';
import { traitsOf, type Exit } from '../model/operation-table.js';
import type { Operation } from '../model/operations.js';
import { ANY_LOCATION } from '../model/protocol.js';
import {
  componentId,
  componentsOf,
  type Component,
  type ComponentKind,
  type LocationDeclaration,
  type Scope,
  type Topology,
} from '../model/topology.js';
import { HOME } from '../model/values.js';

/** What the picture shows of a topology, before anything has a position. */
export interface Graph {
  readonly groups: readonly Group[];
  readonly streams: readonly Stream[];
  readonly locations: readonly GraphLocation[];
}

/** The main process, a proc or a trigger. Its nodes have consecutive indexes. */
export interface Group {
  readonly scope: number;
  readonly title: string;
  /** An input trigger's, which stand below the title. */
  readonly clauses: readonly string[];
  readonly nodes: readonly GraphNode[];
}

export interface GraphNode {
  readonly index: number;
  readonly kind: ComponentKind;
  readonly label: string;
  /** How tuples are shared among a bolt's tasks. A spout has none. */
  readonly grouping?: string;
  /** Present if a process can leave the group here without a stream, such as `else returns`. */
  readonly exit?: string;
}

export interface Stream {
  readonly from: number;
  readonly to: number;
  /** `start` carries a new process. `return` leads, through the proc, to what follows a call. */
  readonly kind: 'next' | 'start' | 'call' | 'return';
  /** Which way out of its source it is, where there are several. */
  readonly word: string;
  readonly grouping: string;
}

export interface GraphLocation {
  readonly name: string;
  readonly kind: string;
  /** Only an output has them. */
  readonly columns?: readonly string[];
  readonly accesses: Access[];
}

export interface Access {
  readonly index: number;
  readonly verb: 'put' | 'take' | 'read' | 'update';
  /** A `choose` that takes and reads has both words on one line. */
  readonly isSecondVerb: boolean;
}

export function graphOf(topology: Topology): Graph {
  const components = componentsOf(topology);
  const groupings = components.map((component) => groupingOf(component, topology));
  const groups = topology.scopes.map((scope, index) => ({
    scope: index,
    title: titleOf(scope),
    clauses: scope.clauses ?? [],
    nodes: [] as GraphNode[],
  }));
  const streams: Stream[] = [];
  for (const { index, kind, label, scope, operation } of components) {
    const { exits } = traitsOf(operation);
    groups[scope]?.nodes.push({
      index,
      kind,
      label,
      grouping: groupings[index],
      exit: exitOf(operation, exits),
    });
    for (const { to, kind, word } of exits)
      if (typeof to === 'number')
        streams.push({ from: index, to, kind, word, grouping: groupings[to] ?? '' });
  }
  return {
    groups: groups.filter(({ nodes }) => nodes.length > 0),
    streams,
    locations: locationsOf(topology, components),
  };
}

function titleOf({ kind, name, parameters, clauses = [] }: Scope): string {
  if (kind === 'proc') return `proc ${name}(${parameters.map((name) => name ?? '_').join(', ')})`;
  return name.slice(0, name.length - clauses.join(' ').length).trimEnd();
}

/** All the streams into one bolt have the same grouping. */
function groupingOf(component: Component, { bolts }: Topology): string | undefined {
  const grouping = bolts[componentId(component)]?.common.inputs[0]?.grouping;
  return grouping?.type === 'fields' ? `fields(${grouping.fields.join(', ')})` : grouping?.type;
}

function exitOf({ kind }: Operation, exits: readonly Exit[]): string | undefined {
  const endings = exits.filter(
    ({ to, kind }) => typeof to !== 'number' && (kind === 'next' || kind === 'return'),
  );
  const last = endings.at(-1);
  if (!last) return undefined;
  if (kind !== 'choose' || endings.length === 1)
    return `${(last.kind === 'next' && last.word) || 'then'} ${last.to === 'stop' ? 'ends' : 'returns'}`;
  const verbs = new Set(endings.map(({ to }) => (to === 'stop' ? 'end' : 'return')));
  return `blocks ${endings.map((exit) => exits.indexOf(exit) + 1).join(', ')} ${[...verbs].join(' or ')}`;
}

/** For each component in the block of an `eval { … }@l`, the place that its `self` means. */
function placesOfSelf(components: readonly Component[]): Map<number, Expression> {
  const places = new Map<number, Expression>();
  for (const { index, operation } of components) {
    const own = places.get(index);
    const isPar = operation.kind === 'par';
    const inBlock = isPar && operation.place && operation.place.kind !== 'self' ? operation.place : own;
    for (const { to, kind } of traitsOf(operation).exits) {
      const place = kind === 'next' || kind === 'return' ? own : isPar ? inBlock : undefined;
      if (place && typeof to === 'number') places.set(to, place);
    }
  }
  return places;
}

function locationsOf(topology: Topology, components: readonly Component[]): GraphLocation[] {
  const locations = new Map<string, GraphLocation>();
  const add = (name: string, kind: string, columns?: readonly string[]): GraphLocation => {
    const location = locations.get(name) ?? { name, kind, columns, accesses: [] };
    locations.set(name, location);
    return location;
  };
  for (const declaration of topology.locations)
    add(declaration.name, kindOf(declaration), declaration.columns);
  const selves = placesOfSelf(components);
  const uses = components.flatMap(({ index, scope, operation }) => {
    const { tables } = traitsOf(operation);
    const takes = tables.some(({ verb }) => verb === 'take');
    return tables.map(({ place, verb }) => ({
      scope,
      place: (place.kind === 'self' && selves.get(index)) || place,
      access: { index, verb, isSecondVerb: takes && verb === 'read' },
    }));
  });
  for (const { scope, place, access } of uses) {
    // In a proc, `self` is wherever the proc was started.
    const isHome = place.kind === 'self' && topology.scopes[scope]?.kind !== 'proc';
    const location =
      place.kind === 'location' || isHome
        ? add(place.kind === 'location' ? place.name : HOME.name, 'space')
        : add(ANY_LOCATION, 'chosen at run time');
    // The blocks of a `choose` may do the same at one location.
    const isRepeat = location.accesses
      .slice(-2)
      .some(({ index, verb }) => index === access.index && verb === access.verb);
    if (!isRepeat) location.accesses.push(access);
  }
  return [...locations.values()];
}

function kindOf({ kind, module }: LocationDeclaration): string {
  return kind === 'sql' ? 'space' : module === undefined ? kind : `service ${module}`;
}
