import type { LineMessage } from '../model/protocol.js';
import type { Tuple } from '../model/values.js';
import type { Cause, Line, Phase, Root, StreamState, Waiting } from './store.js';

export const LINES_AT_A_TIME = 10_000;

export interface TupleRow {
  readonly id: number;
  readonly location: string;
  readonly length: number;
  /** A JSON array, for anyone to read. */
  readonly fields: string;
  /** The fields again, where plain JSON would lose something. */
  readonly exact: string | null;
  /** SQLite gives a number. */
  readonly background: boolean | 0 | 1;
}

export interface WaiterRow {
  readonly id: number;
  /** The encoded `Waiting`. */
  readonly waiting: string;
}

export interface RootRow {
  readonly id: number;
  readonly cause: Cause;
  readonly process: string;
}

export interface JournalRow {
  readonly root: number;
  readonly step: number;
  readonly entry: string;
}

/** A printed line, or a row of an output. */
export interface LineRow {
  /** A JSON string, or a JSON array of the row's fields. */
  readonly line: string;
  readonly output: string | null;
  /** As in a `TupleRow`. */
  readonly exact: string | null;
}

/** A large value, stored once and named by its hash wherever a process holds it. */
export interface BlobRow {
  readonly hash: string;
  readonly content: string;
}

/** What makes a run this run and no other. Only hashes are kept, since a param can be a secret. */
export interface Fingerprint {
  readonly program: string;
  readonly params: Readonly<Record<string, string>>;
  readonly delivery: string;
}

/** A stretch of one input that has been read. `--append` begins a new one. */
export interface Segment {
  readonly records: number;
  readonly hash: string;
}

/** The single row that says how far a run has come. */
export interface RunRow {
  readonly fingerprint: Fingerprint;
  readonly phase: Phase;
  /** Encoded. */
  readonly mainVariables?: string;
  /** The error that ended the run for good; the process is encoded. */
  readonly error?: LineMessage & {
    readonly isLimit: boolean;
    readonly process?: string;
  };
  readonly counters: {
    readonly nextId: number;
    readonly nextRootId: number;
    readonly freshLocations: number;
  };
  /** On the run's clock, which stands still while nothing runs it. */
  readonly time: number;
  /** The state of the generator that a `choose` draws from. */
  readonly choices?: number;
  /** By the index of the INPUTspout. */
  readonly cursors: Readonly<Record<number, readonly Segment[]>>;
  readonly streams?: StreamState;
  /** The rows of outputs count as lines. */
  readonly linesPrinted: number;
  /** Those after this many may not have reached a terminal. */
  readonly linesShown: number;
  /** Emitted, acked and failed by component, as of the last orderly stop. */
  readonly counts?: readonly (readonly [number, number, number])[];
}

export interface Rows {
  readonly tuples: Iterable<TupleRow>;
  readonly waiters: Iterable<WaiterRow>;
  readonly roots: Iterable<RootRow>;
  readonly journal: Iterable<JournalRow>;
  readonly blobs: Iterable<BlobRow>;
}

/** The difference that some steps have made. It is written whole or not at all. */
export interface Changes {
  /** With what each row stands for, so that a database can index it. */
  readonly added: {
    readonly tuples: readonly (TupleRow & { readonly tuple: Tuple })[];
    readonly waiters: readonly (WaiterRow & { readonly waiter: Waiting })[];
    readonly roots: readonly (RootRow & { readonly root: Root })[];
    readonly journal: readonly JournalRow[];
    readonly blobs: readonly BlobRow[];
  };
  /** A root takes its journal with it. */
  readonly removed: {
    readonly tuples: readonly number[];
    readonly waiters: readonly number[];
    readonly roots: readonly number[];
    readonly blobs: readonly string[];
  };
  readonly lines: readonly Line[];
}

/** Where one run is kept, held by one process. Whatever goes wrong is thrown as a `UsageError`. */
export interface Database {
  /** For messages; never holds a password. */
  readonly name: string;
  /** Undefined for a new run. */
  readonly run: RunRow | undefined;
  /** Each in the order of its ids. The first `load` or `write` migrates an older format. */
  load(): Promise<Rows>;
  write(changes: Changes, run: RunRow): Promise<void>;
  /** The next few printed lines after that many; none at the end. */
  linesAfter(count: number): Promise<Line[]>;
  close(): Promise<void>;
}
