import type { Random } from '../../collections/random.js';
import { messageOf, UsageError } from '../../model/errors.js';
import type { Process } from '../../model/process.js';
import { BlobHolders, blobsIn } from '../codec/blobs.js';
import { Decoder } from '../codec/decoder.js';
import { atRandom } from '../memory/memory-store.js';
import type { Database, Fingerprint, Rows, RunRow } from '../rows.js';
import type { Line, Progress } from '../store.js';
import { TrackedStore } from './tracked-store.js';

/** What the runtime keeps outside the store, and a commit has to include. */
export type Bookmark = Pick<RunRow, 'time' | 'choices' | 'cursors' | 'streams' | 'counts'>;

/**
 * A run that one process works on in memory and commits to a database. A commit holds every step since
 * the last, so the database always has a state that the run really was in.
 */
export class DurableStore extends TrackedStore {
  private committedProgress: Progress | undefined;
  private linesPrinted = 0;
  private linesShown = 0;
  /** Committed, and not yet taken. */
  private outbox: Line[] = [];
  private linesTaken = 0;
  private committedLinesShown = 0;
  private readonly holders = new BlobHolders();
  private decoder = new Decoder();

  private constructor(
    readonly database: Database,
    private readonly fingerprint: Fingerprint,
    random: Random | undefined,
  ) {
    super(atRandom(random));
  }

  static async load(database: Database, fingerprint: Fingerprint, random?: Random): Promise<DurableStore> {
    const store = new DurableStore(database, fingerprint, random);
    try {
      if (database.run) store.resume(await database.load(), database.run);
    } catch (error) {
      throw error instanceof UsageError
        ? error
        : new UsageError(`${database.name} is damaged: ${messageOf(error)}.`);
    }
    return store;
  }

  override get isDirty(): boolean {
    return (
      super.isDirty || this.progress !== this.committedProgress || this.linesShown > this.committedLinesShown
    );
  }

  get hasUncommittedLines(): boolean {
    return this.output.length > 0;
  }

  /** For one that was stored beside the rows that were loaded. */
  decodeProcess(encoded: string): Process {
    return this.decoder.process(encoded);
  }

  /** Only committed lines come out. */
  override takeOutput(): Line[] {
    const lines = this.outbox;
    this.outbox = [];
    this.linesTaken += lines.length;
    return lines;
  }

  /** The lines taken so far have been written, so a resumed run need not show them. */
  markShown(): void {
    this.linesShown = this.linesTaken;
  }

  /** What was printed before the run was loaded: all of it, or the part that may not have been shown. */
  async *earlierLines(all: boolean): AsyncIterable<Line[]> {
    let count = all ? 0 : this.linesShown;
    for (let lines; (lines = await this.database.linesAfter(count)).length > 0; count += lines.length)
      yield lines;
    this.linesTaken = this.linesPrinted;
  }

  async commit(bookmark: Bookmark): Promise<void> {
    const { progress, encoder, nextId, nextRootId, freshLocations, fingerprint } = this;
    const mainVariables = progress.mainVariables && encoder.value(progress.mainVariables);
    const error = progress.error && {
      ...progress.error,
      process: progress.error.process && encoder.process(progress.error.process),
    };
    const changes = this.takeChanges();
    this.holders.remove(changes.removed);
    this.holders.add(changes.added);
    const unusedBlobs = this.blobs.wantsSweep
      ? this.blobs.sweep([
          ...this.holders.held(),
          ...blobsIn(mainVariables ?? ''),
          ...blobsIn(error?.process ?? ''),
        ])
      : [];
    this.committedProgress = progress;
    this.linesPrinted += changes.lines.length;
    this.committedLinesShown = this.linesShown;

    const { linesPrinted, linesShown } = this;
    const run = {
      ...bookmark,
      fingerprint,
      phase: progress.phase,
      mainVariables,
      error,
      counters: { nextId, nextRootId, freshLocations },
      linesPrinted,
      linesShown,
    };
    await this.database.write({ ...changes, removed: { ...changes.removed, blobs: unusedBlobs } }, run);
    this.outbox = this.outbox.concat(changes.lines);
  }

  private resume(
    rows: Rows,
    { phase, mainVariables, error, counters, linesPrinted, linesShown }: RunRow,
  ): void {
    const decoder = (this.decoder = this.restore(rows));
    this.holders.add(rows);
    this.countFrom(counters.nextId, counters.nextRootId);
    this.freshLocations = counters.freshLocations;
    this.progress = this.committedProgress = {
      phase,
      mainVariables: mainVariables === undefined ? undefined : decoder.slots(mainVariables),
      error: error && {
        ...error,
        process: error.process === undefined ? undefined : decoder.process(error.process),
      },
    };
    this.linesPrinted = linesPrinted;
    this.linesShown = this.committedLinesShown = this.linesTaken = linesShown;
  }
}
