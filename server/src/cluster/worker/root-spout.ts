import { scramble } from '../../collections/random.js';
import { MAX_CALLS_IN_FLIGHT } from '../../io/services/call-policy.js';
import {
  CALL_STREAM,
  componentId,
  isSpoutKind,
  MAX_OPEN_ROOTS,
  STOP_STREAM,
  streamTo,
} from '../../model/topology.js';
import { groupingKey } from '../../semantics/grouping-key.js';
import { BUNDLE_LANE } from '../../store/postgres/bundles.js';
import { Wakeup } from '../../system/wakeup.js';
import { STEPS_STREAM, type Role } from '../job.js';
import { Coordinator } from './coordinator.js';
import { Emitter } from './emitter.js';
import { leaveIfDropped } from './leaving.js';
import { RootLanes } from './root-lanes.js';
import { takeSteps } from './step-batch.js';
import { reportTrouble, routeFrom, type TaskContext } from './task-context.js';
import { Topics } from './topics.js';
import { pack, type WireTurn } from './wire.js';

interface Emission {
  readonly stream: string;
  readonly turns: readonly WireTurn[];
  readonly key: string | number;
}

/** Chained: for each task of `steps`, the roots of one lane that may be in flight. */
const ROOTS_TO_A_TASK = 10_000;
const BUNDLES_TO_A_TASK = 2;
const LONGEST_TUPLE = 1 << 20;
/** The database is asked again at once after an ack, and otherwise ever more rarely, within these bounds. */
const [SHORTEST_POLL_MS, LONGEST_POLL_MS] = [5, 40];

/** Emits the open roots of its lanes until they are acked. One spout of each topology also coordinates the run. */
export class RootSpout {
  private readonly lanes: RootLanes;
  private readonly coordinator: Coordinator | undefined;
  private readonly emitter: Emitter;
  private readonly settled = new Wakeup();

  constructor(
    private readonly context: TaskContext,
    private readonly role: Role,
  ) {
    const { job, run } = context;
    const calls = 4 * MAX_CALLS_IN_FLIGHT * job.parallelism * Object.keys(job.modules).length;
    const spouts = run.program.components
      .filter(({ kind }) => isSpoutKind(kind))
      .map(({ index }) => String(index));
    const names = role === 'roots' ? ['resume', 'calls', ...spouts] : [String(role)];
    const capacity = job.isChained ? ROOTS_TO_A_TASK * job.parallelism : MAX_OPEN_ROOTS;
    const capacities = new Map(names.map((name) => [name, name === 'calls' ? calls : capacity]));
    if (job.isChained) capacities.set(BUNDLE_LANE, BUNDLES_TO_A_TASK * job.parallelism);
    this.emitter = new Emitter(context.shell);
    this.lanes = new RootLanes(capacities);
    this.coordinator = names.includes('calls') ? new Coordinator(context) : undefined;
  }

  serve(): void {
    void this.keepPolling();
    if (this.coordinator) void new Topics(this.context).feed();
  }

  private async keepPolling(): Promise<never> {
    const { run, shell } = this.context;
    for (let delay = SHORTEST_POLL_MS; ; delay = Math.min(2 * delay, LONGEST_POLL_MS)) {
      try {
        await run.exclusively(() => this.lanes.closeAcked(run.connection));
        await this.coordinator?.act();
        for (const [lane, turns] of await run.exclusively(() => this.lanes.takeOpen(run.connection))) {
          if (turns.length === 0) continue;
          await this.prepare(lane, turns);
          delay = SHORTEST_POLL_MS;
        }
      } catch (error) {
        if (this.coordinator) await leaveIfDropped(this.context, error);
        await reportTrouble(shell, error);
      }
      await this.settled.sleep(delay);
    }
  }

  private async prepare(lane: string, turns: readonly WireTurn[]): Promise<void> {
    const emissions = await this.emissionsOf(lane, turns).catch((error: unknown) =>
      reportTrouble(this.context.shell, error),
    );
    if (!emissions) return this.lanes.fail(turns.map(({ root }) => root));
    for (const { stream, turns, key } of emissions) {
      const roots = turns.map(({ root }) => root);
      const onSettled = (isAcked: boolean): void => {
        this.lanes[isAcked ? 'ack' : 'fail'](roots);
        this.settled.ring();
      };
      this.emitter.emit({ stream, text: pack(turns), key, onSettled });
    }
  }

  private async emissionsOf(lane: string, turns: readonly WireTurn[]): Promise<Emission[] | undefined> {
    const { job, run } = this.context;
    if (lane === 'calls')
      return turns.map((turn) => ({ stream: CALL_STREAM, turns: [turn], key: spread(turn.root) }));
    if (lane === BUNDLE_LANE) return turns.map((turn) => ({ stream: STEPS_STREAM, turns: [turn], key: '' }));
    if (job.isChained)
      return split(turns, job.parallelism).map((part) => ({ stream: STEPS_STREAM, turns: part, key: '' }));
    if (typeof this.role !== 'number') return this.resumptions(turns);

    // One of the program's own spouts takes the first step itself.
    const route = routeFrom(job.topology, componentId(run.program.component(this.role)));
    const onward = await takeSteps(
      run,
      turns.map((turn) => [turn]),
      false,
    );
    if (onward === 'stopped') return undefined;
    return turns.map((turn, position) => {
      const [next] = onward[position] ?? [];
      return next
        ? { stream: route(next.at), turns: [next], key: next.key }
        : { stream: STOP_STREAM, turns: [turn], key: '' };
    });
  }

  private async resumptions(turns: readonly WireTurn[]): Promise<Emission[] | undefined> {
    const decoder = await this.context.run.transact(({ store }) =>
      store.decoderFor(turns.map(({ process }) => process)),
    );
    if (decoder === 'stopped') return undefined;
    return turns.map((turn) => {
      const process = decoder.process(turn.process);
      return {
        stream: streamTo(process.at),
        turns: [{ ...turn, at: process.at }],
        key: groupingKey(this.context.run.program, process),
      };
    });
  }
}

/** Ids often come in even strides, which Storm's hash of a number would send to one task. */
function spread(root: number): number {
  return scramble(root) >>> 1;
}

/** A share for each task, or more where a share would make too long a tuple. */
function split(turns: readonly WireTurn[], tasks: number): WireTurn[][] {
  const share = Math.ceil(turns.length / tasks);
  const parts: WireTurn[][] = [];
  let length = Infinity;
  for (const turn of turns) {
    if (length > LONGEST_TUPLE || parts.at(-1)?.length === share) {
      parts.push([]);
      length = 0;
    }
    parts.at(-1)?.push(turn);
    length += turn.process.length;
  }
  return parts;
}
