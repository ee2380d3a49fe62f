import { setImmediate } from 'node:timers/promises';
import type { ShellTuple } from '../../storm/multilang.js';

export const CALLS_TO_A_BATCH = 1000;

/** The calls that a `services` task has been asked for, each with the Storm tuples that wait for it. */
export class OpenCalls<Id> {
  private readonly tuples = new Map<Id, ShellTuple[]>();
  private latestTurn = Promise.resolve();

  /** False for a replay, which joins the call that is under way. */
  open(id: Id, tuple: ShellTuple): boolean {
    if (this.tuples.get(id)?.push(tuple)) return false;
    this.tuples.set(id, [tuple]);
    return true;
  }

  /** One call to each turn of the event loop, so that a module that only computes lets answers out and calls in. */
  nextTurn(): Promise<void> {
    return (this.latestTurn = this.latestTurn.then(() => setImmediate()));
  }

  settle(id: Id, succeeded: boolean): void {
    for (const tuple of this.tuples.get(id) ?? []) tuple[succeeded ? 'ack' : 'fail']();
    this.tuples.delete(id);
  }
}
