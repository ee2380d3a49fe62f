import type { Hashmap, Process } from '../model/process.js';
import type { LineMessage } from '../model/protocol.js';
import { Location, type Tuple, type Value } from '../model/values.js';
import type { Pattern } from './pattern.js';

export interface StoredTuple {
  /** Rises with each insertion. */
  readonly id: number;
  readonly fields: Tuple;
  /** Background work has put it, or was the last to update it. */
  readonly background: boolean;
}

/** A table whose tuples can be updated without a search or a copy, until anything else changes it. */
export interface InPlace {
  readonly location: Location;
  readonly cells: Tuple;
  /** Where in the cells the fields of the tuple with that key begin, or -1. */
  positionOf(wanted: Tuple): number;
}

/** Picks one of several tuples or waiters that would all do. */
export interface Chooser {
  /** Among how many of the oldest. */
  readonly window: number;
  /** Counted from the oldest. */
  pick(count: number): number;
}

/** One thing that a process waits for. */
export interface Template {
  readonly pattern: Pattern;
  readonly removes: boolean;
  /** The block of a `choose` that it opens. */
  readonly block?: number;
}

export interface Waiting {
  readonly process: Process;
  /** One for an `in`, `read` or probe, none for a `sleep`, and any number for a `choose`. */
  readonly templates: readonly Template[];
  /** A daemon at its resting place, whose deadline does not keep the run alive. */
  readonly idle: boolean;
  /** When its `within` or `sleep` runs out; Infinity without one. */
  readonly deadline: number;
  /** The block of a `choose` that then runs. */
  readonly timeoutBlock: number | undefined;
  /** For a record that is held until the data's clock comes to its deadline: the INPUTspout that has read it. */
  readonly heldBy?: number;
}

export const NO_TEMPLATES: readonly Template[] = [];

/** Where the keys of `per` are kept. No program can name it, and no result shows it. */
export const PER_KEYS = new Location('keys of per');

/** What an `out` writes to an output. */
export interface OutputRow {
  readonly output: string;
  readonly fields: Tuple;
}

/** What leaves a run, in one order. */
export type Line = string | OutputRow;

export interface Waiter extends Waiting {
  readonly id: number;
}

/** Why a root was opened. The first four start a process; the others carry one on. */
export type Cause = 'main' | 'input' | 'tick' | 'end' | 'wake' | 'timeout' | 'cut' | 'call' | 'answer';

/** Work that a spout emits, again and again, until all that descends from it is acked. */
export interface Root {
  /** Never reused. */
  readonly id: number;
  readonly cause: Cause;
  readonly process: Process;
}

/** What a step saw: a tuple, nothing, or that its process went on as a waiter or in another root. */
export type Recorded = Tuple | null | 'moved';

export type Phase = 'main' | 'input' | 'end';

/** The counts from which a run's phase is decided. Background work is that of ticks and idle daemons' timeouts. */
export interface CensusCounts {
  roots: number;
  foregroundRoots: number;
  /** The foreground roots that input waits for. */
  movingRoots: number;
  /** Pending `within`s and `sleep`s, idle daemons' aside. */
  deadlines: number;
  foregroundDeadlines: number;
}

export interface Progress {
  readonly phase: Phase;
  /** The main process's last hashmap, once it has ended. */
  readonly mainVariables?: Hashmap;
  /** The run-time error that ended the run for good. */
  readonly error?: LineMessage & {
    readonly isLimit: boolean;
    readonly process?: Process;
  };
}

/** What a run has to know of the records that it has read, beyond those that it holds. */
export interface StreamState {
  /** On the data's clock. Absent until that has started. */
  readonly time?: number;
  /** For each `on every`, which multiple of which period comes next. Triggers go by the name of their spout. */
  readonly ticks: Readonly<Record<string, readonly [multiple: number, period: number]>>;
  readonly inputs: Readonly<Record<string, InputState>>;
}

export interface InputState {
  /** How many of its records. */
  readonly taken: number;
  /** Of its records' times. */
  readonly greatest: number;
  readonly late: number;
  /** The numbers of the records still to come that another trigger of this input has given to `on error`. */
  readonly reported: readonly number[];
}

/** All the state of a run. What its methods mean for a program is in semantics/effects.ts. */
export interface Store {
  /** The id that the next tuple or waiter gets. */
  readonly nextId: number;
  add(location: Location, fields: Tuple, background: boolean): void;
  /** The oldest match, unless the store was told to choose at random. */
  find(pattern: Pattern): StoredTuple | undefined;
  /** Oldest first. */
  findAll(pattern: Pattern): Value[][];
  remove(tuple: StoredTuple): void;
  /** Removes a tuple and adds one of the same length at the same location. */
  replace(tuple: StoredTuple, fields: Tuple, background: boolean): void;
  /** The table, if no one waits at it and no two of its tuples share a key of that shape, the only one in use. */
  inPlace(location: Location, shape: string): InPlace | undefined;
  /** `replace` by a tuple with the same key. */
  overwrite(table: InPlace, position: number, fields: Tuple, background: boolean): void;
  /** The names of the locations that hold a tuple, each with how many. */
  occupied(): Map<string, number>;
  /** Oldest first. With `most`, that many of those that were added first. */
  tuplesAt(location: string, most?: number): StoredTuple[];
  freshLocation(name: string): Location;

  park(waiting: Waiting): void;
  /** The oldest waiter that a tuple would serve, unless the store was told to choose at random. */
  waiterFor(location: Location, fields: Tuple): Waiter | undefined;
  unpark(waiter: Waiter): void;
  /** The waiter with the earliest deadline, among the idle daemons or among all the others. */
  nextToTimeOut(idle: boolean): Waiter | undefined;
  /** Oldest first, and without the records that are held for their time. */
  waiters(): Waiter[];
  /** Of those records, the first by time, then by trigger, then by position. */
  nextHeld(): Waiter | undefined;
  /** In that order. */
  heldRecords(): Waiter[];
  readonly heldCount: number;

  readonly nextRootId: number;
  /** Returns the first. */
  newRootIds(count: number): number;
  openRoot(cause: Cause, process: Process, id?: number): Root;
  root(id: number): Root | undefined;
  /** Deletes the root and its journal together. */
  closeRoot(root: Root): void;
  /** Oldest first. */
  roots(): Root[];
  recorded(root: Root, step: number): Recorded | undefined;
  record(root: Root, step: number, entry: Recorded): void;

  readonly census: Readonly<CensusCounts>;
  readonly progress: Progress;
  setProgress(progress: Partial<Progress>): void;

  print(line: Line): void;
  /** The lines printed since the last call. */
  takeOutput(): Line[];
}
