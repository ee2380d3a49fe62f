import type { ComponentCommon, StormTopology } from '../model/storm-topology.js';

export class InvalidTopologyError extends Error {}

/** The checks that Storm makes when a topology is submitted. */
export function validateTopology(topology: StormTopology<unknown>): void {
  const [mistake] = mistakesIn(topology);
  if (mistake !== undefined) throw new InvalidTopologyError(mistake);
}

function* mistakesIn({ spouts, bolts }: StormTopology<unknown>): Iterable<string> {
  const components = new Map<string, ComponentCommon>();
  for (const [id, { common }] of [...Object.entries(spouts), ...Object.entries(bolts)]) {
    if (components.has(id)) yield `Two components have the id '${id}'.`;
    components.set(id, common);
  }
  if (Object.keys(spouts).length === 0) yield 'A topology needs a spout.';
  for (const [id, common] of components) {
    if (Object.hasOwn(spouts, id) && common.inputs.length > 0) yield `The spout '${id}' has inputs.`;
    yield* mistakesInComponent(id, common);
    yield* mistakesInInputs(id, common, components);
  }
}

function* mistakesInComponent(
  id: string,
  { streams, parallelism, config }: ComponentCommon,
): Iterable<string> {
  const isPositive = (count: number): boolean => Number.isInteger(count) && count >= 1;
  if (id.startsWith('__')) yield `The component id '${id}' starts with '__', which is reserved.`;
  if (!isPositive(parallelism)) yield `The parallelism of '${id}' is not a whole number of at least 1.`;
  if (!isPositive(config['topology.max.spout.pending'] ?? 1)) {
    yield `topology.max.spout.pending of '${id}' is not a whole number of at least 1.`;
  }
  for (const [stream, fields] of Object.entries(streams)) {
    if (stream.startsWith('__'))
      yield `The stream id '${stream}' of '${id}' starts with '__', which is reserved.`;
    if (new Set(fields).size < fields.length) yield `The stream '${stream}' of '${id}' names a field twice.`;
  }
}

function* mistakesInInputs(
  id: string,
  { inputs }: ComponentCommon,
  components: Map<string, ComponentCommon>,
): Iterable<string> {
  const seen = new Set<string>();
  for (const { component, stream, grouping } of inputs) {
    const source = components.get(component);
    const subscription = `'${id}' subscribes to the stream '${stream}' of '${component}'`;
    if (!source) yield `${subscription}, but there is no such component.`;
    else if (!Object.hasOwn(source.streams, stream)) yield `${subscription}, which is not declared.`;
    else if (grouping.type === 'fields') {
      const missing = grouping.fields.find((field) => !source.streams[stream]?.includes(field));
      if (missing !== undefined)
        yield `${subscription} grouped on '${missing}', which is not one of its fields.`;
    }
    if (seen.size === seen.add(JSON.stringify([component, stream])).size) yield `${subscription} twice.`;
  }
}
