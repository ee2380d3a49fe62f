import { ROOT_BUDGET } from '../../semantics/step.js';
import type { Connection } from '../../store/postgres/connection.js';
import { closeRoots, oldestRoots } from '../../store/postgres/roots.js';
import type { WireTurn } from './wire.js';

interface Lane {
  /** The most roots in flight. */
  readonly capacity: number;
  readonly inFlight: Set<number>;
}

/** Which open roots a spout has in flight. That is known only here, so a spout that restarts emits them all again. */
export class RootLanes {
  private readonly lanes: ReadonlyMap<string, Lane>;
  private readonly failures = new Map<number, number>();
  private acked: number[] = [];

  constructor(capacities: ReadonlyMap<string, number>) {
    this.lanes = new Map(
      [...capacities].map(([lane, capacity]) => [lane, { capacity, inFlight: new Set() }]),
    );
  }

  ack(roots: readonly number[]): void {
    this.acked = this.acked.concat(roots);
  }

  fail(roots: readonly number[]): void {
    for (const root of roots) this.failures.set(root, 1 + (this.failures.get(root) ?? 0));
    this.land(roots);
  }

  /** Deletes each acked root with its journal. Until then it counts as in flight. */
  async closeAcked(connection: Connection): Promise<void> {
    const roots = [...this.acked];
    if (roots.length === 0) return;
    await closeRoots(connection, roots);
    this.acked = this.acked.slice(roots.length);
    for (const root of roots) this.failures.delete(root);
    this.land(roots);
  }

  /** The first turns of open roots that are not in flight, by lane. They are in flight from now on. */
  async takeOpen(connection: Connection): Promise<Map<string, WireTurn[]>> {
    // A lane is topped up only when half empty, which makes for large batches and few queries.
    const lanes = [...this.lanes].filter(([, { capacity, inFlight }]) => inFlight.size <= capacity / 2);
    const rows = await oldestRoots(
      connection,
      new Map(lanes.map(([name, { capacity, inFlight }]) => [name, capacity - inFlight.size])),
      lanes.flatMap(([, { inFlight }]) => [...inFlight]),
    );
    const taken = new Map(lanes.map(([name]): [string, WireTurn[]] => [name, []]));
    for (const { id, lane, process } of rows) {
      this.lanes.get(lane)?.inFlight.add(id);
      taken.get(lane)?.push({
        root: id,
        attempt: 1 + (this.failures.get(id) ?? 0),
        step: 0,
        limit: ROOT_BUDGET,
        at: -1,
        process,
      });
    }
    return taken;
  }

  private land(roots: readonly number[]): void {
    for (const { inFlight } of this.lanes.values()) for (const root of roots) inFlight.delete(root);
  }
}
