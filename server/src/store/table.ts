import { Chain, type Link } from '../collections/chain.js';
import { remember } from '../collections/undo.js';
import type { Location, Tuple, Value } from '../model/values.js';
import { Buckets } from './buckets.js';
import { agreeOn, keyOfPattern, keyOfTuple, type Pattern } from './pattern.js';
import type { StoredTuple, Waiter } from './store.js';

export class Row implements StoredTuple {
  readonly link: Link<Row>;
  /** Its place in each of the table's indexes. */
  indexLinks: readonly Link<Row>[];
  private ownsFields = false;

  constructor(
    public id: number,
    public fields: Tuple,
    public background: boolean,
    readonly table: Table,
    indexes: readonly Buckets<Row>[],
  ) {
    this.link = table.rows.append(this);
    this.indexLinks = indexes.map((index) => index.add(keyOfTuple(fields, index.shape), this));
  }

  overwrite(fields: Tuple): void {
    if (!this.ownsFields) {
      this.fields = fields.slice();
      this.ownsFields = true;
      return;
    }
    const own = this.fields as Value[];
    remember(own);
    for (let position = 0; position < own.length; position++)
      if (own[position] !== fields[position]) own[position] = fields[position] as Value;
  }
}

/** The tuples and waiters of one length at one location, indexed by every shape that has been asked for. */
export class Table {
  /** In the order of adding. */
  readonly rows = new Chain<Row>();
  /** Whether that is also the order of age, which a replacement ends. */
  private isInOrder = true;
  private waiterCount = 0;
  private indexes: readonly Buckets<Row>[] = [];
  private waiterIndexes: readonly Buckets<Waiter>[] = [];

  constructor(readonly location: Location) {}

  get isUnused(): boolean {
    return this.rows.size === 0 && this.waiterCount === 0;
  }

  add(id: number, fields: Tuple, background: boolean): Row {
    return new Row(id, fields, background, this, this.indexes);
  }

  /** For a row that is loaded after younger ones were added. `dropIndexes` has to follow. */
  addOld(id: number, fields: Tuple, background: boolean): void {
    this.rows.moveToFront(new Row(id, fields, background, this, []).link);
    this.isInOrder = false;
  }

  /** They are built again, oldest first, when they are next needed. */
  dropIndexes(): void {
    this.indexes = [];
    for (const row of this.rows) row.indexLinks = [];
  }

  remove(row: Row): void {
    this.rows.remove(row.link);
    row.indexLinks.forEach((link, position) => this.indexes[position]?.remove(link));
  }

  /**
   * The same as `remove` and then `add`. A stream job does this for every
   * event, and its time goes to cache misses and to the collector. So it touches and allocates little.
   */
  replace(row: Row, id: number, fields: Tuple, background: boolean): void {
    remember(this);
    remember(row);
    this.isInOrder = false;
    for (let position = 0; position < this.indexes.length; position++) {
      const index = this.indexes[position] as Buckets<Row>;
      if (!agreeOn(index.shape, row.fields, fields)) {
        index.remove(row.indexLinks[position] as Link<Row>);
        row.indexLinks = row.indexLinks.with(position, index.add(keyOfTuple(fields, index.shape), row));
      } else if (index.keyCount < this.rows.size) {
        const link = row.indexLinks[position] as Link<Row>;
        link.chain.moveToEnd(link);
      }
    }
    row.id = id;
    row.background = background;
    row.overwrite(fields);
  }

  /** Oldest first. */
  matching(pattern: Pattern): Chain<Row> | undefined {
    if (pattern.wanted.length === 0 && this.isInOrder) return this.rows;
    const index = withShape(this.indexes, pattern.shape) ?? this.buildIndex(pattern.shape);
    return index.get(keyOfPattern(pattern));
  }

  /** Oldest first. It needs no index for a template of wildcards, which every update would then have to keep in order. */
  allMatching(pattern: Pattern): Row[] {
    return pattern.wanted.length === 0 ? this.oldestFirst() : (this.matching(pattern)?.take(Infinity) ?? []);
  }

  private oldestFirst(): Row[] {
    const rows = this.rows.take(Infinity);
    return this.isInOrder ? rows : rows.sort((a, b) => a.id - b.id);
  }

  park(waiter: Waiter): Link<Waiter> {
    remember(this);
    const { pattern } = waiter;
    let index = withShape(this.waiterIndexes, pattern.shape);
    if (!index) this.waiterIndexes = [...this.waiterIndexes, (index = new Buckets(pattern.shape))];
    this.waiterCount++;
    return index.add(keyOfPattern(pattern), waiter);
  }

  unpark(link: Link<Waiter>): void {
    remember(this);
    this.waiterCount--;
    withShape(this.waiterIndexes, link.item.pattern.shape)?.remove(link);
  }

  /** For each shape, the waiters that the tuple would serve; no chain is empty. */
  waitingFor(fields: Tuple): Chain<Waiter>[] | undefined {
    if (this.waiterCount === 0) return undefined;
    const chains = this.waiterIndexes.map((index) => index.get(keyOfTuple(fields, index.shape)));
    return chains.filter((chain): chain is Chain<Waiter> => chain !== undefined && chain.size > 0);
  }

  /** How many of the waiters that a tuple would serve would take it, counting no further than `most`. */
  takersFor(fields: Tuple, most: number): number {
    let takers = 0;
    for (const chain of this.waitingFor(fields) ?? []) {
      for (let link = chain.first; link && takers < most; link = link.next)
        takers += Number(link.item.removes);
    }
    return takers;
  }

  private buildIndex(shape: string): Buckets<Row> {
    const index = new Buckets<Row>(shape);
    remember(this);
    this.indexes = [...this.indexes, index];
    for (const row of this.oldestFirst()) {
      remember(row);
      row.indexLinks = row.indexLinks.concat(index.add(keyOfTuple(row.fields, shape), row));
    }
    return index;
  }
}

function withShape<Item>(indexes: readonly Buckets<Item>[], shape: string): Buckets<Item> | undefined {
  for (const index of indexes) if (index.shape === shape) return index;
  return undefined;
}
