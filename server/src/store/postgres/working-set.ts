import type { Process } from '../../model/process.js';
import { Location, type Tuple } from '../../model/values.js';
import { ProcessDecoder } from '../codec/processes.js';
import { fieldsOf } from '../codec/tuple-rows.js';
import { TrackedStore } from '../durable/tracked-store.js';
import type { Naming } from '../naming.js';
import { ANYTHING, keyOfTuple, type Pattern } from '../pattern.js';
import type { JournalRow, TupleRow, WaiterRow } from '../rows.js';
import type { Cause } from '../store.js';
import type { BlobReader } from './blob-reader.js';
import type { Connection } from './connection.js';
import { Coverage, noteLoaded, type Extent } from './coverage.js';
import { KEY_COLUMNS, keyHash, type ShapeCatalogue } from './keys.js';
import { TUPLE_COLUMNS } from './schema.js';
import { TableLocks } from './table-locks.js';

/** What is made here is numbered from this until it is written, which is above every id in the database. */
export const FIRST_LOCAL_ID = 2 ** 50;
const TIMEOUTS_AT_A_TIME = 5000;

export interface WorkingSetParts {
  readonly connection: Connection;
  readonly catalogue: ShapeCatalogue;
  readonly naming: Naming;
  readonly blobReader: BlobReader;
  /** A number that no other task, and no earlier life of this one, has had. */
  readonly freshSuffix: () => string;
}

/**
 * The part of a run that one transaction among many works on. A step may run once the `has…` methods say that
 * its tables are locked and its rows loaded. Until then they note what is missing, and `fetch` gets it.
 */
export class WorkingSet extends TrackedStore {
  readonly locks: TableLocks;
  private readonly tupleCoverage = new Coverage();
  private readonly waiterCoverage = new Coverage();
  /** The ids of the tuples and waiters that have been loaded, and may be gone since. */
  private readonly seen = new Set<number>();

  constructor(private readonly parts: WorkingSetParts) {
    super(parts.naming);
    this.locks = new TableLocks(parts.connection, parts.catalogue);
    this.countFrom(FIRST_LOCAL_ID, FIRST_LOCAL_ID);
  }

  override freshLocation(name: string): Location {
    return new Location(`${name}#${this.parts.freshSuffix()}`);
  }

  encode(process: Process): string {
    return this.encoder.process(process);
  }

  get encodedMainVariables(): string | undefined {
    return this.progress.mainVariables && this.encoder.variables(0, this.progress.mainVariables);
  }

  async decoderFor(texts: readonly string[]): Promise<ProcessDecoder> {
    const values = await this.parts.blobReader.valuesFor(texts);
    for (const [hash, value] of values) this.encoder.adopt(hash, value);
    return new ProcessDecoder(this.naming, undefined, values);
  }

  /**
   * Locks and loads those of the roots that are still open, and returns the ids of those with a journal.
   * With the lock held, no other attempt can take a step of the root, and no ack can delete its journal.
   */
  async lockRoots(processes: ReadonlyMap<number, Process>): Promise<Set<number>> {
    const { connection } = this.parts;
    const ids = [...processes.keys()];
    const roots = await connection.query<{ id: number; cause: Cause }>(
      'SELECT id, cause FROM klaim_roots WHERE id = ANY($1) ORDER BY id FOR UPDATE',
      ids,
    );
    for (const { id, cause } of roots) this.addRoot(id, cause, processes.get(id) as Process);
    const journal = await connection.query<JournalRow>(
      'SELECT root, step, entry FROM klaim_journal WHERE root = ANY($1)',
      ids,
    );
    this.restoreJournal(journal, await this.decoderFor(journal.map(({ entry }) => entry)));
    return new Set(journal.map(({ root }) => root));
  }

  /** Whether `find` gives the answer that the whole store would. */
  hasOldestMatch(pattern: Pattern): boolean {
    const extent = this.tupleExtent(pattern);
    if (extent.isComplete || (extent.through > 0 && (this.find(pattern)?.id ?? Infinity) <= extent.through))
      return true;
    this.needLock(pattern, extent);
    return this.tupleCoverage.want(extent);
  }

  hasAllMatches(pattern: Pattern): boolean {
    const extent = this.tupleExtent(pattern);
    if (extent.isComplete) return true;
    this.needLock(pattern, extent);
    return this.tupleCoverage.want(extent, true);
  }

  /** False means that a put there needs only the lock, which `hasOldestMatch` includes. */
  canHaveWaiters({ name }: Location, length: number): boolean {
    return this.parts.catalogue(name, length).waiting.length > 0;
  }

  /** Whether an `update` of that shape needs no more than the tuple of its key, which is loaded under that key's lock. */
  updatesByLockKey({ name }: Location, shape: string): boolean {
    const { lockKey, waiting } = this.parts.catalogue(name, shape.length);
    return lockKey?.shape === shape && waiting.length === 0;
  }

  /** Whether putting the tuples would serve the right waiters: all that match, or enough that each finds a taker. */
  hasWaitersFor(location: Location, tuples: readonly Tuple[]): boolean {
    const { name } = location;
    const lacking = tuples.filter((fields) => {
      const { lockKey, waiting } = this.parts.catalogue(name, fields.length);
      const isLocked = this.locks.need(name, fields.length, lockKey?.keyOf(fields));
      const extents = waiting.map((shape) => this.waiterCoverage.of(name, shape, keyOfTuple(fields, shape)));
      const open = extents.filter(({ isComplete }) => !isComplete);
      if (open.length === 0) return !isLocked;
      if (
        open.every(({ through }) => through > 0) &&
        this.tableFor(location, fields.length).waiters.takersFor(fields, tuples.length) === tuples.length
      )
        return false;
      for (const extent of open) this.waiterCoverage.want(extent, tuples.length > 1);
      return true;
    });
    return lacking.length === 0;
  }

  /** Gets what steps have been found to lack. False if that takes a lock which another transaction holds. */
  async fetch(): Promise<boolean> {
    if (!(await this.locks.takeWanted())) return false;
    const extents = this.tupleCoverage.takeWanted();
    for (const column of new Set(extents.map((extent) => this.columnFor(extent)))) {
      for (const row of await this.loadTuples(
        column,
        extents.filter((extent) => this.columnFor(extent) === column),
      )) {
        if (!this.isUnseen(row.id)) continue;
        const table = this.tableFor(new Location(row.location), row.length);
        table.addOld(row.id, fieldsOf(row), Boolean(row.background));
      }
    }

    const waited = this.waiterCoverage.takeWanted();
    if (waited.length > 0)
      await this.addWaiters(await this.loadByKey<WaiterRow>('waiters', 'key', 'id, waiting', waited));
    return true;
  }

  /** Locks and loads the waiters whose deadline has passed. A put to their table then has to wait its turn. */
  async fetchOverdue(now: number, includesIdle: boolean): Promise<void> {
    const { connection } = this.parts;
    const overdue = `FROM klaim_waiters WHERE idle = ANY($1) AND background = ANY('{t,f}') AND deadline <= $2`;
    const idleness = [false, includesIdle];
    for (const { stripe } of await connection.query<{ stripe: number }>(
      `SELECT DISTINCT stripe ${overdue}`,
      idleness,
      now,
    ))
      this.locks.needLock(stripe, true);
    await this.locks.takeWanted();
    const sql = `SELECT id, waiting ${overdue} AND stripe = ANY($3) ORDER BY deadline LIMIT ${TIMEOUTS_AT_A_TIME}`;
    await this.addWaiters(await connection.query<WaiterRow>(sql, idleness, now, this.locks.stripes));
  }

  /** An extent of another shape is the whole table. */
  private needLock(pattern: Pattern, extent: Extent): void {
    const { location, shape } = pattern;
    const { lockKey } = this.parts.catalogue(location.name, shape.length);
    const key = extent.shape === shape ? lockKey?.keyWithin(pattern) : undefined;
    this.locks.need(location.name, shape.length, key);
  }

  /** A shape without a column of its own is served from the whole table. */
  private tupleExtent(pattern: Pattern): Extent {
    const { location, shape } = pattern;
    const position = this.parts.catalogue(location.name, shape.length).keyed.indexOf(shape);
    if (position >= 0 && position < KEY_COLUMNS.length) return this.tupleCoverage.ofPattern(pattern);
    return this.tupleCoverage.of(location.name, ANYTHING.repeat(shape.length), '');
  }

  private columnFor({ location, shape }: Extent): string | undefined {
    return KEY_COLUMNS[this.parts.catalogue(location, shape.length).keyed.indexOf(shape)];
  }

  private async loadTuples(column: string | undefined, extents: readonly Extent[]): Promise<TupleRow[]> {
    if (column) return this.loadByKey<TupleRow>('tuples', column, TUPLE_COLUMNS, extents);
    const rows = await this.parts.connection.query<TupleRow & { position: number }>(
      `SELECT found.*, position FROM unnest($1::text[], $2::int[], $3::bigint[], $4::bigint[]) WITH ORDINALITY AS asked (place, size, through, most, position),
       LATERAL (SELECT ${TUPLE_COLUMNS} FROM klaim_tuples WHERE location = place AND length = size AND id > through ORDER BY location, length, id LIMIT most) AS found`,
      extents.map(({ location }) => location),
      extents.map(({ shape }) => shape.length),
      ...boundsOf(extents),
    );
    noteLoaded(extents, rows);
    return rows;
  }

  private async loadByKey<Row extends { id: number }>(
    table: string,
    column: string,
    columns: string,
    extents: readonly Extent[],
  ): Promise<Row[]> {
    const rows = await this.parts.connection.query<Row & { position: number }>(
      `SELECT found.*, position FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY AS asked (hash, through, most, position),
       LATERAL (SELECT ${columns} FROM klaim_${table} WHERE (${column}, id) > (hash, through) AND ${column} <= hash ORDER BY ${column}, id LIMIT most) AS found`,
      extents.map(({ location, shape, key }) => keyHash(location, shape, key)),
      ...boundsOf(extents),
    );
    noteLoaded(extents, rows);
    return rows;
  }

  private async addWaiters(rows: readonly WaiterRow[]): Promise<void> {
    const unseen = rows.filter(({ id }) => this.isUnseen(id));
    const decoder = await this.decoderFor(unseen.map(({ waiting }) => waiting));
    for (const { id, waiting } of unseen) this.addWaiter(id, decoder.waiting(waiting));
  }

  private isUnseen(id: number): boolean {
    return this.seen.size < this.seen.add(id).size;
  }
}

/** A null limit is none. */
function boundsOf(extents: readonly Extent[]): (number | null)[][] {
  return [
    extents.map(({ through }) => through),
    extents.map(({ limit }) => (limit < Number.MAX_SAFE_INTEGER ? limit : null)),
  ];
}
