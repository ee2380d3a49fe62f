import type { TopicPlan } from '../io/kafka/plan.js';
import type { ComponentSpec, StormTopology } from '../model/storm-topology.js';
import {
  CALL_STREAM,
  TUPLE_FIELDS,
  type Component,
  type SystemComponent,
  type Topology,
} from '../model/topology.js';
import type { Delivery } from '../semantics/stepper.js';
import type { RunAddress } from '../store/postgres/address.js';

/** What every task finds in the upload. It holds no password and no param. */
export interface Job {
  readonly topology: Topology;
  readonly address: RunAddress;
  readonly runId: string;
  /** Tells the tasks of this topology from those of an earlier one. */
  readonly submission: string;
  readonly delivery: Delivery;
  readonly nimbus: string;
  readonly isChained: boolean;
  /** One task runs it, in the order that its triggers ask for. */
  readonly isOrdered: boolean;
  readonly parallelism: number;
  /** The topics that the topology reads itself. */
  readonly topics: readonly TopicPlan[];
  /** The triggers that a client feeds. A live one has a pipe or a followed file, which may stay silent. */
  readonly fed: readonly { readonly trigger: number; readonly isLive: boolean }[];
  /** For each service location, its module's path in the upload. */
  readonly modules: Readonly<Record<string, string>>;
}

/** How a client tells our reports from Storm's own among a topology's errors. */
export const REPORT_PREFIX = 'klaim: ';
export const JOB_FILE = 'job.json';
export const TASK_SCRIPT = 'task.cjs';

/** Keys in the topology's config, by which a client recognises it. */
export const RUN_KEY = 'klaim.run';
export const SUBMISSION_KEY = 'klaim.submission';
export const TASKS_KEY = 'klaim.tasks';
export const CHAINED_KEY = 'klaim.chained';
export const TOPICS_KEY = 'klaim.topics';

/** The key in a component's config that says what its tasks are. */
export const ROLE_KEY = 'klaim.role';

/** The roles of a chained and of an ordered topology, a system component's, or the index of one of the program's own. */
export type Role = 'roots' | 'steps' | 'leader' | SystemComponent['role'] | number;

export const STEPS_STREAM = 'steps';

export interface ShellComponent {
  readonly command: string;
  readonly script: string;
  readonly conf: Record<string, unknown>;
}

/** The topology that Storm gets. Chained, its size does not depend on the program. */
export function stormTopologyOf({
  topology,
  isChained,
  isOrdered,
  parallelism,
  modules,
}: Job): StormTopology<ShellComponent> {
  const { spouts, bolts } = isChained
    ? chained(isOrdered, parallelism)
    : { spouts: unchained(topology.spouts), bolts: unchained(topology.bolts) };
  const needed = Object.entries(bolts).filter(([id]) => id !== 'services' || Object.keys(modules).length > 0);
  return { spouts, bolts: Object.fromEntries(needed) };
}

export function taskCount({ spouts, bolts }: StormTopology<unknown>): number {
  return [...Object.values(spouts), ...Object.values(bolts)].reduce(
    (sum, { common }) => sum + common.parallelism,
    0,
  );
}

function shell(role: Role): ShellComponent {
  return { command: 'node', script: TASK_SCRIPT, conf: { [ROLE_KEY]: role } };
}

function chained(isOrdered: boolean, parallelism: number): StormTopology<ShellComponent> {
  const bolt = (
    role: Role,
    input: ComponentSpec<unknown>['common']['inputs'][number],
  ): ComponentSpec<ShellComponent> => ({
    object: shell(role),
    common: { inputs: [input], streams: {}, parallelism, config: {} },
  });
  const spout = isOrdered ? 'leader' : 'roots';
  const streams = { ...(!isOrdered && { [STEPS_STREAM]: TUPLE_FIELDS }), [CALL_STREAM]: TUPLE_FIELDS };
  return {
    spouts: {
      [spout]: { object: shell(spout), common: { inputs: [], streams, parallelism: 1, config: {} } },
    },
    bolts: {
      ...(!isOrdered && {
        steps: bolt('steps', { component: spout, stream: STEPS_STREAM, grouping: { type: 'shuffle' } }),
      }),
      services: bolt('services', {
        component: spout,
        stream: CALL_STREAM,
        grouping: { type: 'fields', fields: ['key'] },
      }),
    },
  };
}

function unchained(specs: Topology['bolts']): Record<string, ComponentSpec<ShellComponent>> {
  const roleOf = (object: Component | SystemComponent): Role =>
    object.role === 'operation' ? object.index : object.role;
  return Object.fromEntries(
    Object.entries(specs).map(([id, { object, common }]) => [id, { object: shell(roleOf(object)), common }]),
  );
}
