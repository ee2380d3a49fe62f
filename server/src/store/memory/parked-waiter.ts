import type { Pattern } from '../pattern.js';
import type { Waiter } from '../store.js';
import type { Table } from './table.js';

/** A waiter's place in the queue for one of its templates. */
interface Seat {
  readonly table: Table;
  readonly pattern: Pattern;
  readonly number: number;
  readonly next: Seat | undefined;
}

export interface ParkedWaiter extends Waiter {
  /** In its `WaiterQueue`, or among the `PatientWaiters`. */
  slot: number;
  seats: Seat | undefined;
}
