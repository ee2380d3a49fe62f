import type { Clock } from '../model/clock.js';
import type { Schedule } from '../model/schedule.js';
import type { Access } from '../semantics/effects.js';
import type { Delivery } from '../semantics/stepper.js';
import type { Line, Root } from '../store/store.js';
import type { PlannedFailure } from './faults.js';
import type { StepListener } from './storm-components.js';

export interface RunOptions {
  readonly seed?: number;
  /** Instead of a seed, a database and faults. */
  readonly schedule?: Schedule;
  readonly delivery?: Delivery;
  readonly failures?: readonly PlannedFailure[];
  /** The share of the steps to fault. */
  readonly chaos?: number;
  readonly maxSteps?: number;
  /** Chains no turns, so that an observer hears of every step. The schedule is the same. */
  readonly isStepwise?: boolean;
  /** The steps before turns become long. */
  readonly shortTurnsFor?: number;
  /** How many tasks of a cluster stand behind the services. */
  readonly serviceTasks?: number;
  readonly onStep?: StepListener;
  /** Hears of each root that will be replayed. */
  readonly onFailure?: (root: Root) => void;
  /** Gets each line at once, unless a database has to commit it first. */
  readonly onPrint?: (line: Line) => void;
  readonly onAccess?: (access: Access) => void;
  readonly clock?: Clock;
  /** In milliseconds since 1970, for `on every(…) at t`. */
  readonly calendar?: Clock;
}
