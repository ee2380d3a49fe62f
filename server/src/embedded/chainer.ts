import { isRecording, remember, undoWith } from '../collections/undo.js';
import { ENDED, type Process } from '../model/process.js';
import { Children } from '../semantics/code/children.js';
import { Context } from '../semantics/code/context.js';
import type { Machine } from '../semantics/code/machine.js';
import type { Effects } from '../semantics/effects.js';
import type { Program } from '../semantics/program.js';
import { ROOT_BUDGET, type Request, type Spaces } from '../semantics/step.js';
import type { Cause, Root, Store } from '../store/store.js';

export interface ChainerParts {
  readonly program: Program;
  readonly store: Store;
  readonly effects: Spaces &
    Pick<Effects, 'continueInRoot'> & { suspend(request: Request, process: Process): unknown };
  /** Hears of each root that the store has got. */
  readonly admit: (root: Root) => void;
}

/** A root that the store does not know yet. Children have one each, and `id` is that of the first that is left. */
interface Held {
  id: number;
  readonly cause: Cause;
  readonly process: Process | Children;
}

/**
 * Takes all the steps of a root in one go, with its components chained. Nothing can fail a tuple between them,
 * so the root is never replayed and needs no journal. The `Stepper` gives the same result step by step.
 */
export class Chainer {
  /** Steps taken, by component. */
  readonly counts: Float64Array;
  /** The spout whose root has met an error, and so was not acked. */
  unackedSpout: number | undefined = undefined;
  machine: Machine;
  /** While a round is chained, its new roots wait here. Most are over before the store would have to know of them. */
  private held: Held[] | undefined = undefined;
  /** The part of that array which is in use. */
  private first = 0;
  private last = 0;
  private readonly context: Context;

  constructor(private readonly parts: ChainerParts) {
    const { program, effects } = parts;
    this.counts = new Float64Array(program.components.length);
    this.machine = program.machine;
    this.context = new Context(this.counts, effects, (started) =>
      started instanceof Children ? this.holdChildren(started) : effects.continueInRoot('cut', started),
    );
  }

  /** Of the last call of `run` or `runHeld`, also if it has thrown. */
  get steps(): number {
    const { fuel, spared, siblingSteps } = this.context;
    return siblingSteps + ROOT_BUDGET - fuel - spared;
  }

  get wasHeavy(): boolean {
    return this.context.isHeavy;
  }

  /** False once a call to a service has ended the round's chaining. */
  get isHolding(): boolean {
    return this.held !== undefined;
  }

  get hasHeldRoots(): boolean {
    return this.first < this.last;
  }

  /** For every new root of the run. */
  open(cause: Cause, process: Process): void {
    const { store, admit } = this.parts;
    if (cause === 'call') this.end();
    if (this.held) this.held[this.last++] = { id: store.newRootIds(1), cause, process };
    else admit(store.openRoot(cause, process));
  }

  begin(): void {
    remember(this);
    if (isRecording()) undoWith(restoreCounts, this.counts, this.counts.slice());
    // A new array is young, and so cheap to write to.
    this.held = [];
  }

  /** Hands the roots that have not had their turn to the store. */
  end(): void {
    const { store, admit } = this.parts;
    const rest = this.held?.slice(this.first, this.last) ?? [];
    this.held = undefined;
    this.first = this.last = 0;
    for (const { cause, process, id } of rest) {
      if (!(process instanceof Children)) admit(store.openRoot(cause, process, id));
      else for (let next = id; process.left > 0; next++) admit(store.openRoot(cause, process.take(), next));
    }
  }

  /**
   * The oldest held root or, while they take fewer steps than the allowance and end, several siblings.
   * Returns the id of the last one's process, as `run` does.
   */
  runHeld(allowance: number): number {
    const { context } = this;
    const next = this.held?.[this.first] as Held;
    const { id, cause, process } = next;
    if (!(process instanceof Children)) {
      this.dropHeld();
      return this.run(id, cause, process);
    }
    context.siblings = process.site.slot === undefined ? undefined : process;
    context.allowance = allowance;
    return this.run(id, cause, process.take(), next);
  }

  /** Returns the id of the process. Throws a `RunError` for the program's errors. */
  run(root: number, cause: Cause, first: Process, children?: Held): number {
    const { context } = this;
    const { effects } = this.parts;
    context.fuel = ROOT_BUDGET;
    context.spared = context.siblingSteps = 0;
    context.root = root;
    context.endsTurn = context.isHeavy = false;
    let process: Process;
    try {
      process = this.machine.run(first, context);
    } catch (error) {
      throw this.stopAt(error, cause, first, this.afterSiblings(context.failed ?? first, children));
    }
    if (children) process = this.afterSiblings(process, children);
    const { request } = context;
    context.request = undefined;
    try {
      if (request === undefined) effects.continueInRoot('cut', process);
      else effects.suspend(request, process);
    } catch (error) {
      throw this.stopAt(error, cause, first, process);
    }
    if (request !== undefined) {
      context.spared--;
      (this.counts[process.at] as number)++;
    }
    return process.identity.id;
  }

  /** Generated code goes from one sibling to the next under the first one's identity. */
  private afterSiblings(process: Process, held: Held | undefined): Process {
    if (!held) return process;
    const children = held.process as Children;
    this.context.siblings = undefined;
    held.id = this.context.root + 1;
    if (children.left === 0) this.dropHeld();
    const { at, variables, stack } = process;
    return at === ENDED ? process : { identity: children.lastIdentity, at, variables, stack };
  }

  private holdChildren(children: Children): void {
    if (this.held && children.site.at !== ENDED)
      this.held[this.last++] = {
        id: this.parts.store.newRootIds(children.left),
        cause: 'cut',
        process: children,
      };
  }

  private dropHeld(): void {
    if (++this.first === this.last) this.first = this.last = 0;
  }

  /** The steps so far have had their effects, so the process has to stand where it is. */
  private stopAt(error: unknown, cause: Cause, first: Process, process: Process): unknown {
    this.context.failed = undefined;
    if (this.steps > 0) this.unackedSpout = first.at;
    this.open(this.steps > 0 ? 'cut' : cause, process);
    return this.parts.program.locate(error, process, true);
  }
}

function restoreCounts(counts: Float64Array, earlier: Float64Array): void {
  counts.set(earlier);
}
