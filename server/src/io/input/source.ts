import type { Tuple } from '../../model/values.js';
import type { Arrival } from '../../semantics/arrivals.js';
import { isTopicUrl } from '../kafka/address.js';

/** A record that cannot be read. Those after it still can. */
export class Unreadable {
  /** `cause` completes `FILE:LINE: `, and has no full stop. */
  constructor(readonly cause: string) {}
}

/** The values of a trigger's parameters and then, if it has an `as`, the whole record. */
export type SourceRecord = Tuple | Unreadable;

/** One or more consecutive records of one file. */
export interface RecordBatch {
  /** As the user gave it, or as a glob found it. */
  readonly file: string;
  readonly records: readonly SourceRecord[];
  /** In place of the records, if another reader has judged them. One that it has passed over leaves a hole. */
  readonly arrivals?: readonly (Arrival | undefined)[];
  /** Its record is the file's last, and has no line end. */
  readonly isUnended: boolean;
  /** Where a record begins, from 1. Only bad records are asked about, but any may turn out to be one. */
  lineOf(position: number): number;
  /** As written, without its line end. It keeps its whole chunk alive. */
  textOf(position: number): string;
}

/** The records for one input trigger or, from a topic, those of one partition. */
export interface RecordSource {
  /** The index of the INPUTspout. */
  readonly trigger: number;
  readonly partition?: number;
  /** What its state is stored under: see `inputKey`. */
  readonly key: string;
  /** For messages about the input as a whole. */
  readonly name: string;
  /** In the order of reading, with globs expanded. */
  readonly files: readonly string[];
  /** In bytes, or a partition's offsets. Undefined for a pipe, a terminal or what is followed, which may never end. */
  readonly size: number | undefined;
  readonly bytesRead: number;
  /** Where nothing more can be read, it rejects with an `InputError`, after the last record that could. */
  readonly batches: AsyncIterator<RecordBatch, void>;
  /** Present in a stored run, and for a partition. */
  readonly cursor?: Cursor;
  /** Points out what is odd about the input, and no error. */
  notify(message: string): void;
  close(): void;
}

/** Keeps track of how far a source has been taken. */
export interface Cursor {
  readonly records: number;
  /** A last batch that may be only half a record. */
  readonly provisional: RecordBatch | undefined;
  note(batch: RecordBatch, position: number): void;
}

export const STDIN = '-';

export function displayName(file: string): string {
  return file === STDIN ? 'stdin' : file;
}

/** `FILE:LINE: cause.` A message of a topic has an offset for its line. */
export function recordMessage(file: string, line: number, cause: string): string {
  const place = isTopicUrl(file) ? `${file}, offset ${line}` : `${displayName(file)}:${line}`;
  return `${place}: ${cause.replace(/[^?]$/, '$&.')}`;
}

/** Several triggers may have the same to say. */
export function onceEach(onNotice: ((message: string) => void) | undefined): (message: string) => void {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) onNotice?.(message);
    said.add(message);
  };
}
