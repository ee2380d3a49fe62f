import type { Thread } from './threads.js';

export interface Stop {
  readonly reason: 'entry' | 'step' | 'breakpoint' | 'data breakpoint' | 'pause' | 'exception';
  /** Absent if the run has no process at this moment. */
  readonly thread: Thread | undefined;
  readonly breakpointIds?: readonly number[];
  /** A headline and, for an exception, lines of detail below it. */
  readonly text?: string;
  /** What kind of exception it is. */
  readonly title?: string;
}
