import type { Chain, Link } from '../collections/chain.js';
import { Heap } from '../collections/heap.js';
import type { Random } from '../collections/random.js';
import { remember, setEntry, undoWith } from '../collections/undo.js';
import type { Process } from '../model/process.js';
import { Location, type Tuple, type Value } from '../model/values.js';
import { Census } from './census.js';
import type { Pattern } from './pattern.js';
import type { Cause, Progress, Recorded, Root, Store, StoredTuple, Waiter, Waiting } from './store.js';
import { Table, type Row } from './table.js';

/** A random choice is among this many of the oldest candidates, which keeps it constant in time. */
const RANDOM_WINDOW = 32;

/** Which of several candidates to take, counted from the oldest. */
export type Chooser = (count: number) => number;

export function atRandom(random: Random | undefined): Chooser | undefined {
  return random && ((count) => random.below(Math.min(count, RANDOM_WINDOW)));
}

interface JournalledRoot extends Root {
  /** A step's number, then its entry, and so on. */
  readonly journal: (number | Recorded)[];
  /** Made when an entry is first looked up, which only a replay does. */
  entries: Map<number, Recorded> | undefined;
}

const byId = (a: { id: number }, b: { id: number }): number => a.id - b.id;
const byDeadline = (a: Waiter, b: Waiter): number => a.deadline - b.deadline || a.id - b.id;

function dropLastEntry(journal: unknown[]): void {
  journal.length -= 2;
}

export class MemoryStore implements Store {
  readonly census = new Census();
  progress: Progress = { phase: 'main' };
  nextRootId = 1;
  protected nextId = 1;
  protected freshLocations = 0;
  /** By location, then by length. */
  private readonly tables = new Map<string, (Table | undefined)[]>();
  private readonly parked = new Map<Waiter, Link<Waiter>>();
  private readonly deadlines = new Heap(byDeadline);
  private readonly idleDeadlines = new Heap(byDeadline);
  private readonly openRoots = new Map<number, JournalledRoot>();
  protected readonly output: string[] = [];

  constructor(private readonly choose?: Chooser) {}

  add(location: Location, fields: Tuple, background: boolean): void {
    this.tableFor(location, fields.length).add(this.newId(), fields, background);
  }

  find(pattern: Pattern): StoredTuple | undefined {
    const rows = this.table(pattern.location, pattern.shape.length)?.matching(pattern);
    return rows && this.pick(rows);
  }

  findAll(pattern: Pattern): Value[][] {
    const rows = this.table(pattern.location, pattern.shape.length)?.allMatching(pattern) ?? [];
    return rows.map((row) => row.fields.slice());
  }

  remove(tuple: StoredTuple): void {
    const { table } = tuple as Row;
    table.remove(tuple as Row);
    this.freeIfUnused(table);
  }

  replace(tuple: StoredTuple, fields: Tuple, background: boolean): void {
    (tuple as Row).table.replace(tuple as Row, this.newId(), fields, background);
  }

  occupied(): Map<string, number> {
    const sizes = [...this.tables].map(([name, tables]): [string, number] => [
      name,
      tables.reduce((sum, table) => sum + (table?.rows.size ?? 0), 0),
    ]);
    return new Map(sizes.filter(([, size]) => size > 0));
  }

  tuplesAt(location: string, most = Infinity): StoredTuple[] {
    return (this.tables.get(location) ?? [])
      .flatMap((table) => table?.rows.take(most) ?? [])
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
    const chains = this.table(location, fields.length)?.waitingFor(fields);
    if (!chains) return undefined;
    const candidates = chains.map((chain) => this.pick(chain) as Waiter).sort(byId);
    return candidates[candidates.length > 1 && this.choose ? this.choose(candidates.length) : 0];
  }

  unpark(waiter: Waiter): void {
    const table = this.tableFor(waiter.pattern.location, waiter.pattern.shape.length);
    table.unpark(this.parked.get(waiter) as Link<Waiter>);
    setEntry(this.parked, waiter, undefined);
    if (waiter.deadline < Infinity) this.deadlinesOf(waiter.idle).remove(waiter);
    this.census.countWaiter(waiter, -1);
    this.freeIfUnused(table);
  }

  nextToTimeOut(idle: boolean): Waiter | undefined {
    return this.deadlinesOf(idle).peek();
  }

  waiters(): Waiter[] {
    return [...this.parked.keys()].sort(byId);
  }

  openRoot(cause: Cause, process: Process): Root {
    remember(this);
    return this.addRoot(this.nextRootId++, cause, process);
  }

  root(id: number): Root | undefined {
    return this.openRoots.get(id);
  }

  closeRoot(root: Root): void {
    setEntry(this.openRoots, root.id, undefined);
    this.census.countRoot(root, -1);
  }

  roots(): Root[] {
    return [...this.openRoots.values()].sort(byId);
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
    const { journal, entries } = root as JournalledRoot;
    journal.push(step, entry);
    undoWith(dropLastEntry, journal);
    if (entries) setEntry(entries, step, entry);
  }

  advance(progress: Partial<Progress>): void {
    remember(this);
    this.progress = { ...this.progress, ...progress };
  }

  print(line: string): void {
    this.output.push(line);
  }

  takeOutput(): string[] {
    return this.output.splice(0);
  }

  protected addWaiter(id: number, { process, pattern, removes, idle, deadline }: Waiting): Waiter {
    const waiter = { id, process, pattern, removes, idle, deadline };
    setEntry(this.parked, waiter, this.tableFor(pattern.location, pattern.shape.length).park(waiter));
    if (deadline < Infinity) this.deadlinesOf(idle).add(waiter);
    this.census.countWaiter(waiter, 1);
    return waiter;
  }

  protected addRoot(id: number, cause: Cause, process: Process): Root {
    const root = { id, cause, process, journal: [], entries: undefined };
    setEntry(this.openRoots, id, root);
    this.census.countRoot(root, 1);
    return root;
  }

  /** In the order of recording. */
  protected journalOf(root: Root): [step: number, entry: Recorded][] {
    const { journal } = root as JournalledRoot;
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
    return this.tables.get(location.name)?.[length];
  }

  protected tableFor(location: Location, length: number): Table {
    let tables = this.tables.get(location.name);
    if (!tables) setEntry(this.tables, location.name, (tables = []));
    return (tables[length] ??= new Table(location));
  }

  /** A program can make fresh locations without end; the declared ones keep their indexes. */
  private freeIfUnused({ isUnused, location }: Table): void {
    if (!isUnused || !location.isFresh) return;
    if (this.tables.get(location.name)?.every((table) => table?.isUnused ?? true))
      setEntry(this.tables, location.name, undefined);
  }

  private deadlinesOf(idle: boolean): Heap<Waiter> {
    return idle ? this.idleDeadlines : this.deadlines;
  }

  private pick<Item>(chain: Chain<Item>): Item | undefined {
    return chain.size > 1 && this.choose ? chain.at(this.choose(chain.size)) : chain.first?.item;
  }
}
