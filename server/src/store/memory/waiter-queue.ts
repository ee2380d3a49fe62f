import { DeadlineQueue } from '../../collections/deadline-queue.js';
import { doubled } from '../../collections/heap.js';
import { NONE } from '../../collections/rings.js';
import { isRecording, undoWith } from '../../collections/undo.js';
import type { Hashmap } from '../../model/process.js';
import type { Location } from '../../model/values.js';
import { NO_TEMPLATES, type Waiting } from '../store.js';
import type { ParkedWaiter } from './parked-waiter.js';

/** A packed waiter's numbers. `NONE` stands for undefined. */
const [PROCESS_ID, RECORD, ORIGIN, AT, BLOCK, HELD_BY, WIDTH, NUMBERS] = [0, 1, 2, 3, 4, 5, 6, 7];
/** A slot's cells: the waiter if it is an object, or else its `self` and up to so many variables. */
const [WHOLE, SELF, FIRST_VARIABLE, CELLS] = [0, 1, 2, 8];
/** The cells lie in pages, since V8 aborts at an array that is too long. */
const SLOTS_TO_A_PAGE = 1 << 12;

const firstCellOf = (slot: number): number => (slot % SLOTS_TO_A_PAGE) * CELLS;

/**
 * Waiters by their deadline. A stream job has one that only sleeps or is held for each record of its last minutes,
 * and as objects those would take most of its time, in the collector and in cache misses. So they are kept packed
 * until someone asks for them.
 */
export class WaiterQueue {
  private readonly queue = new DeadlineQueue();
  private numbers = new Float64Array(16 * NUMBERS);
  private readonly pages: unknown[][] = [];
  /** The first, once it has been asked for. */
  private known: ParkedWaiter | undefined = undefined;

  get size(): number {
    return this.queue.size;
  }

  get first(): ParkedWaiter | undefined {
    if (this.known) return this.known;
    const slot = this.queue.first;
    return slot === NONE ? undefined : (this.known = this.waiterAt(slot));
  }

  /** Those with at least that id, in no order. */
  since(firstId: number): ParkedWaiter[] {
    const { queue } = this;
    return queue.slots.filter((slot) => queue.idOf(slot) >= firstId).map((slot) => this.waiterAt(slot));
  }

  add(waiter: ParkedWaiter): void {
    undoWith(takeOut, this, waiter);
    const slot = (waiter.slot = this.newSlot(waiter.id, waiter));
    this.pageOf(slot)[firstCellOf(slot) + WHOLE] = waiter;
  }

  /** False if it has to be an object. */
  addPacked(id: number, waiting: Waiting): boolean {
    const { process, templates, idle, timeoutBlock = NONE, heldBy = NONE } = waiting;
    const { identity, variables } = process;
    const isPlain = templates.length === 0 && !idle && !identity.background && !process.stack;
    if (!isPlain || variables.length > CELLS - FIRST_VARIABLE || isRecording()) return false;
    const slot = this.newSlot(id, waiting);
    const { numbers } = this;
    const cells = this.pageOf(slot);
    const start = slot * NUMBERS;
    const first = firstCellOf(slot);
    numbers[start + PROCESS_ID] = identity.id;
    numbers[start + RECORD] = identity.record ?? NONE;
    numbers[start + ORIGIN] = identity.origin;
    numbers[start + AT] = process.at;
    numbers[start + BLOCK] = timeoutBlock;
    numbers[start + HELD_BY] = heldBy;
    numbers[start + WIDTH] = variables.length;
    cells[first + SELF] = identity.self;
    for (let position = 0; position < variables.length; position++)
      cells[first + FIRST_VARIABLE + position] = variables[position];
    return true;
  }

  remove(waiter: ParkedWaiter): void {
    undoWith(putBack, this, waiter);
    if (waiter === this.known) this.known = undefined;
    this.pageOf(waiter.slot)[firstCellOf(waiter.slot) + WHOLE] = undefined;
    this.queue.remove(waiter.slot);
  }

  private newSlot(id: number, { deadline, heldBy = 0 }: Waiting): number {
    const slot = this.queue.add(deadline, heldBy, id);
    if (this.known && deadline <= this.known.deadline) this.known = undefined;
    if (slot === this.pages.length * SLOTS_TO_A_PAGE) this.pages.push([]);
    for (const cells = this.pageOf(slot); cells.length < firstCellOf(slot) + CELLS;) cells.push(undefined);
    if (this.numbers.length === slot * NUMBERS) this.numbers = doubled(this.numbers);
    return slot;
  }

  private pageOf(slot: number): unknown[] {
    return this.pages[(slot / SLOTS_TO_A_PAGE) | 0] as unknown[];
  }

  private waiterAt(slot: number): ParkedWaiter {
    return ((this.pageOf(slot)[firstCellOf(slot) + WHOLE] as ParkedWaiter | undefined) ??=
      this.unpacked(slot));
  }

  private unpacked(slot: number): ParkedWaiter {
    const { queue, numbers } = this;
    const cells = this.pageOf(slot);
    const start = slot * NUMBERS;
    const first = firstCellOf(slot);
    const variables = new Array<Hashmap[number]>((numbers[start + WIDTH] as number) | 0);
    for (let position = 0; position < variables.length; position++) {
      variables[position] = cells[first + FIRST_VARIABLE + position] as Hashmap[number];
      cells[first + FIRST_VARIABLE + position] = undefined;
    }
    const identity = {
      id: numbers[start + PROCESS_ID] as number,
      origin: (numbers[start + ORIGIN] as number) | 0,
      self: cells[first + SELF] as Location,
      background: false,
      record: optional(numbers[start + RECORD] as number),
    };
    return {
      id: queue.idOf(slot),
      process: { identity, at: (numbers[start + AT] as number) | 0, variables, stack: undefined },
      templates: NO_TEMPLATES,
      idle: false,
      deadline: queue.deadlineOf(slot),
      timeoutBlock: optional(numbers[start + BLOCK] as number),
      heldBy: optional(numbers[start + HELD_BY] as number),
      slot,
      seats: undefined,
    };
  }
}

function optional(number: number): number | undefined {
  return number === NONE ? undefined : number;
}

function takeOut(queue: WaiterQueue, waiter: ParkedWaiter): void {
  queue.remove(waiter);
}

function putBack(queue: WaiterQueue, waiter: ParkedWaiter): void {
  queue.add(waiter);
}
