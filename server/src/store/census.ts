import { remember } from '../collections/undo.js';
import type { Cause, CensusCounts, Root, Waiting } from './store.js';

/** Whether input waits for a root with that cause. It waits neither for a service nor for a `within`. */
const IS_MOVING: Readonly<Record<Cause, boolean>> = {
  main: true,
  input: true,
  tick: true,
  end: true,
  wake: true,
  cut: true,
  answer: true,
  timeout: false,
  call: false,
};

export const MOVING_CAUSES = Object.entries(IS_MOVING).flatMap(([cause, isMoving]) =>
  isMoving ? cause : [],
);

export class Census implements CensusCounts {
  roots = 0;
  foregroundRoots = 0;
  movingRoots = 0;
  deadlines = 0;
  foregroundDeadlines = 0;

  countRoot({ cause, process }: Root, change: 1 | -1): void {
    remember(this);
    this.roots += change;
    if (process.identity.background) return;
    this.foregroundRoots += change;
    if (IS_MOVING[cause]) this.movingRoots += change;
  }

  countWaiter({ deadline, idle, process, heldBy }: Waiting, change: 1 | -1): void {
    if (idle || deadline === Infinity || heldBy !== undefined) return;
    remember(this);
    this.deadlines += change;
    if (!process.identity.background) this.foregroundDeadlines += change;
  }
}
