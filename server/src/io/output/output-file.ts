import { closeSync, constants, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { extname } from 'node:path';
import { remember, undoWith } from '../../collections/undo.js';
import { fileProblem, OptionError, UsageError } from '../../model/errors.js';
import type { Tuple } from '../../model/values.js';
import { hashOf } from '../../store/codec/blobs.js';
import type { WrittenFile } from '../../store/rows.js';
import { stampOf } from '../input/files.js';
import type { Destination } from './destinations.js';
import type { RowFormat } from './row-text.js';

/** Rows are written in pieces of at most this many. */
const MOST_PENDING = 512;

/** The file of one output. It always holds a beginning of the run's rows, also after a crash or a step back. */
export class OutputFile {
  readonly path: string;
  rows = 0;
  /** So many of a stored run's lines had been seen to when it was opened. */
  readonly linesKnown: number = 0;
  private readonly format: RowFormat;
  private readonly shape: string;
  private provisional = { size: 0, rows: 0 };
  private readonly descriptor: number;
  private readonly isRegular: boolean;
  private readonly pending: Tuple[] = [];
  /** In bytes: how much is known to be right, and how much a resumed run has found there. */
  private size = 0;
  private found = 0;

  /**
   * `storedIn` names the database of a run that is resumed. What the file holds is then checked, and not replaced,
   * unless it is still as it was `written`.
   */
  constructor(
    { path, format, columns }: Destination,
    private readonly storedIn?: string,
    written?: WrittenFile,
  ) {
    const { O_RDWR, O_CREAT } = constants;
    [this.path, this.format, this.shape] = [path, format, hashOf(JSON.stringify([extname(path), columns]))];
    this.descriptor = this.attempt(() => openSync(path, storedIn === undefined ? 'w' : O_RDWR | O_CREAT));
    // As the run has left it, but an upgrade has added a column.
    if (written?.stamp !== this.stamp && written?.stamp.startsWith(`${stampOf(fstatSync(this.descriptor))} `))
      this.attempt(() => ftruncateSync(this.descriptor, 0));
    const stats = fstatSync(this.descriptor);
    [this.isRegular, this.found] = [stats.isFile(), stats.size];
    if (written?.stamp === this.stamp)
      [this.size, this.rows, this.linesKnown] = [stats.size, written.rows, written.lines];
    else this.write(format.header);
  }

  get stamp(): string {
    return `${stampOf(fstatSync(this.descriptor))} ${this.shape}`;
  }

  /** For a row that it holds, and that follows the run's checkpoint. */
  countAsProvisional(row: Tuple): void {
    this.provisional.rows++;
    this.provisional.size += Buffer.byteLength(this.format.rows([row]));
  }

  takeBack(): void {
    this.size -= this.provisional.size;
    this.rows -= this.provisional.rows;
    this.provisional = { size: 0, rows: 0 };
    if (this.isRegular) this.attempt(() => ftruncateSync(this.descriptor, this.size));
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
    closeSync(this.descriptor);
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
