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
      /** It finds no tuple, and its `within` runs out. */
      readonly timesOut?: boolean;
      readonly starts?: number;
    }
  /** The phase begins: every record's process starts, or every `on end`. */
  | { readonly begins: 'input' | 'end' }
  /** The index of a TICKspout. */
  | { readonly tick: number };

/** One way through a program, as `klaim verify` found it. */
export interface Schedule {
  /** The hash of the program and its params. */
  readonly run: string;
  readonly steps: readonly ScheduleStep[];
}
