import { Queue } from '../../collections/queue.js';
import { remember, setEntry } from '../../collections/undo.js';
import type { BoltOutput, Clock } from '../../engine/contracts.js';
import type { StormTuple } from '../../engine/tuple.js';
import type { Root, Store } from '../../store/store.js';
import type { Program } from '../program.js';
import type { RootQueue } from '../root-queue.js';
import type { Stepper } from '../stepper.js';
import { toPlain } from '../values/plain-values.js';
import { backOffAfter, callOf, gaveUp, MAX_ATTEMPTS, MAX_CALLS_IN_FLIGHT } from './call-policy.js';
import { tuplesFrom, type ServiceFunction, type ServiceFunctions } from './modules.js';

interface Gate {
  readonly backlog: Queue<Root>;
  admitted: number;
}

interface Call {
  readonly root: Root;
  readonly tuple: StormTuple;
  readonly output: BoltOutput;
  /** Chaos fails the tuple once the answer is stored. */
  readonly failsAfterwards: boolean;
  /** When to act on the outcome: Infinity until there is one, and after a throw the end of the back-off. */
  due: number;
  outcome?: { readonly result: unknown } | { readonly thrown: unknown };
}

export interface ServiceParts {
  readonly program: Program;
  readonly store: Store;
  readonly stepper: Stepper;
  readonly roots: RootQueue;
  readonly clock: Clock;
  readonly functions: ServiceFunctions;
  /** Called when an answer arrives between two moves. */
  readonly wake: () => void;
}

/** The calls to service modules: the cap on them, their retries, and storing their answers. */
export class ServiceCalls {
  private readonly gates = new Map<string, Gate>();
  private readonly throws = new Map<number, number>();
  private inFlight: readonly Call[] = [];

  constructor(private readonly parts: ServiceParts) {
    for (const name of parts.functions.keys()) this.gates.set(name, { backlog: new Queue(), admitted: 0 });
  }

  /** How many Storm tuples wait here for a module or for the end of a back-off. */
  get heldTuples(): number {
    return this.inFlight.length;
  }

  get isBusy(): boolean {
    return [...this.gates.values()].some(({ admitted }) => admitted > 0);
  }

  get nextDue(): number {
    return this.inFlight.reduce((earliest, { due }) => Math.min(earliest, due), Infinity);
  }

  /** A new `call` root becomes ready once its service has room. */
  enqueue(root: Root): void {
    const gate = this.gateOf(root);
    gate.backlog.push(root);
    this.admit(gate);
  }

  finished(root: Root): void {
    const gate = this.gateOf(root);
    remember(gate);
    gate.admitted--;
    setEntry(this.throws, root.id, undefined);
    this.admit(gate);
  }

  start(rootId: number, tuple: StormTuple, output: BoltOutput, failsAfterwards: boolean): void {
    const root = this.parts.store.root(rootId);
    if (!root || !this.parts.stepper.awaitsAnswer(root)) return output.ack(tuple);

    const call: Call = { root, tuple, output, failsAfterwards, due: Infinity };
    remember(this);
    this.inFlight = [...this.inFlight, call];
    const { location, fields } = callOf(this.parts.program, root.process);
    const service = this.parts.functions.get(location.name) as ServiceFunction;
    const answered = (result: unknown): void => this.noteOutcome(call, { result }, 0);
    const threw = (thrown: unknown): void =>
      this.noteOutcome(call, { thrown }, backOffAfter(this.attemptAt(root)));
    try {
      const result = service(fields.map(toPlain));
      // An answer that is there at once is taken at once, which keeps such a run repeatable.
      if (Array.isArray(result)) answered(result);
      else Promise.resolve(result).then(answered, threw);
    } catch (thrown) {
      threw(thrown);
    }
  }

  /** Acts on the answers that have arrived, and fails the tuples whose back-off is over. */
  settle(): void {
    if (this.inFlight.length === 0) return;
    const now = this.parts.clock.now();
    for (const call of this.inFlight.filter(({ due }) => due <= now)) {
      remember(this);
      this.inFlight = this.inFlight.filter((other) => other !== call);
      try {
        this.conclude(call);
      } catch (error) {
        throw this.parts.program.locate(error, call.root.process, false);
      }
    }
  }

  /** A module may take as long as it likes. */
  resetTimeouts(): void {
    for (const { tuple, output } of this.inFlight) output.resetTimeout(tuple);
  }

  private noteOutcome(call: Call, outcome: Call['outcome'], delay: number): void {
    call.outcome = outcome;
    call.due = this.parts.clock.now() + delay;
    this.parts.wake();
  }

  private conclude({ root, tuple, output, failsAfterwards, outcome }: Call): void {
    const { location } = callOf(this.parts.program, root.process);
    if (outcome && 'result' in outcome) {
      this.parts.stepper.storeAnswer(root, location, tuplesFrom(outcome.result, location.name));
      return failsAfterwards ? output.fail(tuple) : output.ack(tuple);
    }
    const attempts = this.attemptAt(root);
    if (attempts === MAX_ATTEMPTS) throw gaveUp(location, outcome?.thrown);
    setEntry(this.throws, root.id, attempts);
    output.fail(tuple);
  }

  private attemptAt(root: Root): number {
    return 1 + (this.throws.get(root.id) ?? 0);
  }

  private admit(gate: Gate): void {
    remember(gate);
    for (; gate.admitted < MAX_CALLS_IN_FLIGHT && gate.backlog.size > 0; gate.admitted++) {
      this.parts.roots.ready.push(gate.backlog.shift() as Root);
    }
  }

  private gateOf(root: Root): Gate {
    return this.gates.get(callOf(this.parts.program, root.process).location.name) as Gate;
  }
}
