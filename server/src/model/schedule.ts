/**
 * One step of a schedule. Processes are numbered in the order in which they start, the main process first.
 * `starts` is how many start in this step and do not end at once.
 */
export type ScheduleStep =
  | {
      readonly process: number;
      readonly component: number;
      /** Which of the matching tuples it gets, counted from the oldest. 0 if absent. */
      readonly pick?: number;
      /** The position of the block or element that a `choose` takes. */
      readonly choice?: number;
      /** It finds no tuple, and its `within` or `sleep` runs out. */
      readonly timesOut?: boolean;
      readonly starts?: number;
    }
  | TriggerStep
  /** This invariant fails if each of its probes that finds something gets that match, counted from the oldest. */
  | { readonly invariant: number; readonly picks: readonly number[] }
  /** The last step of a counterexample whose fault a run would not notice by itself. */
  | { readonly hangs: Hang<number>; readonly loop?: Loop };

/** A step that no process takes. */
export type TriggerStep =
  /** The phase begins: every record starts that waits neither for its time nor for `after`, or every `on end`. */
  | { readonly begins: 'input' | 'end' }
  /** The index of an INPUTspout whose `after` is over. All its records start. */
  | { readonly opens: number }
  /** The data's clock is at that time, and all its ticks or records start. Timers run out in steps of their own. */
  | { readonly clock: number; readonly due: Due }
  /** The index of a TICKspout, in a program without event time. */
  | { readonly tick: number };

/** What can be due on the data's clock, in their order at one time. */
export const DUES = ['tick', 'timer', 'record'] as const;
export type Due = (typeof DUES)[number];

/** What `at t` gets in a schedule, which knows nothing of real time. */
export const UNKNOWN_TICK_TIME = Date.UTC(2000, 0, 1);

/** Something that will never happen. */
export interface Hang<Culprit> {
  readonly status: 'deadlock' | 'livelock' | 'starvation';
  /** The processes that can only poll, or the one that starves. */
  readonly culprits: readonly Culprit[];
  /** The `eventually` that is never left, among the topology's `bareStatements`. */
  readonly claim?: number;
  /** The phase that can no longer begin, or the test that can no longer end. */
  readonly outOfReach?: 'input' | 'end' | 'test';
}

/** The steps from `from` on can be taken again and again. */
export interface Loop {
  readonly from: number;
  /** How many processes have started by then. */
  readonly started: number;
  /** Each process as the loop begins, and the one that is in its place when the loop ends. */
  readonly roles: readonly (readonly [before: number, after: number])[];
}

/** One way through a program, as `klaim verify` found it. */
export interface Schedule {
  /** The hash of the program and its params. */
  readonly run: string;
  readonly steps: readonly ScheduleStep[];
}
