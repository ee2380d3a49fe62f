import Thrift from 'thrift/lib/nodejs/lib/thrift/thrift.js';
import type { ComponentSpec, Grouping, StormTopology, StreamInput } from '../model/storm-topology.js';
import { configToJson } from './ascii.js';
import { bool, i32, map, string, strings, struct, type Typed } from './thrift-data.js';

export interface ShellComponent {
  readonly command: string;
  readonly script: string;
  readonly conf: Record<string, unknown>;
}

/** The field ids are those of storm.thrift. */
export function thriftTopology({ spouts, bolts }: StormTopology<ShellComponent>): Typed {
  return struct({ 1: byName(spouts, component), 2: byName(bolts, component), 3: byName({}, component) });
}

function component({ object, common }: ComponentSpec<ShellComponent>): Typed {
  return struct({
    1: struct({ 2: struct({ 1: string(object.command), 2: string(object.script) }) }),
    2: struct({
      1: map(Thrift.Type.STRUCT, Thrift.Type.STRUCT, common.inputs.map(input)),
      2: byName(common.streams, (fields) => struct({ 1: strings(fields), 2: bool(false) })),
      3: i32(common.parallelism),
      4: string(configToJson({ ...object.conf, ...common.config })),
    }),
  });
}

function input({ component, stream, grouping }: StreamInput): [Typed, Typed] {
  return [struct({ 1: string(component), 2: string(stream) }), thriftGrouping(grouping)];
}

function thriftGrouping(grouping: Grouping): Typed {
  switch (grouping.type) {
    case 'fields':
      return struct({ 1: strings(grouping.fields) });
    case 'global':
      return struct({ 1: strings([]) });
    case 'shuffle':
      return struct({ 2: struct({}) });
    case 'all':
      return struct({ 3: struct({}) });
  }
}

function byName<Item>(items: Readonly<Record<string, Item>>, toStruct: (item: Item) => Typed): Typed {
  const entries = Object.entries(items).map(([name, item]): [Typed, Typed] => [string(name), toStruct(item)]);
  return map(Thrift.Type.STRING, Thrift.Type.STRUCT, entries);
}
