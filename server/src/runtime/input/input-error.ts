import { UsageError } from '../../model/errors.js';

/** A record that cannot be read. The reader of the file adds its name. */
export class RecordError extends Error {
  constructor(
    readonly line: number,
    cause: string,
  ) {
    super(cause);
  }
}

/** Input that cannot be read, with file, line and cause in the message. */
export class InputError extends UsageError {
  constructor(
    message: string,
    /** The line of the trigger that was reading it. */
    readonly line: number,
  ) {
    super(message);
  }
}
