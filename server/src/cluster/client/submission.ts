import type { CheckedLaunch } from '../../io/set-up.js';
import type { Written } from '../../model/program-text.js';
import type { Delivery } from '../../semantics/stepper.js';
import type { RunAddress } from '../../store/postgres/address.js';
import type { Nimbus } from '../../storm/nimbus.js';

/** What `klaim submit` has been asked to do. */
export interface Submission extends Omit<CheckedLaunch, 'services'> {
  readonly written: Written;
  /** That of the program. */
  readonly folder: string;
  readonly settings: ReadonlyMap<string, string>;
  readonly address: RunAddress;
  readonly nimbus: Nimbus;
  readonly delivery: Delivery;
  readonly workers: number;
  readonly parallelism: number;
  readonly isChained: boolean;
  readonly append: boolean;
  readonly upgrade: boolean;
  readonly detach: boolean;
  /** Gets a line for the user about something that does not stop the run. */
  readonly onNotice: (message: string) => void;
}
