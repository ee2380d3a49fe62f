import type { Random } from '../../collections/random.js';
import { messageOf, UsageError } from '../../model/errors.js';
import type { Process } from '../../model/process.js';
import { BlobHolders, blobsIn } from '../codec/blobs.js';
import { ProcessDecoder, ProcessEncoder } from '../codec/processes.js';
import { atRandom } from '../memory/memory-store.js';
import type { Naming } from '../naming.js';
import type {
  Bookmark,
  Checkpoint,
  Commit,
  Database,
  Fingerprint,
  Rows,
  RunRow,
  StoredProgram,
} from '../rows.js';
import type { Line, Progress } from '../store.js';
import { TrackedStore } from './tracked-store.js';

export interface LoadOptions {
  readonly naming: Naming;
  readonly fingerprint: Fingerprint;
  /** To be written with the first commit. */
  readonly program?: StoredProgram;
  /** Loads the state of the checkpoint. The database goes back to it with the first commit. */
  readonly takesBack?: boolean;
  readonly random?: Random;
}

/**
 * A run that one process works on in memory and commits to a database. A commit holds every step since
 * the last, so the database always has a state that the run really was in.
 */
export class DurableStore extends TrackedStore {
  /** The row that it was loaded with, which is that of the checkpoint if it has gone back to one. */
  earlier: RunRow | undefined = undefined;
  checkpoint: Checkpoint | undefined = undefined;
  /** Until the database has gone back too. */
  takingBack: Checkpoint | undefined = undefined;
  private unwritten: Commit[] = [];
  private fingerprint: Fingerprint;
  private program: StoredProgram | undefined;
  private committedProgress: Progress | undefined;
  private linesPrinted = 0;
  private linesShown = 0;
  /** Committed, and not yet taken. */
  private outbox: Line[] = [];
  private linesTaken = 0;
  private committedLinesShown = 0;
  private readonly holders = new BlobHolders();
  private decoder: ProcessDecoder;
  private readonly began: number | undefined;

  private constructor(
    readonly database: Database,
    { naming, fingerprint, program, random }: LoadOptions,
  ) {
    super(naming, atRandom(random));
    this.began = database.run ? database.run.began : Date.now();
    [this.fingerprint, this.program, this.decoder] = [fingerprint, program, new ProcessDecoder(naming)];
  }

  static async load(database: Database, options: LoadOptions): Promise<DurableStore> {
    const store = new DurableStore(database, options);
    const { run } = database;
    const back = (store.takingBack = options.takesBack ? run?.checkpoint : undefined);
    try {
      if (run) store.resume(await database.load(back), back ? rowAt(back, run) : run);
    } catch (error) {
      throw error instanceof UsageError
        ? error
        : new UsageError(`${database.name} is damaged: ${messageOf(error)}.`);
    }
    return store;
  }

  override get isDirty(): boolean {
    const hasNews =
      this.unwritten.length > 0 || this.program !== undefined || this.linesShown > this.committedLinesShown;
    return hasNews || super.isDirty || this.progress !== this.committedProgress;
  }

  /** Then some root has been stored part of the way through. */
  get hasJournal(): boolean {
    return this.roots().some((root) => this.journalOf(root).length > 0);
  }

  get hasUncommittedLines(): boolean {
    return this.output.length > 0 || this.unwritten.some(({ changes }) => changes.lines.length > 0);
  }

  /** How many lines have been committed and taken, by this command or by earlier ones. */
  get linesOut(): number {
    return this.linesPrinted - this.outbox.length;
  }

  /** For one that was stored beside the rows that were loaded. */
  decodeProcess(encoded: string): Process {
    return this.decoder.process(encoded);
  }

  /** From here on the run is another program's. No process of the old one may be left in the store. */
  changeProgram(program: StoredProgram, naming: Naming, fingerprint: Fingerprint): void {
    [this.program, this.naming, this.fingerprint] = [program, naming, fingerprint];
    this.encoder = new ProcessEncoder(naming, this.blobs);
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
    const end = this.earlier?.linesPrinted ?? 0;
    for (let count = all ? 0 : this.linesShown, lines; count < end; count += lines.length) {
      lines = (await this.database.linesAfter(count)).slice(0, end - count);
      if (lines.length === 0) break;
      yield lines;
    }
    this.linesTaken = end;
  }

  /** Makes the present state the checkpoint. No root may be open. It is written with the next commit. */
  keep(bookmark: Bookmark): void {
    const commit = this.nextCommit(bookmark);
    const { mainVariables, linesPrinted } = commit.run;
    this.checkpoint = { ...bookmark, firstId: this.nextId, mainVariables, linesPrinted };
    this.unwritten.push({ ...commit, run: { ...commit.run, checkpoint: this.checkpoint } });
  }

  async commit(bookmark: Bookmark): Promise<void> {
    const commits = [...this.unwritten, this.nextCommit(bookmark)];
    this.unwritten = [];
    for (const commit of commits) {
      await this.database.write({ ...commit, takesBackTo: this.takingBack });
      this.takingBack = undefined;
      this.outbox = this.outbox.concat(commit.changes.lines);
      this.linesPrinted = commit.run.linesPrinted;
    }
  }

  private nextCommit(bookmark: Bookmark): Commit {
    const {
      progress,
      encoder,
      nextId,
      nextRootId,
      freshLocations,
      fingerprint,
      checkpoint,
      program,
      linesShown,
    } = this;
    const mainVariables = progress.mainVariables && encoder.variables(0, progress.mainVariables);
    const error = progress.error && {
      ...progress.error,
      process: progress.error.process && encoder.process(progress.error.process),
    };
    const changes = this.takeChanges();
    this.holders.remove(changes.removed);
    this.holders.add(changes.added);
    // The rows that are set aside hold blobs too.
    const blobs =
      this.blobs.wantsSweep && !checkpoint
        ? this.blobs.sweep([
            ...this.holders.held(),
            ...blobsIn(mainVariables ?? ''),
            ...blobsIn(error?.process ?? ''),
          ])
        : [];
    [this.committedProgress, this.committedLinesShown, this.program] = [progress, linesShown, undefined];

    const linesPrinted =
      (this.unwritten.at(-1)?.run.linesPrinted ?? this.linesPrinted) + changes.lines.length;
    const counters = { nextId, nextRootId, freshLocations };
    return {
      changes: { ...changes, removed: { ...changes.removed, blobs } },
      run: {
        ...bookmark,
        fingerprint,
        began: this.began,
        phase: progress.phase,
        mainVariables,
        error,
        counters,
        linesPrinted,
        linesShown,
        checkpoint,
      },
      setsAsideBelow: checkpoint?.firstId,
      program,
    };
  }

  private resume(rows: Rows, run: RunRow): void {
    const { phase, mainVariables, error, counters, linesPrinted, linesShown, checkpoint } = run;
    const counts = { ...run.counts };
    for (const { component, steps } of rows.steps ?? []) {
      const name = this.naming.statementName(component);
      const [emitted, acked, failed] = counts[name] ?? [0, 0, 0];
      counts[name] = [emitted + steps, acked + steps, failed];
    }
    this.earlier = { ...run, counts };
    const decoder = (this.decoder = this.restore(rows));
    this.holders.add(rows);
    this.countFrom(counters.nextId, counters.nextRootId);
    this.freshLocations = counters.freshLocations;
    this.progress = this.committedProgress = {
      phase,
      mainVariables: mainVariables === undefined ? undefined : decoder.variables(0, mainVariables),
      error: error && {
        ...error,
        process: error.process === undefined ? undefined : decoder.process(error.process),
      },
    };
    this.checkpoint = checkpoint;
    this.linesPrinted = linesPrinted;
    this.linesShown = this.committedLinesShown = this.linesTaken = linesShown;
  }
}

/** Ids never rewind. */
function rowAt(checkpoint: Checkpoint, { fingerprint, counters, linesShown }: RunRow): RunRow {
  const { time, choices, cursors, lastLines, topics, streams, counts, mainVariables, linesPrinted } =
    checkpoint;
  const kept = { time, choices, cursors, lastLines, topics, streams, counts, mainVariables, linesPrinted };
  return { ...kept, phase: 'input', fingerprint, counters, linesShown: Math.min(linesShown, linesPrinted) };
}
