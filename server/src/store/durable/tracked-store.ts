import { Location } from '../../model/values.js';
import { Blobs } from '../codec/blobs.js';
import type { Decoder } from '../codec/decoder.js';
import { ProcessDecoder, ProcessEncoder } from '../codec/processes.js';
import { fieldsOf, tupleRow } from '../codec/tuple-rows.js';
import { MemoryStore } from '../memory/memory-store.js';
import type { Table } from '../memory/table.js';
import type { Naming } from '../naming.js';
import type { Changes, JournalRow, Rows } from '../rows.js';
import type { Chooser, Recorded, Root, StoredTuple, Waiter } from '../store.js';

/**
 * A store in memory that knows how it differs from the rows that it was loaded from. Whatever comes
 * and goes between two commits, as most roots and most versions of a counter do, is never encoded.
 */
export class TrackedStore extends MemoryStore {
  protected readonly blobs = new Blobs();
  protected encoder: ProcessEncoder;
  /** Ids only rise, so whatever has a lower one is in the database. */
  private firstNewId = 1;
  private firstNewRootId = 1;
  /** The tables that have new tuples, each with the slots in which a stored one has been replaced. */
  private readonly changedTables = new Map<Table, number[]>();
  /** The stored roots that have new entries, each with how many of its entries are written. */
  private readonly changedRoots = new Map<Root, number>();
  private removed = noRemovals();

  constructor(
    protected naming: Naming,
    chooser?: Chooser,
  ) {
    super(chooser);
    this.encoder = new ProcessEncoder(naming, this.blobs);
  }

  get isDirty(): boolean {
    const { tuples, waiters, roots } = this.removed;
    const isUnchanged =
      this.nextId === this.firstNewId &&
      this.nextRootId === this.firstNewRootId &&
      this.changedRoots.size === 0;
    return !isUnchanged || tuples.length + waiters.length + roots.length + this.output.length > 0;
  }

  /** Returns a decoder that knows the blobs among the rows. */
  restore({ tuples, waiters, roots, journal, blobs }: Rows): ProcessDecoder {
    const contents = new Map<string, string>();
    for (const blob of blobs) {
      contents.set(blob.hash, blob.content);
      this.blobs.noteStored(blob);
    }
    const decoder = new ProcessDecoder(this.naming, contents);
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

  protected override noteAdded(table: Table): void {
    if (!this.changedTables.has(table)) this.changedTables.set(table, []);
  }

  override remove(tuple: StoredTuple): void {
    if (tuple.id < this.firstNewId) this.removed.tuples.push(tuple.id);
    super.remove(tuple);
  }

  protected override noteReplaced(table: Table, position: number): void {
    const id = table.idBefore(position);
    if (id >= this.firstNewId) return;
    this.removed.tuples.push(id);
    this.noteAdded(table);
    this.changedTables.get(table)?.push(table.slotAt(position));
  }

  override unpark(waiter: Waiter): void {
    if (waiter.id < this.firstNewId) this.removed.waiters.push(waiter.id);
    super.unpark(waiter);
  }

  override closeRoot(root: Root): void {
    if (root.id < this.firstNewRootId) {
      this.changedRoots.delete(root);
      this.removed.roots.push(root.id);
    }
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
    const tuples = [...this.changedTables].flatMap(([table, replaced]) =>
      table.since(firstNewId, replaced).map((row) => tupleRow(row, table.location)),
    );
    const waiters = this.parkedSince(firstNewId).map((waiter) => ({
      id: waiter.id,
      waiting: encoder.waiting(waiter),
      waiter,
    }));
    const newRoots = this.openRoots.between(firstNewRootId, this.nextRootId);
    const roots = newRoots.map((root) => ({
      id: root.id,
      cause: root.cause,
      process: encoder.process(root.process),
      root,
    }));
    for (const root of newRoots) this.changedRoots.set(root, 0);
    const journal = [...this.changedRoots].flatMap(([root, written]) =>
      this.journalOf(root)
        .slice(written)
        .map(([step, entry]): JournalRow => ({ root: root.id, step, entry: encoder.recorded(entry) })),
    );

    this.changedTables.clear();
    this.changedRoots.clear();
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
