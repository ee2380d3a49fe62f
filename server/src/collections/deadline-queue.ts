import { doubled, Heap } from './heap.js';
import { NONE } from './rings.js';

/** An entry's numbers. Equal deadlines go by rank and then by id. */
const [DEADLINE, RANK, ID, IS_REMOVED, STRIDE] = [0, 1, 2, 3, 4];
/** Removed entries are cleared out once there are this many more of them than of the others. */
const SLACK = 1024;

/**
 * Gives out slots, which are small numbers, and keeps them by their deadline. Timers of one length come in that
 * order by themselves, and stand in a plain line. The rest go into a heap.
 */
export class DeadlineQueue {
  size = 0;
  private entries = new Float64Array(16 * STRIDE);
  private slotCount = 0;
  private readonly free: number[] = [];
  private line: number[] = [];
  private head = 0;
  private readonly heap = new Heap((a, b) => this.precedes(a, b));

  /** `NONE` if it is empty. */
  get first(): number {
    if (this.size === 0) return NONE;
    for (const { heap } = this; ;) {
      const inLine = this.head < this.line.length ? (this.line[this.head] as number) : NONE;
      const inHeap = heap.items[0] as number;
      const first = inLine !== NONE && !(heap.size > 0 && this.precedes(inHeap, inLine)) ? inLine : inHeap;
      if (!this.isRemoved(first)) return first;
      this.free.push(first);
      if (first !== inLine) heap.shift();
      else if (++this.head > SLACK && 2 * this.head > this.line.length)
        [this.line, this.head] = [this.line.slice(this.head), 0];
    }
  }

  /** In no order. */
  get slots(): number[] {
    return Array.from({ length: this.slotCount }, (_, slot) => slot).filter((slot) => !this.isRemoved(slot));
  }

  deadlineOf(slot: number): number {
    return this.entries[slot * STRIDE + DEADLINE] as number;
  }

  idOf(slot: number): number {
    return this.entries[slot * STRIDE + ID] as number;
  }

  add(deadline: number, rank: number, id: number): number {
    const slot = this.free.pop() ?? this.slotCount++;
    const start = slot * STRIDE;
    if (start === this.entries.length) this.entries = doubled(this.entries);
    const { entries, line } = this;
    entries[start + DEADLINE] = deadline;
    entries[start + RANK] = rank;
    entries[start + ID] = id;
    entries[start + IS_REMOVED] = 0;
    this.size++;
    if (this.head === line.length || this.precedes(line[line.length - 1] as number, slot)) line.push(slot);
    else this.heap.add(slot, deadline);
    return slot;
  }

  /** The slot keeps its place for a while, and is given out again only after that. */
  remove(slot: number): void {
    this.entries[slot * STRIDE + IS_REMOVED] = 1;
    if (this.slotCount - this.free.length > 2 * --this.size + SLACK) this.clearOut();
  }

  private isRemoved(slot: number): boolean {
    return this.entries[slot * STRIDE + IS_REMOVED] === 1;
  }

  private precedes(a: number, b: number): boolean {
    const { entries } = this;
    let field = DEADLINE;
    while (field < ID && entries[a * STRIDE + field] === entries[b * STRIDE + field]) field++;
    return (entries[a * STRIDE + field] as number) < (entries[b * STRIDE + field] as number);
  }

  private clearOut(): void {
    const { heap, free } = this;
    const stays = (slot: number): boolean => !(this.isRemoved(slot) && free.push(slot));
    [this.line, this.head] = [this.line.slice(this.head).filter(stays), 0];
    const inHeap = heap.items.slice(0, heap.size).filter(stays);
    heap.size = 0;
    for (const slot of inHeap) heap.add(slot, this.deadlineOf(slot));
  }
}
