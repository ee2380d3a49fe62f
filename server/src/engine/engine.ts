import { Queue } from '../collections/queue.js';
import type { Clock } from '../model/clock.js';
import type { ComponentSpec, StormTopology } from '../model/storm-topology.js';
import { Acker } from './acker.js';
import type { ComponentCounts, ComponentFactory } from './contracts.js';
import { Router } from './groupings.js';
import { BoltTask, SpoutTask, type Task } from './tasks.js';
import type { StormTuple } from './tuple.js';
import { validateTopology } from './validate.js';

/** Storm's default for `topology.message.timeout.secs`. */
export const MESSAGE_TIMEOUT_MS = 30_000;

interface RunningComponent<Kind extends Task> {
  readonly tasks: readonly Kind[];
  readonly counts: ComponentCounts;
  readonly maxPending: number;
}

/**
 * A single-threaded Storm. It never acts by itself: its driver polls the spouts, delivers tuples
 * one at a time and fails overdue trees, so the same calls always have the same outcome.
 */
export class Engine<Payload> {
  /** The tuples on their way to a bolt, oldest first. */
  readonly deliveries = new Queue<StormTuple>();
  readonly acker: Acker;
  private readonly spouts = new Map<string, RunningComponent<SpoutTask>>();
  private readonly bolts = new Map<string, RunningComponent<BoltTask>>();
  private taskCount = 0;

  constructor(topology: StormTopology<Payload>, factory: ComponentFactory<Payload>, clock: Clock) {
    validateTopology(topology);
    this.acker = new Acker(clock, MESSAGE_TIMEOUT_MS);
    const [spouts, bolts] = [
      new Map(Object.entries(topology.spouts)),
      new Map(Object.entries(topology.bolts)),
    ];
    for (const id of [...spouts.keys(), ...bolts.keys()].sort()) {
      const [spout, bolt] = [spouts.get(id), bolts.get(id)];
      if (spout)
        this.spouts.set(
          id,
          this.start(id, spout, SpoutTask, (task) => (task.spout = factory.spout(spout, task, task))),
        );
      if (bolt)
        this.bolts.set(
          id,
          this.start(id, bolt, BoltTask, (task) => (task.bolt = factory.bolt(bolt, task, task))),
        );
    }
    for (const [id, spec] of bolts) this.subscribe(id, spec);
  }

  /** Calls `nextTuple` on each task of the spout that is below its cap on pending trees, or on every one. */
  poll(spoutId: string, ignoresCap = false): void {
    const { tasks, maxPending } = this.spouts.get(spoutId) ?? unknown(spoutId);
    for (const task of tasks) if (ignoresCap || task.pending < maxPending) task.spout.nextTuple();
  }

  /** Hands the first of the deliveries to its bolt. False if there is none. */
  deliver(): boolean {
    const tuple = this.deliveries.shift();
    tuple?.target.bolt.execute(tuple);
    return tuple !== undefined;
  }

  countsOf(id: string): Readonly<ComponentCounts> {
    return this.component(id).counts;
  }

  private component(id: string): RunningComponent<Task> {
    return this.spouts.get(id) ?? this.bolts.get(id) ?? unknown(id);
  }

  private start<Kind extends Task>(
    id: string,
    { common }: ComponentSpec<Payload>,
    TaskClass: new (...args: ConstructorParameters<typeof Task>) => Kind,
    prepare: (task: Kind) => void,
  ): RunningComponent<Kind> {
    const counts = { emitted: 0, acked: 0, failed: 0 };
    const tasks = Array.from(
      { length: common.parallelism },
      () => new TaskClass(id, ++this.taskCount, common.streams, counts, this),
    );
    tasks.forEach(prepare);
    return { tasks, counts, maxPending: common.config['topology.max.spout.pending'] ?? Infinity };
  }

  private subscribe(id: string, { common }: ComponentSpec<Payload>): void {
    const { tasks } = this.bolts.get(id) ?? unknown(id);
    for (const { component, stream, grouping } of common.inputs) {
      const senders = this.component(component).tasks.map((sender) => sender.stream(stream));
      const router = new Router(grouping, senders[0]?.fields ?? [], tasks);
      for (const sender of senders) sender.routers.push(router);
    }
  }
}

function unknown(id: string): never {
  throw new Error(`The topology has no such component: '${id}'.`);
}
