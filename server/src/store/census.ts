import { remember } from '../collections/undo.js';
import type { Root, Waiting } from './store.js';

/** The counts from which a run's phase is decided. Background work is that of ticks and idle daemons' timeouts. */
export class Census {
  roots = 0;
  foregroundRoots = 0;
  /** The foreground roots other than those of timeouts and service calls. Input waits for these. */
  movingRoots = 0;
  /** Pending `within`s, idle daemons' aside. */
  deadlines = 0;
  foregroundDeadlines = 0;

  countRoot({ cause, process }: Root, change: 1 | -1): void {
    remember(this);
    this.roots += change;
    if (process.identity.background) return;
    this.foregroundRoots += change;
    if (cause !== 'timeout' && cause !== 'call') this.movingRoots += change;
  }

  countWaiter({ deadline, idle, process }: Waiting, change: 1 | -1): void {
    if (idle || deadline === Infinity) return;
    remember(this);
    this.deadlines += change;
    if (!process.identity.background) this.foregroundDeadlines += change;
  }
}
