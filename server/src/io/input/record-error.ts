/** A record that cannot be read. The reader of the file adds its name. */
export class RecordError extends Error {
  constructor(
    readonly line: number,
    cause: string,
  ) {
    super(cause);
  }
}
