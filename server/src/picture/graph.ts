import type { Operation, Successor } from '../model/operations.js';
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
  readonly accesses: Access[];
}

export interface Access {
  readonly index: number;
  readonly verb: 'put' | 'take' | 'read' | 'update';
}

type Way = readonly [Successor, Stream['kind'], string];

export function graphOf(topology: Topology): Graph {
  const components = componentsOf(topology);
  const groupings = components.map((component) => groupingOf(component, topology));
  const groups = topology.scopes.map((scope, index) => ({
    scope: index,
    title: titleOf(scope),
    nodes: [] as GraphNode[],
  }));
  const streams: Stream[] = [];
  for (const { index, kind, label, scope, operation } of components) {
    const ways = waysOut(operation);
    groups[scope]?.nodes.push({ index, kind, label, grouping: groupings[index], exit: exitOf(ways) });
    for (const [to, kind, word] of ways)
      if (typeof to === 'number')
        streams.push({ from: index, to, kind, word, grouping: groupings[to] ?? '' });
  }
  return {
    groups: groups.filter(({ nodes }) => nodes.length > 0),
    streams,
    locations: locationsOf(topology, components),
  };
}

function titleOf({ kind, name, parameters }: Scope): string {
  return kind === 'proc' ? `proc ${name}(${parameters.map((name) => name ?? '_').join(', ')})` : name;
}

/** All the streams into one bolt have the same grouping. */
function groupingOf(component: Component, { bolts }: Topology): string | undefined {
  const grouping = bolts[componentId(component)]?.common.inputs[0]?.grouping;
  return grouping?.type === 'fields' ? `fields(${grouping.fields.join(', ')})` : grouping?.type;
}

function waysOut(operation: Operation): Way[] {
  const next = (word = ''): Way => [operation.next, 'next', word];
  switch (operation.kind) {
    case 'match':
      return operation.probe ? [next('found'), [operation.probe.otherwise, 'next', 'else']] : [next()];
    case 'test':
      return [next('true'), [operation.otherwise, 'next', 'else']];
    case 'for':
      return [[operation.body, 'next', 'each'], next('then')];
    case 'par':
      return [[operation.body, 'start', 'starts'], next()];
    case 'eval':
      return [[operation.call.entry, 'start', 'starts'], next()];
    case 'call':
      return [
        [operation.call.entry, 'call', 'calls'],
        [operation.next, 'return', 'on return'],
      ];
    case 'tail-call':
      return [[operation.call.entry, 'call', 'calls']];
    default:
      return [next()];
  }
}

function exitOf(ways: readonly Way[]): string | undefined {
  const exit = ways.findLast(
    ([to, kind]) => typeof to !== 'number' && (kind === 'next' || kind === 'return'),
  );
  if (!exit) return undefined;
  const [to, kind, word] = exit;
  return `${(kind === 'next' && word) || 'then'} ${to === 'stop' ? 'ends' : 'returns'}`;
}

function locationsOf(topology: Topology, components: readonly Component[]): GraphLocation[] {
  const locations = new Map<string, GraphLocation>();
  const add = (name: string, kind: string): GraphLocation => {
    const location = locations.get(name) ?? { name, kind, accesses: [] };
    locations.set(name, location);
    return location;
  };
  for (const declaration of topology.locations) add(declaration.name, kindOf(declaration));
  for (const { index, scope, operation } of components) {
    const verb = verbOf(operation);
    if (!verb || !('place' in operation)) continue;
    const { place } = operation;
    // In a proc, `self` is wherever the proc was started.
    const isHome = place.kind === 'self' && topology.scopes[scope]?.kind !== 'proc';
    const location =
      place.kind === 'location' || isHome
        ? add(place.kind === 'location' ? place.name : HOME.name, 'space')
        : add(ANY_LOCATION, 'chosen at run time');
    location.accesses.push({ index, verb });
  }
  return [...locations.values()];
}

function kindOf({ kind, module }: LocationDeclaration): string {
  return kind === 'sql' ? 'space' : module === undefined ? 'service' : `service ${module}`;
}

function verbOf(operation: Operation): Access['verb'] | undefined {
  if (operation.kind === 'match') return operation.removes ? 'take' : 'read';
  if (operation.kind === 'readall') return 'read';
  if (operation.kind === 'out') return 'put';
  return operation.kind === 'update' ? 'update' : undefined;
}
