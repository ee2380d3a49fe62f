import { traitsOf } from '../model/operation-table.js';
import type { ComponentSpec, Grouping, StormTopology, StreamInput } from '../model/storm-topology.js';
import {
  CALL_STREAM,
  componentId,
  isSpoutKind,
  MAX_OPEN_ROOTS,
  RETURN_STREAM,
  STOP_STREAM,
  streamTo,
  TUPLE_FIELDS,
  type Component,
  type SystemComponent,
} from '../model/topology.js';

type Payload = Component | SystemComponent;

interface Spec extends ComponentSpec<Payload> {
  readonly common: ComponentSpec<Payload>['common'] & {
    readonly inputs: StreamInput[];
    readonly streams: Record<string, readonly string[]>;
  };
}

/** Declares the streams between the components, and adds the system components that they need. */
export function wire(components: readonly Component[], parallelism: number): StormTopology<Payload> {
  const specs = new Map<Payload, Spec>();
  const specOf = (object: Payload): Spec => {
    const spec = specs.get(object) ?? newSpec(object, parallelism);
    specs.set(object, spec);
    return spec;
  };
  const connect = (source: Payload, stream: string, target?: Payload): void => {
    const { streams } = specOf(source).common;
    if (stream in streams) return;
    streams[stream] = TUPLE_FIELDS;
    if (target)
      specOf(target).common.inputs.push({ component: idOf(source), stream, grouping: groupingFor(target) });
  };
  const resume: Payload = { role: 'resume' };
  const returns: Payload = { role: 'return' };

  components.forEach(specOf);
  for (const component of components) {
    const { operation, kind, index } = component;
    for (const { to, kind: exit } of traitsOf(operation).exits) {
      if (typeof to === 'number')
        connect(exit === 'return' ? returns : component, streamTo(to), components[to]);
      else if (to === 'return' && exit !== 'return') connect(component, RETURN_STREAM, returns);
    }
    if (isSpoutKind(kind)) connect(component, STOP_STREAM);
    else connect(resume, streamTo(index), component);
  }
  connect({ role: 'calls' }, CALL_STREAM, { role: 'services' });

  const select = (spouts: boolean): Record<string, Spec> =>
    Object.fromEntries(
      [...specs]
        .filter(([object]) => isSpout(object) === spouts)
        .map(([object, spec]) => [idOf(object), spec]),
    );
  return { spouts: select(true), bolts: select(false) };
}

function newSpec(object: Payload, parallelism: number): Spec {
  const isThrottled =
    object.role === 'operation' && (object.kind === 'INPUTspout' || object.kind === 'TICKspout');
  const config = isThrottled ? { 'topology.max.spout.pending': MAX_OPEN_ROOTS } : {};
  return {
    object,
    common: { inputs: [], streams: {}, parallelism: isSpout(object) ? 1 : parallelism, config },
  };
}

function isSpout(object: Payload): boolean {
  return object.role === 'operation'
    ? isSpoutKind(object.kind)
    : object.role === 'resume' || object.role === 'calls';
}

function idOf(object: Payload): string {
  return object.role === 'operation' ? componentId(object) : object.role;
}

function groupingFor(target: Payload): Grouping {
  const kind = target.role === 'operation' ? target.kind : undefined;
  if (kind === 'PEbolt' || target.role === 'services') return { type: 'fields', fields: ['key'] };
  return { type: kind === 'PRINTbolt' ? 'global' : 'shuffle' };
}
