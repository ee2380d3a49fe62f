import { closeSync, constants, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { remember, undoWith } from '../../collections/undo.js';
import { fileProblem, OptionError, UsageError } from '../../model/errors.js';
import type { Tuple } from '../../model/values.js';
import type { RowFormat } from './row-text.js';

/** Rows are written in pieces of at most this many. */
const MOST_PENDING = 512;

/** The file of one output. It always holds a beginning of the run's rows, also after a crash or a step back. */
export class OutputFile {
  rows = 0;
  private readonly descriptor: number;
  private readonly isRegular: boolean;
  private readonly pending: Tuple[] = [];
  /** In bytes: how much is known to be right, and how much a resumed run has found there. */
  private size = 0;
  private found = 0;

  /** `storedIn` names the database of a run that is resumed. What the file holds is then checked, and not replaced. */
  constructor(
    readonly path: string,
    private readonly format: RowFormat,
    private readonly storedIn: string | undefined,
  ) {
    const { O_RDWR, O_CREAT } = constants;
    this.descriptor = this.attempt(() => openSync(path, storedIn === undefined ? 'w' : O_RDWR | O_CREAT));
    const stats = fstatSync(this.descriptor);
    [this.isRegular, this.found] = [stats.isFile(), stats.size];
    this.write(format.header);
  }

  add(row: Tuple): void {
    if (this.pending.push(row) >= MOST_PENDING) this.flush();
  }

  flush(): void {
    const rows = this.pending.splice(0);
    if (rows.length === 0) return;
    this.write(this.format.rows(rows));
    this.rows += rows.length;
  }

  /** Once all the stored rows have been added. */
  expectNothingMore(): void {
    this.flush();
    if (this.size < this.found) throw this.foreign();
    this.found = 0;
  }

  close(): void {
    try {
      this.flush();
    } finally {
      closeSync(this.descriptor);
    }
  }

  private write(text: string): void {
    const { descriptor, size, isRegular } = this;
    const bytes = Buffer.from(text);
    const there = Buffer.alloc(Math.max(0, Math.min(bytes.length, this.found - size)));
    if (there.length > 0) readSync(descriptor, there, 0, there.length, size);
    if (!there.equals(bytes.subarray(0, there.length))) throw this.foreign();
    for (let done = there.length; done < bytes.length;)
      done += this.attempt(() =>
        writeSync(descriptor, bytes, done, bytes.length - done, isRegular ? size + done : null),
      );
    remember(this);
    if (isRegular) undoWith(ftruncateSync, descriptor, size);
    this.size += bytes.length;
  }

  private attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new UsageError(fileProblem(this.path, error, 'write').replace('no such file', 'no such folder'));
    }
  }

  private foreign(): OptionError {
    return new OptionError(
      'output',
      `${this.path} does not hold the rows that the run in ${this.storedIn} has written. Delete it to have it written anew, or give --output another file.`,
    );
  }
}
