import { undoWith } from '../../collections/undo.js';
import type { ParkedWaiter } from './parked-waiter.js';

/** The waiters without a deadline. Nothing asks for their order, so one comes and goes at the cost of two writes. */
export class PatientWaiters {
  private readonly waiters: ParkedWaiter[] = [];

  /** Those with at least that id, in no order. */
  since(firstId: number): ParkedWaiter[] {
    return this.waiters.filter(({ id }) => id >= firstId);
  }

  add(waiter: ParkedWaiter): void {
    undoWith(takeOut, this, waiter);
    waiter.slot = this.waiters.push(waiter) - 1;
  }

  remove(waiter: ParkedWaiter): void {
    undoWith(putBack, this, waiter);
    const last = this.waiters.pop() as ParkedWaiter;
    if (last !== waiter) this.waiters[(last.slot = waiter.slot)] = last;
  }
}

function takeOut(waiters: PatientWaiters, waiter: ParkedWaiter): void {
  waiters.remove(waiter);
}

function putBack(waiters: PatientWaiters, waiter: ParkedWaiter): void {
  waiters.add(waiter);
}
