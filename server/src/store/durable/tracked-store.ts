import type { Process } from '../../model/process.js';
import { Location, type Tuple } from '../../model/values.js';
import { MemoryStore } from '../memory-store.js';
import type { Cause, Recorded, Root, StoredTuple, Waiter, Waiting } from '../store.js';
import type { Row, Table } from '../table.js';
import { Blobs } from './blobs.js';
import { Decoder } from './decoder.js';
import { Encoder } from './encoder.js';
import type { Changes, JournalRow, Rows } from './rows.js';
import { fieldsOf, tupleRow } from './tuple-rows.js';

/**
 * A store in memory that knows how it differs from the rows that it was loaded from. Whatever comes
 * and goes between two commits, as most roots and most versions of a counter do, is never encoded.
 */
export class TrackedStore extends MemoryStore {
  protected readonly blobs = new Blobs();
  protected readonly encoder = new Encoder(this.blobs);
  /** Ids only rise, so whatever has a lower one is in the database. */
  private firstNewId = 1;
  private firstNewRootId = 1;
  private readonly grownTables = new Set<Table>();
  private readonly replacedRows = new Set<Row>();
  private readonly newWaiters = new Set<Waiter>();
  /** The open roots that are new or have new entries, each with how many of its entries are written. */
  private readonly changedRoots = new Map<Root, number>();
  private removed = noRemovals();

  get isDirty(): boolean {
    const { tuples, waiters, roots } = this.removed;
    const isUnchanged =
      this.nextId === this.firstNewId &&
      this.nextRootId === this.firstNewRootId &&
      this.changedRoots.size === 0;
    return !isUnchanged || tuples.length + waiters.length + roots.length + this.output.length > 0;
  }

  /** Returns a decoder that knows the blobs among the rows. */
  restore({ tuples, waiters, roots, journal, blobs }: Rows): Decoder {
    const contents = new Map<string, string>();
    for (const blob of blobs) {
      contents.set(blob.hash, blob.content);
      this.blobs.noteStored(blob);
    }
    const decoder = new Decoder(contents);
    for (const row of tuples)
      this.tableFor(new Location(row.location), row.length).add(
        row.id,
        fieldsOf(row),
        Boolean(row.background),
      );
    for (const { id, waiting } of waiters) this.addWaiter(id, decoder.waiting(waiting));
    for (const { id, cause, process } of roots) this.addRoot(id, cause, decoder.process(process));
    this.restoreJournal(journal, decoder);
    return decoder;
  }

  protected restoreJournal(rows: Iterable<JournalRow>, decoder: Decoder): void {
    for (const { root, step, entry } of rows)
      super.record(this.root(root) as Root, step, decoder.recorded(entry));
  }

  /** The next ids to give out, which must be above all those restored. */
  protected countFrom(nextId: number, nextRootId: number): void {
    this.nextId = this.firstNewId = nextId;
    this.nextRootId = this.firstNewRootId = nextRootId;
  }

  override add(location: Location, fields: Tuple, background: boolean): void {
    const table = this.tableFor(location, fields.length);
    table.add(this.nextId++, fields, background);
    this.grownTables.add(table);
  }

  override remove(tuple: StoredTuple): void {
    if (tuple.id < this.firstNewId) this.removed.tuples.push(tuple.id);
    else if (this.replacedRows.size > 0) this.replacedRows.delete(tuple as Row);
    super.remove(tuple);
  }

  override replace(tuple: StoredTuple, fields: Tuple, background: boolean): void {
    if (tuple.id < this.firstNewId) {
      this.removed.tuples.push(tuple.id);
      this.replacedRows.add(tuple as Row);
    }
    super.replace(tuple, fields, background);
  }

  override park(waiting: Waiting): void {
    this.newWaiters.add(this.addWaiter(this.nextId++, waiting));
  }

  override unpark(waiter: Waiter): void {
    if (!this.newWaiters.delete(waiter)) this.removed.waiters.push(waiter.id);
    super.unpark(waiter);
  }

  override openRoot(cause: Cause, process: Process): Root {
    const root = super.openRoot(cause, process);
    this.changedRoots.set(root, 0);
    return root;
  }

  override closeRoot(root: Root): void {
    this.changedRoots.delete(root);
    if (root.id < this.firstNewRootId) this.removed.roots.push(root.id);
    super.closeRoot(root);
  }

  override record(root: Root, step: number, entry: Recorded): void {
    if (root.id < this.firstNewRootId && !this.changedRoots.has(root))
      this.changedRoots.set(root, this.journalOf(root).length);
    super.record(root, step, entry);
  }

  /** From then on, the store counts as being what the database holds. */
  takeChanges(): Changes {
    const { encoder, removed, firstNewId, firstNewRootId } = this;
    const rows = new Set(this.replacedRows);
    for (const table of this.grownTables) {
      for (let link = table.rows.last; link && link.item.id >= firstNewId; link = link.previous)
        rows.add(link.item);
    }
    const tuples = Array.from(rows, (row) => tupleRow(row, row.table.location));
    const waiters = Array.from(this.newWaiters, (waiter) => ({
      id: waiter.id,
      waiting: encoder.waiting(waiter),
      waiter,
    }));
    const roots = [...this.changedRoots.keys()]
      .filter(({ id }) => id >= firstNewRootId)
      .map((root) => ({ id: root.id, cause: root.cause, process: encoder.process(root.process), root }));
    const journal = [...this.changedRoots].flatMap(([root, written]) =>
      this.journalOf(root)
        .slice(written)
        .map(([step, entry]): JournalRow => ({ root: root.id, step, entry: encoder.recorded(entry) })),
    );

    for (const collection of [this.grownTables, this.replacedRows, this.newWaiters, this.changedRoots])
      collection.clear();
    this.removed = noRemovals();
    this.countFrom(this.nextId, this.nextRootId);
    const added = {
      tuples: tuples.sort((a, b) => a.id - b.id),
      waiters,
      roots,
      journal,
      blobs: this.blobs.takeUnwritten(),
    };
    return { added, removed: { ...removed, blobs: [] }, lines: super.takeOutput() };
  }
}

function noRemovals(): Record<'tuples' | 'waiters' | 'roots', number[]> {
  return { tuples: [], waiters: [], roots: [] };
}
