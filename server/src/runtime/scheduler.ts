import type { Queue } from '../collections/queue.js';
import type { Random } from '../collections/random.js';
import { remember } from '../collections/undo.js';
import type { Clock } from '../engine/contracts.js';
import { Engine, MESSAGE_TIMEOUT_MS } from '../engine/engine.js';
import { StormTuple } from '../engine/tuple.js';
import { componentId, isSpoutKind, type Component, type SystemComponent } from '../model/topology.js';
import type { Root } from '../store/store.js';
import type { InputFeed } from './input/feed.js';
import type { Move } from './moves.js';
import type { Phases } from './phases.js';
import { KlaimComponents, type ComponentParts } from './storm-components.js';

/** A round delivers each tuple that was on its way when it began, and at least this many. */
const SHORTEST_ROUND = 16;
/** A record is let in when nothing else can move, or after this many rounds, so that input cannot starve. */
const ROUNDS_PER_RECORD = 16;
const MOST_RECORDS_AT_RANDOM = 8;

export interface SchedulerParts extends ComponentParts {
  readonly phases: Phases;
  readonly input: InputFeed;
  /** Present under `--seed`. */
  readonly random: Random | undefined;
}

/** Drives the engine one move at a time: a spout emits a root, or a bolt gets a tuple. */
export class Scheduler implements Clock {
  readonly engine: Engine<Component | SystemComponent>;
  private readonly spoutIds: readonly string[];
  /** The engine's time. Each round counts as a millisecond, so neither load nor a pause times a tuple out. */
  private time = 0;
  private leftInRound = 0;
  private isDeliveryChosen = false;

  constructor(private readonly parts: SchedulerParts) {
    this.engine = new Engine(parts.program.topology, new KlaimComponents(parts), this);
    this.spoutIds = parts.program.components.map((component) =>
      isSpoutKind(component.kind) ? componentId(component) : 'resume',
    );
  }

  now(): number {
    return this.time;
  }

  /**
   * Settles which move is next: the first ready root or, if there is none, the first delivery.
   * False if nothing can move now. Asking again before a move changes nothing.
   */
  prepare(): boolean {
    const { roots, input, random } = this.parts;
    const { deliveries } = this.engine;
    if (roots.ready.size > 0 || this.isDeliveryChosen) return true;
    if (this.leftInRound <= 0 || deliveries.size === 0) {
      // Running on while a file is being read would let the disk's speed choose the interleaving.
      if (input.isStalled) return false;
      this.beginRound();
      if (roots.ready.size > 0) return true;
    }
    if (deliveries.size === 0) return false;
    if (random) deliveries.promote(random.below(deliveries.size));
    remember(this);
    return (this.isDeliveryChosen = true);
  }

  /** The move that `prepare` found. */
  get nextMove(): Move | undefined {
    return this.parts.roots.ready.peek() ?? this.engine.deliveries.peek();
  }

  /** Makes any move that is pending, be it the next one or not. */
  make(move: Move): void {
    if (move instanceof StormTuple) {
      bringForward(this.engine.deliveries, move);
      this.deliver();
    } else {
      bringForward(this.parts.roots.ready, move);
      this.emit(move);
    }
  }

  /** Ends a pending move without making it. */
  withdraw(move: Move): void {
    const { roots } = this.parts;
    const queue: Queue<Move> = move instanceof StormTuple ? this.engine.deliveries : roots.ready;
    bringForward(queue, move);
    queue.shift();
    remember(this);
    this.isDeliveryChosen = false;
    if (move instanceof StormTuple) this.engine.acker.ack(move);
    else roots.acked(move);
  }

  private emit(root: Root): void {
    this.engine.poll(root.cause === 'call' ? 'calls' : (this.spoutIds[root.process.at] as string));
  }

  private deliver(): void {
    remember(this);
    this.isDeliveryChosen = false;
    this.leftInRound--;
    this.engine.deliver();
  }

  private beginRound(): void {
    const { calls, phases, roots, random } = this.parts;
    const { acker, deliveries } = this.engine;
    remember(this);
    calls.settle();
    phases.fireTimers();

    const isIdle = deliveries.size === 0 && roots.ready.size === 0;
    const hasLostTuples = isIdle && acker.pendingCount > calls.heldTuples;
    this.time += hasLostTuples ? MESSAGE_TIMEOUT_MS : 1;
    if (acker.hasOverdue) {
      calls.resetTimeouts();
      acker.failOverdue();
    }

    const isRecordDue = isIdle || this.time % ROUNDS_PER_RECORD === 0;
    phases.advance(isRecordDue ? 1 + (random?.below(MOST_RECORDS_AT_RANDOM) ?? 0) : 0);
    this.leftInRound = Math.max(deliveries.size, SHORTEST_ROUND);
  }
}

function bringForward<Item>(queue: Queue<Item>, item: Item): void {
  if (queue.peek() !== item) queue.promote(queue.findLastIndex((other) => other === item));
}
