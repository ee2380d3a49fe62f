import { IdTable } from '../../collections/id-table.js';
import type { Random } from '../../collections/random.js';
import { remember, setEntry, undoWith } from '../../collections/undo.js';
import type { Process } from '../../model/process.js';
import { Location, type Tuple, type Value } from '../../model/values.js';
import { Census } from '../census.js';
import type { Pattern } from '../pattern.js';
import {
  PER_KEYS,
  type Cause,
  type Chooser,
  type InPlace,
  type Line,
  type Progress,
  type Recorded,
  type Root,
  type Store,
  type StoredTuple,
  type Waiter,
  type Waiting,
} from '../store.js';
import type { ParkedWaiter } from './parked-waiter.js';
import { PatientWaiters } from './patient-waiters.js';
import { Table, type Row } from './table.js';
import { WaiterQueue } from './waiter-queue.js';

/** A random choice is among this many of the oldest candidates, which keeps it constant in time. */
const RANDOM_WINDOW = 32;

export function atRandom(random: Random | undefined): Chooser | undefined {
  return random && { window: RANDOM_WINDOW, pick: (count) => random.below(Math.min(count, RANDOM_WINDOW)) };
}

interface JournalledRoot extends Root {
  /** A step's number, then its entry, and so on. Most roots never have one. */
  journal: (number | Recorded)[] | undefined;
  /** Made when an entry is first looked up, which only a replay does. */
  entries: Map<number, Recorded> | undefined;
}

const byId = (a: { id: number }, b: { id: number }): number => a.id - b.id;
const byDeadline = (a: Waiter, b: Waiter): number =>
  a.deadline - b.deadline || (a.heldBy ?? 0) - (b.heldBy ?? 0) || a.id - b.id;

function dropLastEntry(journal: unknown[]): void {
  journal.length -= 2;
}

export class MemoryStore implements Store {
  readonly census = new Census();
  progress: Progress = { phase: 'main' };
  nextRootId = 1;
  nextId = 1;
  protected freshLocations = 0;
  /** By location, then by length. */
  private readonly tables = new Map<string, (Table | undefined)[]>();
  /** The declared location that was used last is nearly always the next too. */
  private latestName = '';
  private latestTables: (Table | undefined)[] = [];
  /** Each waiter is in one of these four. */
  private readonly patient = new PatientWaiters();
  private readonly deadlines = new WaiterQueue();
  private readonly idleDeadlines = new WaiterQueue();
  private readonly held = new WaiterQueue();
  protected readonly openRoots = new IdTable<Root>();
  protected readonly output: Line[] = [];

  constructor(
    private readonly chooser?: Chooser,
    /** Gets the lines in place of `takeOutput`. */
    private readonly onPrint?: (line: Line) => void,
  ) {}

  add(location: Location, fields: Tuple, background: boolean): void {
    const table = this.tableFor(location, fields.length);
    table.add(this.newId(), fields, background);
    this.noteAdded(table);
  }

  find(pattern: Pattern): StoredTuple | undefined {
    return this.table(pattern.location, pattern.shape.length)?.find(pattern, this.chooser);
  }

  findAll(pattern: Pattern): Value[][] {
    return this.table(pattern.location, pattern.shape.length)?.findAll(pattern) ?? [];
  }

  remove(tuple: StoredTuple): void {
    const { table } = tuple as Row;
    table.remove(tuple as Row);
    this.freeIfUnused(table);
  }

  replace(tuple: StoredTuple, fields: Tuple, background: boolean): void {
    const { table, slot } = tuple as Row;
    this.noteReplaced(table, table.positionAt(slot));
    table.replace(tuple as Row, this.newId(), fields, background);
  }

  inPlace(location: Location, shape: string): InPlace | undefined {
    const table = this.table(location, shape.length);
    return table?.isKeyedBy(shape) ? table : undefined;
  }

  overwrite(table: InPlace, position: number, fields: Tuple, background: boolean): void {
    this.noteReplaced(table as Table, position);
    (table as Table).overwrite(position, this.newId(), fields, background);
  }

  protected noteAdded(_table: Table): void {}

  /** Before the tuple at that position gets a new id. */
  protected noteReplaced(_table: Table, _position: number): void {}

  occupied(): Map<string, number> {
    const sizes = [...this.tables].map(([name, tables]): [string, number] => [
      name,
      tables.reduce((sum, table) => sum + (table?.size ?? 0), 0),
    ]);
    return new Map(sizes.filter(([name, size]) => size > 0 && name !== PER_KEYS.name));
  }

  tuplesAt(location: string, most = Infinity): StoredTuple[] {
    return (this.tables.get(location) ?? [])
      .flatMap((table) => table?.take(most) ?? [])
      .sort(byId)
      .slice(0, most);
  }

  freshLocation(name: string): Location {
    remember(this);
    return new Location(`${name}#${++this.freshLocations}`);
  }

  park(waiting: Waiting): void {
    this.addWaiter(this.newId(), waiting);
  }

  waiterFor(location: Location, fields: Tuple): Waiter | undefined {
    const waiters = this.table(location, fields.length)?.waiters;
    if (!waiters?.size) return undefined;
    const { chooser } = this;
    if (!chooser) return waiters.oldestFor(fields);
    const pickAmong = (count: number): number => (count > 1 ? chooser.pick(count) : 0);
    const candidates = waiters
      .allFor(fields, chooser.window)
      .map((alike) => alike[pickAmong(alike.length)] as Waiter)
      .sort(byId);
    return candidates[pickAmong(candidates.length)];
  }

  unpark(waiter: Waiter): void {
    for (let seat = (waiter as ParkedWaiter).seats; seat; seat = seat.next) {
      seat.table.waiters.remove(seat.number, seat.pattern);
      this.freeIfUnused(seat.table);
    }
    this.queueOf(waiter).remove(waiter as ParkedWaiter);
    this.census.countWaiter(waiter, -1);
  }

  nextToTimeOut(idle: boolean): Waiter | undefined {
    return (idle ? this.idleDeadlines : this.deadlines).first;
  }

  waiters(): Waiter[] {
    return [this.patient, this.deadlines, this.idleDeadlines].flatMap((queue) => queue.since(0)).sort(byId);
  }

  nextHeld(): Waiter | undefined {
    return this.held.first;
  }

  heldRecords(): Waiter[] {
    return this.held.since(0).sort(byDeadline);
  }

  get heldCount(): number {
    return this.held.size;
  }

  newRootIds(count: number): number {
    remember(this);
    return (this.nextRootId += count) - count;
  }

  openRoot(cause: Cause, process: Process, id = this.newRootIds(1)): Root {
    return this.addRoot(id, cause, process);
  }

  root(id: number): Root | undefined {
    return this.openRoots.get(id);
  }

  closeRoot(root: Root): void {
    this.openRoots.remove(root);
    this.census.countRoot(root, -1);
  }

  roots(): Root[] {
    return this.openRoots.between();
  }

  recorded(root: Root, step: number): Recorded | undefined {
    const journalled = root as JournalledRoot;
    if (!journalled.entries) {
      remember(root);
      journalled.entries = new Map(this.journalOf(root));
    }
    return journalled.entries.get(step);
  }

  record(root: Root, step: number, entry: Recorded): void {
    const { entries } = root as JournalledRoot;
    const journal = ((root as JournalledRoot).journal ??= []);
    journal.push(step, entry);
    undoWith(dropLastEntry, journal);
    if (entries) setEntry(entries, step, entry);
  }

  setProgress(progress: Partial<Progress>): void {
    remember(this);
    this.progress = { ...this.progress, ...progress };
  }

  print(line: Line): void {
    if (this.onPrint) this.onPrint(line);
    else this.output.push(line);
  }

  takeOutput(): Line[] {
    return this.output.splice(0);
  }

  protected addWaiter(id: number, waiting: Waiting): void {
    const queue = this.queueOf(waiting);
    this.census.countWaiter(waiting, 1);
    if (queue instanceof WaiterQueue && queue.addPacked(id, waiting)) return;
    const { process, templates, idle, deadline, timeoutBlock, heldBy } = waiting;
    const waiter: ParkedWaiter = {
      id,
      process,
      templates,
      idle,
      deadline,
      timeoutBlock,
      heldBy,
      slot: 0,
      seats: undefined,
    };
    for (const { pattern } of templates) {
      const table = this.tableFor(pattern.location, pattern.shape.length);
      waiter.seats = { table, pattern, number: table.waiters.add(waiter, pattern), next: waiter.seats };
    }
    queue.add(waiter);
  }

  /** Those with at least that id, held records included, oldest first. */
  protected parkedSince(firstId: number): Waiter[] {
    return [this.patient, this.deadlines, this.idleDeadlines, this.held]
      .flatMap((queue) => queue.since(firstId))
      .sort(byId);
  }

  protected addRoot(id: number, cause: Cause, process: Process): Root {
    const root = { id, cause, process, journal: undefined, entries: undefined };
    this.openRoots.add(root);
    this.census.countRoot(root, 1);
    return root;
  }

  /** In the order of recording. */
  protected journalOf(root: Root): [step: number, entry: Recorded][] {
    const { journal = [] } = root as JournalledRoot;
    return Array.from({ length: journal.length / 2 }, (_, at) => [
      journal[2 * at] as number,
      journal[2 * at + 1] as Recorded,
    ]);
  }

  private newId(): number {
    remember(this);
    return this.nextId++;
  }

  private table(location: Location, length: number): Table | undefined {
    const { name } = location;
    if (name === this.latestName) return this.latestTables[length];
    const tables = this.tables.get(name);
    const table = tables?.[length];
    if (tables && table && !table.isFresh) [this.latestName, this.latestTables] = [name, tables];
    return table;
  }

  protected tableFor(location: Location, length: number): Table {
    return this.table(location, length) ?? this.newTable(location, length);
  }

  private newTable(location: Location, length: number): Table {
    const tables = this.tables.get(location.name) ?? [];
    // A declared location keeps its entry even after a step back, since it may be the latest.
    if (location.isFresh) setEntry(this.tables, location.name, tables);
    else this.tables.set(location.name, tables);
    return (tables[length] = new Table(location, length));
  }

  /** A program can make fresh locations without end; the declared ones keep their indexes. */
  private freeIfUnused(emptied: Table): void {
    if (!emptied.isFresh || !emptied.isUnused) return;
    const { location } = emptied;
    if (this.tables.get(location.name)?.every((table) => table?.isUnused ?? true))
      setEntry(this.tables, location.name, undefined);
  }

  private queueOf({ deadline, idle, heldBy }: Waiting): WaiterQueue | PatientWaiters {
    if (deadline === Infinity) return this.patient;
    return heldBy !== undefined ? this.held : idle ? this.idleDeadlines : this.deadlines;
  }
}
