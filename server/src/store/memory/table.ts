import { NONE, Rings } from '../../collections/rings.js';
import { isRecording, remember, undoWith } from '../../collections/undo.js';
import { LimitError } from '../../model/errors.js';
import { LIMITS, withCommas } from '../../model/limits.js';
import type { Location, Tuple, Value } from '../../model/values.js';
import { keyOf, keyOfPattern, matches, withShape, type Pattern } from '../pattern.js';
import type { Chooser, InPlace, StoredTuple } from '../store.js';
import { KeyIndex } from './key-index.js';
import { WaitingRoom } from './waiting-room.js';

/** A tuple as it was found, and its place until the table changes. */
export interface Row extends StoredTuple {
  readonly table: Table;
  readonly slot: number;
}

/** Before its fields, a slot has the tuple's id and `background`. A free one has the next free slot, and null. */
const HEADER = 2;
/** A lock or a mailbox holds no more, and looking at them all is faster than keeping an index. */
const FEW = 4;
/** So many tuples of one key are looked at before a finer index is built. */
const NEAR = 16;
/** An emptied table with more slots than this gives its memory back. */
const SLOTS_KEPT = 1024;

/**
 * The tuples and waiters of one length at one location, indexed by every shape that has been asked for.
 * The tuples lie side by side in one array: a stream job's time goes to cache misses and to the collector,
 * and an object for each tuple would add to both.
 */
export class Table implements InPlace {
  size = 0;
  readonly isFresh: boolean;
  readonly waiters = new WaitingRoom();
  cells: Value[] = [];
  private slotCount = 0;
  private firstFree = NONE;
  /** In the order of adding. */
  private order = new Rings();
  private first = NONE;
  /** Whether that is also the order of age, which a replacement ends. */
  private isInOrder = true;
  private indexes: readonly KeyIndex[] = [];

  constructor(
    readonly location: Location,
    private readonly length: number,
  ) {
    this.isFresh = location.isFresh;
  }

  get isUnused(): boolean {
    return this.size === 0 && this.waiters.size === 0;
  }

  add(id: number, fields: Tuple, background: boolean): void {
    remember(this);
    const slot = this.firstFree === NONE ? this.newSlot() : this.firstFree;
    const start = slot * (HEADER + this.length);
    if (slot === this.firstFree) {
      this.firstFree = this.cells[start] as number;
      undoWith(clear, this.cells, start, this.firstFree);
    }
    write(this.cells, start, id, background, fields);
    this.size++;
    this.first = this.order.append(this.first, slot);
    for (const index of this.indexes) index.add(index.keyOf(fields), slot);
  }

  /** For a tuple that is loaded after younger ones were added. */
  addOld(id: number, fields: Tuple, background: boolean): void {
    // If that spoils the order within a key, they are built again when they are next needed.
    if (this.indexes.some((index) => index.oldest(index.keyOf(fields)) !== NONE)) this.indexes = [];
    this.isInOrder = false;
    this.add(id, fields, background);
    this.first = this.order.before(this.first);
  }

  remove(row: Row): void {
    const { slot, fields } = row;
    const start = slot * (HEADER + this.length);
    remember(this);
    for (const index of this.indexes) index.remove(index.keyOf(fields), slot);
    this.first = this.order.remove(this.first, slot);
    undoWith(restore, this.cells, start, row);
    clear(this.cells, start, this.firstFree);
    for (let position = 0; position < this.length; position++) this.cells[start + HEADER + position] = null;
    this.firstFree = slot;
    if (--this.size === 0 && this.slotCount > SLOTS_KEPT) this.shrink();
  }

  /** The same as `remove` and then `add`, but it touches little. */
  replace(row: Row, id: number, fields: Tuple, background: boolean): void {
    const { slot } = row;
    for (const index of this.indexes) {
      if (index.keyCount === this.size && index.agreeOn(row.fields, fields)) continue;
      index.remove(index.keyOf(row.fields), slot);
      index.add(index.keyOf(fields), slot);
    }
    this.overwrite(this.positionAt(slot), id, fields, background);
  }

  isKeyedBy(shape: string): boolean {
    const index = this.indexes.length === 1 ? this.indexes[0] : undefined;
    return index?.shape === shape && index.keyCount === this.size && this.waiters.size === 0;
  }

  positionOf(wanted: Tuple): number {
    const slot = (this.indexes[0] as KeyIndex).oldest(keyOf(wanted));
    return slot === NONE ? -1 : this.positionAt(slot);
  }

  /** Where a slot's fields begin. */
  positionAt(slot: number): number {
    return slot * (HEADER + this.length) + HEADER;
  }

  slotAt(position: number): number {
    return (position - HEADER) / (HEADER + this.length);
  }

  /** -1 for a free slot. */
  idBefore(position: number): number {
    return this.cells[position - 1] === null ? -1 : (this.cells[position - HEADER] as number);
  }

  /** It leaves the indexes as they are. */
  overwrite(position: number, id: number, fields: Tuple, background: boolean): void {
    const start = position - HEADER;
    if (isRecording()) undoWith(restore, this.cells, start, this.rowAt(this.slotAt(position)));
    if (this.isInOrder) {
      remember(this);
      this.isInOrder = false;
    }
    write(this.cells, start, id, background, fields);
  }

  /** The oldest match, or the one that the chooser picks. */
  find(pattern: Pattern, chooser: Chooser | undefined): Row | undefined {
    if (this.size <= FEW && this.isInOrder && this.indexes.length === 0 && !chooser)
      return this.scan(pattern);
    const near = chooser ? undefined : this.nearSlot(pattern);
    if (near !== undefined) return near === NONE ? undefined : this.rowAt(near);
    const index = pattern.wanted.length === 0 && this.isInOrder ? undefined : this.indexFor(pattern.shape);
    const oldest = index ? index.oldest(keyOfPattern(pattern)) : this.first;
    if (oldest === NONE) return undefined;
    if (!chooser) return this.rowAt(oldest);
    const slots = (index?.rings ?? this.order).take(oldest, chooser.window);
    return this.rowAt(slots.length > 1 ? (slots[chooser.pick(slots.length)] as number) : oldest);
  }

  /** Oldest first. It needs no index for a template of wildcards, which every update would then have to keep in order. */
  findAll(pattern: Pattern): Value[][] {
    const index = pattern.wanted.length === 0 ? undefined : this.indexFor(pattern.shape);
    const slots = index
      ? index.rings.take(index.oldest(keyOfPattern(pattern)), Infinity)
      : this.oldestFirst();
    return slots.map((slot) => this.fieldsAt(slot));
  }

  /** Those that were added first. */
  take(most: number): Row[] {
    return this.order.take(this.first, most).map((slot) => this.rowAt(slot));
  }

  /** The tuples with at least that id, among the last ones added and those in the given slots. */
  since(firstId: number, slots: readonly number[]): Row[] {
    const found = new Set(slots.filter((slot) => slot < this.slotCount && this.idAt(slot) >= firstId));
    for (let slot = this.first, left = this.size; left > 0; left--) {
      slot = this.order.before(slot);
      if (this.idAt(slot) < firstId) break;
      found.add(slot);
    }
    return Array.from(found, (slot) => this.rowAt(slot));
  }

  private scan(pattern: Pattern): Row | undefined {
    for (let slot = this.first, left = this.size; left > 0; slot = this.order.after(slot), left--)
      if (matches(pattern, this.cells, this.positionAt(slot))) return this.rowAt(slot);
    return undefined;
  }

  /**
   * A template that has no index, and asks for more than one that has, needs none while few tuples share its key there.
   * So `inp(key, n)` does not slow down `update(key, !n …)`. Undefined if that does not settle it.
   */
  private nearSlot(pattern: Pattern): number | undefined {
    if (withShape(this.indexes, pattern.shape)) return undefined;
    for (const index of this.indexes) {
      const key = index.keyWithin(pattern);
      if (key === undefined) continue;
      const first = index.oldest(key);
      if (first === NONE) return NONE;
      for (let slot = first, left = NEAR; left > 0; left--) {
        if (matches(pattern, this.cells, this.positionAt(slot))) return slot;
        if ((slot = index.rings.after(slot)) === first) return NONE;
      }
    }
    return undefined;
  }

  private idAt(slot: number): number {
    return this.idBefore(this.positionAt(slot));
  }

  private rowAt(slot: number): Row {
    const start = slot * (HEADER + this.length);
    const { cells } = this;
    return {
      id: cells[start] as number,
      background: cells[start + 1] as boolean,
      fields: this.fieldsAt(slot),
      table: this,
      slot,
    };
  }

  private fieldsAt(slot: number): Value[] {
    const { cells, length } = this;
    const start = this.positionAt(slot);
    // Most tuples are this short, and a literal is much cheaper than a call.
    if (length === 1) return [cells[start] as Value];
    if (length === 2) return [cells[start] as Value, cells[start + 1] as Value];
    return cells.slice(start, start + length);
  }

  private oldestFirst(): number[] {
    const slots = this.order.take(this.first, Infinity);
    return this.isInOrder ? slots : slots.sort((a, b) => this.idAt(a) - this.idAt(b));
  }

  private indexFor(shape: string): KeyIndex {
    return withShape(this.indexes, shape) ?? this.buildIndex(shape);
  }

  private buildIndex(shape: string): KeyIndex {
    const index = new KeyIndex(shape);
    for (const slot of this.oldestFirst()) index.add(index.keyOf(this.fieldsAt(slot)), slot);
    remember(this);
    this.indexes = [...this.indexes, index];
    return index;
  }

  private newSlot(): number {
    if ((this.slotCount + 1) * (HEADER + this.length) <= LIMITS.tableCells) return this.slotCount++;
    throw new LimitError(
      `'${this.location.name}' holds ${withCommas(this.size)} tuples of length ${this.length}, which is the limit.`,
    );
  }

  private shrink(): void {
    this.cells = [];
    this.order = new Rings();
    this.indexes = [];
    this.slotCount = 0;
    this.firstFree = NONE;
  }
}

function write(cells: Value[], start: number, id: number, background: boolean, fields: Tuple): void {
  cells[start] = id;
  cells[start + 1] = background;
  for (let position = 0; position < fields.length; position++)
    cells[start + HEADER + position] = fields[position] as Value;
}

function restore(cells: Value[], start: number, { id, background, fields }: Row): void {
  write(cells, start, id, background, fields);
}

function clear(cells: Value[], start: number, nextFree: number): void {
  cells[start] = nextFree;
  cells[start + 1] = null;
}
