import type { ProgramText } from '../model/program-text.js';
import type { LineMessage } from '../model/protocol.js';
import type { Tuple } from '../model/values.js';
import type { Naming } from './naming.js';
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

/** What a run is bound to beside its program. Only hashes are kept, since a param can be a secret. */
export interface Fingerprint {
  /** Of the compiled program, in format 1, which has no text. */
  readonly program?: string;
  readonly params: Readonly<Record<string, string>>;
  readonly delivery: string;
}

/** What has been read of one file or pipe. Format 1 has only the first two fields. */
export interface Segment {
  readonly records: number;
  /** Of their values. */
  readonly hash: string;
  /** Of the first record's text, and of the others'. */
  readonly head?: string;
  readonly text?: string;
  /** Short forms of `hash` and `text` after each of the first few records, and then at each doubling. */
  readonly marks?: string;
  /** Short hashes of the text of the last records, and of a few among the others. */
  readonly samples?: string;
  /** The file's full path when it was last seen. */
  readonly file?: string;
  readonly isPipe?: boolean;
  /** Of the file when all of it had been read. While it is the same, the file need not be opened. */
  readonly stamp?: string;
  /** It was the first that a command with `--append` has read. */
  readonly isAppended?: boolean;
  /** It is only the last line of the segment before it. */
  readonly isRest?: boolean;
  /** Its last record had no line end, and may have been only half of one. */
  readonly isUnended?: boolean;
}

/** A last line without a line end, which may be only the first half of a record. */
export interface LastLine {
  /** As the user gave it, and as a segment has it. A pipe has only the first. */
  readonly name: string;
  readonly file?: string;
  /** The position of its file's segment. Absent if it is that file's only record. */
  readonly segment?: number;
  readonly line: number;
  readonly text: string;
  /** Encoded, or else why it cannot be read. With neither, an upgrade has changed what the trigger reads. */
  readonly values?: string;
  readonly cause?: string;
}

/** How far one trigger has read a Kafka topic. */
export interface TopicPosition {
  /** Tells it from another topic of the same name. */
  readonly id: string;
  readonly topic: string;
  /** By partition: where to go on, and how many records have been taken. */
  readonly offsets: readonly number[];
  readonly records: readonly number[];
}

/** How far an output's file had been written, if its stamp is still the same. */
export interface WrittenFile {
  readonly stamp: string;
  /** Of all lines, and of its own rows among them. */
  readonly lines: number;
  readonly rows: number;
}

/** What a run keeps outside its store. Statements go by name, a trigger by that of its spout. */
export interface Bookmark {
  /** On the run's clock, which stands still while nothing runs it. */
  readonly time: number;
  /** The state of the generator that a `choose` draws from. */
  readonly choices?: number;
  readonly cursors: Readonly<Record<string, readonly Segment[]>>;
  /** Those that are still to be read. */
  readonly lastLines?: Readonly<Record<string, LastLine>>;
  /** Of each trigger's topics, the one that it has read last comes last. */
  readonly topics?: Readonly<Record<string, readonly TopicPosition[]>>;
  readonly streams?: StreamState;
  /** Emitted, acked and failed, as of the last orderly stop. */
  readonly counts?: Readonly<Record<string, readonly [number, number, number]>>;
  /** By the name of the output. */
  readonly files?: Readonly<Record<string, WrittenFile>>;
}

/** How far the inputs have been read. */
export type InputPositions = Pick<Bookmark, 'cursors' | 'lastLines' | 'topics'>;

/** The state from when all records had been handed over and nothing could move. All that has followed can be taken back. */
export interface Checkpoint extends Bookmark {
  /** Tuples and waiters from this id on are younger. Those below it are set aside, and not deleted. */
  readonly firstId: number;
  readonly mainVariables?: string;
  readonly linesPrinted: number;
}

/** The single row that says how far a run has come. */
export interface RunRow extends Bookmark {
  readonly fingerprint: Fingerprint;
  /** In milliseconds since 1970, if `klaim run` has begun it. */
  readonly began?: number;
  readonly phase: Phase;
  /** Encoded. */
  readonly mainVariables?: string;
  /** The error that has ended the run, until the program is mended; the process is encoded. */
  readonly error?: LineMessage & {
    readonly isLimit: boolean;
    readonly process?: string;
  };
  readonly counters: {
    readonly nextId: number;
    readonly nextRootId: number;
    readonly freshLocations: number;
  };
  /** The rows of outputs count as lines. */
  readonly linesPrinted: number;
  /** Those after this many may not have reached a terminal. */
  readonly linesShown: number;
  readonly checkpoint?: Checkpoint;
}

/** A run's program, as a database needs it. */
export interface StoredProgram {
  readonly text: ProgramText;
  /** The columns of each output, for its view. */
  readonly outputs: ReadonlyMap<string, readonly string[]>;
}

/** One transaction. */
export interface Commit {
  readonly changes: Changes;
  readonly run: RunRow;
  /** The database first goes back to it. */
  readonly takesBackTo?: Checkpoint;
  /** The `firstId` of a checkpoint that an earlier commit has made. */
  readonly setsAsideBelow?: number;
  /** Present if it is new or has changed. */
  readonly program?: StoredProgram;
}

export interface Rows {
  readonly tuples: Iterable<TupleRow>;
  readonly waiters: Iterable<WaiterRow>;
  readonly roots: Iterable<RootRow>;
  readonly journal: Iterable<JournalRow>;
  readonly blobs: Iterable<BlobRow>;
  /** What the tasks of a cluster have counted, beyond the run's `counts`. */
  readonly steps?: Iterable<{ readonly component: number; readonly steps: number }>;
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

/** Consecutive records of one trigger, as their client has judged them. */
export interface BacklogRow {
  /** The number of the last. */
  readonly last: number;
  readonly arrivals: string;
}

/** The records that a client has handed to an ordered run on a cluster. They count as read, and come before all others. */
export interface Backlog {
  /** By trigger, the state after the last of them. The run may have taken them all. */
  readonly handed: StreamState['inputs'];
  /** The row with the record that follows so many. */
  after(trigger: string, taken: number): Promise<BacklogRow | undefined>;
}

/** Where one run is kept, held by one process. Whatever goes wrong is thrown as a `UsageError`. */
export interface Database {
  /** For messages; never holds a password. */
  readonly name: string;
  /** Undefined for a new run. */
  readonly run: RunRow | undefined;
  /** Undefined for a new run, and in format 1. */
  readonly text: ProgramText | undefined;
  readonly backlog?: Backlog;
  /** Brings an older format up to date, in one transaction. Nothing is loaded or written before. */
  migrate(program: StoredProgram, naming: Naming): Promise<void>;
  /** Each in the order of its ids: as they are, or as they were at the checkpoint. */
  load(checkpoint?: Checkpoint): Promise<Rows>;
  write(commit: Commit): Promise<void>;
  /** The next few printed lines after that many; none at the end. */
  linesAfter(count: number): Promise<Line[]>;
  close(): Promise<void>;
}

/** What can be seen of a run from outside, all of one instant. */
export interface Overview {
  readonly run: RunRow | undefined;
  readonly text: ProgramText | undefined;
  /** The number of tuples at each location. */
  readonly spaces: ReadonlyMap<string, number>;
  readonly waiters: readonly string[];
  readonly roots: number;
  /** Why a cluster has stopped the run, where that can be mended, and what keeps its tasks waiting. */
  readonly halt?: string;
  readonly trouble?: string;
}
