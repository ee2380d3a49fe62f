import type { Queue } from '../collections/queue.js';
import type { Random } from '../collections/random.js';
import { remember } from '../collections/undo.js';
import type { ComponentCounts } from '../engine/contracts.js';
import { Engine, MESSAGE_TIMEOUT_MS } from '../engine/engine.js';
import { StormTuple } from '../engine/tuple.js';
import type { InputFeed } from '../io/input/feed.js';
import type { Clock } from '../model/clock.js';
import { componentId, isSpoutKind, type Component, type SystemComponent } from '../model/topology.js';
import { ROOT_BUDGET } from '../semantics/step.js';
import type { Pace } from '../semantics/stepper.js';
import type { Root, Store } from '../store/store.js';
import type { Chainer } from './chainer.js';
import type { Move } from './moves.js';
import { KlaimComponents, type ComponentParts, type StepListener } from './storm-components.js';
import type { Triggers } from './triggers.js';

/** Up to here processes take turns step by step, so that a small program shows its races. */
export const SHORT_TURNS_FOR = 2000;
/** With short turns, a round delivers each tuple that was on its way when it began, and at least this many. */
const SHORTEST_ROUND = 16;
/** With long turns, a round ends with the first turn after this many steps. */
const STEPS_TO_A_ROUND = 4096;
/** A record is let in when nothing else can move, or after this many steps, so that input cannot starve. */
const STEPS_PER_RECORD = 1_000_000;
/** Under a seed, records overlap: several come in at once, and after this many rounds at the latest. */
const ROUNDS_PER_RECORD_AT_RANDOM = 16;
const MOST_RECORDS_AT_RANDOM = 8;

export interface SchedulerParts extends ComponentParts {
  readonly triggers: Triggers;
  readonly input: InputFeed;
  readonly store: Store;
  readonly chainer: Chainer;
  /** Present under `--seed`. */
  readonly random: Random | undefined;
  /** In steps. Infinity for a run with a seed, a schedule or injected faults, where every delivery matters. */
  readonly shortTurnsFor: number;
}

/**
 * Decides what moves next. A move is a spout emitting a root, or a bolt getting a tuple. Timers, answers and
 * new batches of input come in between rounds. The order never depends on whether moves are made one by one.
 */
export class Scheduler implements Clock, Pace {
  readonly engine: Engine<Component | SystemComponent>;
  steps = 0;
  private readonly spoutIds: readonly string[];
  /** The engine's time. Each round counts as a millisecond, so neither load nor a pause times a tuple out. */
  private time = 0;
  private leftInRound = 0;
  private isDeliveryChosen = false;
  /** In steps. */
  private roundEnd = 0;
  private lastRecordAt = 0;

  constructor(private readonly parts: SchedulerParts) {
    const onStep: StepListener = (turn, outcome) => {
      remember(this);
      this.steps++;
      parts.onStep(turn, outcome);
    };
    this.engine = new Engine(parts.program.topology, new KlaimComponents({ ...parts, onStep }), this);
    this.spoutIds = parts.program.components.map((component) =>
      isSpoutKind(component.kind) ? componentId(component) : 'resume',
    );
  }

  now(): number {
    return this.time;
  }

  get hasLongTurns(): boolean {
    return this.steps >= this.parts.shortTurnsFor;
  }

  noteHeavyStep(): void {
    remember(this);
    this.roundEnd = 0;
  }

  /** Settles which move is next. False if nothing can move now. Asking again before a move changes nothing. */
  prepare(): boolean {
    return this.hasLongTurns ? this.prepareLongTurn() : this.prepareShortTurn();
  }

  /** The move that `prepare` found. */
  get nextMove(): Move | undefined {
    const [root, tuple] = [this.parts.roots.ready.peek(), this.engine.deliveries.peek()];
    return this.hasLongTurns ? (tuple ?? root) : (root ?? tuple);
  }

  /** Whether `chain` can make the next move, and take no more steps than up to `maxSteps`. */
  canChain(maxSteps: number): boolean {
    return this.hasLongTurns && this.engine.deliveries.size === 0 && this.isChainable(maxSteps);
  }

  /** Takes whole turns, until the round is over or a move has to be made by itself. `movers` gets their processes' ids. */
  chain(maxSteps: number, movers?: number[]): void {
    const { roots, chainer, store } = this.parts;
    remember(this);
    chainer.begin();
    try {
      do {
        const stored = roots.ready.shift();
        if (stored) store.closeRoot(stored);
        try {
          const allowance = Math.min(this.roundEnd, maxSteps - ROOT_BUDGET) - this.steps;
          const mover = stored
            ? chainer.run(stored.id, stored.cause, stored.process)
            : chainer.runHeld(allowance);
          movers?.push(mover);
        } finally {
          this.steps += chainer.steps;
        }
        if (chainer.wasHeavy) this.roundEnd = 0;
      } while (chainer.isHolding && this.hasTurnInRound() && this.isChainable(maxSteps));
    } finally {
      chainer.end();
    }
  }

  /** For a spout, acked and failed count whole trees. */
  countsOf(component: Component): ComponentCounts {
    const { counts, unackedSpout } = this.parts.chainer;
    const { emitted, acked, failed } = this.engine.countsOf(componentId(component));
    const chained = counts[component.index] as number;
    const unacked = Number(isSpoutKind(component.kind) && component.index === unackedSpout);
    return { emitted: emitted + chained, acked: acked + chained - unacked, failed };
  }

  private isChainable(maxSteps: number): boolean {
    const { roots } = this.parts;
    const root = roots.ready.peek();
    const isPlain = root === undefined || (root.cause !== 'call' && roots.attemptAt(root) === 1);
    return isPlain && this.steps + ROOT_BUDGET <= maxSteps;
  }

  /** A root is seen through before the next is emitted. */
  private prepareLongTurn(): boolean {
    if (this.engine.deliveries.size > 0 || this.hasTurnInRound()) return true;
    if (this.parts.input.isStalled) return false;
    this.beginRound();
    return this.parts.roots.ready.size > 0;
  }

  /** Within a round, only records that are at hand come in. */
  private hasTurnInRound(): boolean {
    const { roots, calls, triggers, chainer } = this.parts;
    if (this.steps >= this.roundEnd) return false;
    if (chainer.hasHeldRoots || roots.ready.size > 0) return true;
    return calls.heldTuples === 0 && this.noteRecord(triggers.phases.admit());
  }

  /** The first ready root is emitted or, if there is none, the first tuple delivered. */
  private prepareShortTurn(): boolean {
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
    // The cap is applied when a record is let in. A run that comes from a cluster has more than that open.
    this.engine.poll(root.cause === 'call' ? 'calls' : (this.spoutIds[root.process.at] as string), true);
  }

  private deliver(): void {
    remember(this);
    this.isDeliveryChosen = false;
    this.leftInRound--;
    this.engine.deliver();
  }

  private beginRound(): void {
    const { calls, triggers, input, roots, random } = this.parts;
    const { acker, deliveries } = this.engine;
    remember(this);
    calls.settle();
    input.refill();
    triggers.wallTime?.fireTimers();

    const isIdle = deliveries.size === 0 && roots.ready.size === 0;
    const hasLostTuples = isIdle && acker.pendingCount > calls.heldTuples;
    this.time += hasLostTuples ? MESSAGE_TIMEOUT_MS : 1;
    if (acker.hasOverdue) {
      calls.resetTimeouts();
      acker.failOverdue();
    }

    const canMove = deliveries.size + roots.ready.size > 0;
    const isOverdue = this.steps - this.lastRecordAt >= STEPS_PER_RECORD;
    // What never comes to rest may be polling for a last line.
    if (isOverdue && canMove) triggers.end?.releaseUntimed();
    const isRecordDue = random
      ? isIdle || this.time % ROUNDS_PER_RECORD_AT_RANDOM === 0
      : !canMove || isOverdue;
    const most = isRecordDue ? 1 + (random?.below(MOST_RECORDS_AT_RANDOM) ?? 0) : 0;
    this.noteRecord(triggers.phases.moveOn(most, canMove));
    this.leftInRound = Math.max(deliveries.size, SHORTEST_ROUND);
    this.roundEnd = this.steps + STEPS_TO_A_ROUND;
  }

  private noteRecord(hasStarted: boolean): boolean {
    if (!hasStarted) return false;
    remember(this);
    this.lastRecordAt = this.steps;
    return true;
  }
}

function bringForward<Item>(queue: Queue<Item>, item: Item): void {
  if (queue.peek() !== item) queue.promote(queue.findLastIndex((other) => other === item));
}
