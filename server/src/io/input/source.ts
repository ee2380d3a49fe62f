import type { Tuple } from '../../model/values.js';

/** The records for one input trigger: for each, the values of the trigger's parameters. */
export interface RecordSource {
  /** The index of the INPUTspout. */
  readonly trigger: number;
  /** As the user named it. */
  readonly name: string;
  /** In bytes; undefined for a pipe or a terminal, which may never end. */
  readonly size: number | undefined;
  readonly bytesRead: number;
  /** Rejects with an `InputError` after the batch that holds the last good record. */
  readonly batches: AsyncIterator<Tuple[], void>;
  close(): void;
}
