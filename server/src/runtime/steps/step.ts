import type { Process } from '../../model/process.js';
import type { Location, Tuple } from '../../model/values.js';
import type { Pattern } from '../../store/pattern.js';

/** All that a step asks of the store. It is known in full before the store is touched. */
export type Request =
  | { readonly kind: 'out'; readonly location: Location; readonly fields: Tuple }
  | {
      readonly kind: 'match';
      readonly pattern: Pattern;
      readonly removes: boolean;
      readonly idle: boolean;
      /** How long to wait, in milliseconds. Undefined for a probe that gives up at once. */
      readonly patience: number | undefined;
    }
  | { readonly kind: 'readall'; readonly pattern: Pattern }
  | {
      readonly kind: 'update';
      readonly pattern: Pattern;
      readonly compute: (old: Tuple | undefined) => Tuple;
    }
  | { readonly kind: 'newloc'; readonly name: string }
  | { readonly kind: 'print'; readonly values: Tuple };

/** The tuple that a request found or made; null if there is none. */
export type Answer = Tuple | null;

/** An operation's meaning, as two pure functions around at most one request to the store. */
export interface Step {
  readonly request?: (process: Process) => Request;
  /**
   * The process after the step or, if it starts others, those first and itself last.
   * `stepId` is the same in every replay, and gives the new processes their ids.
   */
  readonly advance: (process: Process, answer: Answer, stepId: number) => Process | Process[];
}

/** The most processes that one step starts. A wider `par` takes several steps. */
export const FANOUT = 128;
