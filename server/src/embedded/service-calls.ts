import { Queue } from '../collections/queue.js';
import { remember, setEntry } from '../collections/undo.js';
import type { BoltOutput } from '../engine/contracts.js';
import type { StormTuple } from '../engine/tuple.js';
import {
  attemptCall,
  backOffAfter,
  callOf,
  MAX_CALLS_IN_FLIGHT,
  tuplesOf,
  type Reply,
} from '../io/services/call-policy.js';
import type { ServiceFunction, ServiceFunctions } from '../io/services/modules.js';
import type { Clock } from '../model/clock.js';
import type { Program } from '../semantics/program.js';
import type { Stepper } from '../semantics/stepper.js';
import type { Root, Store } from '../store/store.js';
import type { RootQueue } from './root-queue.js';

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
  /** When to act on the reply: Infinity until there is one, and after a throw the end of the back-off. */
  due: number;
  reply?: Reply;
}

/** For the debugger, which can repeat when each answer came. A call goes by the id of its root. */
export interface AnswerCues {
  /** Gets each call that is settled. */
  settled?: number[];
  /** The only calls to settle. */
  forced?: readonly number[];
}

export interface ServiceParts {
  readonly program: Program;
  readonly store: Store;
  readonly stepper: Stepper;
  readonly roots: RootQueue;
  readonly clock: Clock;
  readonly functions: ServiceFunctions;
  /** Those that make the calls, each with a cap of its own. */
  readonly tasks: number;
  /** Called when an answer arrives between two moves. */
  readonly wake: () => void;
}

/** The calls to service modules: the cap on them, their retries, and storing their answers. */
export class ServiceCalls {
  readonly cues: AnswerCues = {};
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
    const reply = attemptCall(service, fields);
    if (reply instanceof Promise) void reply.then((settled) => this.noteReply(call, settled));
    else this.noteReply(call, reply);
  }

  /** Acts on the answers that have arrived, and fails the tuples whose back-off is over. */
  settle(): void {
    if (this.inFlight.length === 0) return;
    const now = this.parts.clock.now();
    const { forced } = this.cues;
    const isDue = ({ root, due }: Call): boolean =>
      forced ? forced.includes(root.id) && due < Infinity : due <= now;
    for (const call of this.inFlight.filter(isDue)) {
      this.cues.settled?.push(call.root.id);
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

  private noteReply(call: Call, reply: Reply): void {
    call.reply = reply;
    call.due = this.parts.clock.now() + (backOffAfter(this.attemptAt(call.root), reply) ?? 0);
    this.parts.wake();
  }

  private conclude({ root, tuple, output, failsAfterwards, reply }: Call): void {
    const attempt = this.attemptAt(root);
    if (backOffAfter(attempt, reply as Reply) !== undefined) {
      setEntry(this.throws, root.id, attempt);
      return output.fail(tuple);
    }
    const { location } = callOf(this.parts.program, root.process);
    this.parts.stepper.storeAnswer(root, location, tuplesOf(reply as Reply, location));
    return failsAfterwards ? output.fail(tuple) : output.ack(tuple);
  }

  private attemptAt(root: Root): number {
    return 1 + (this.throws.get(root.id) ?? 0);
  }

  private admit(gate: Gate): void {
    remember(gate);
    for (; gate.admitted < MAX_CALLS_IN_FLIGHT * this.parts.tasks && gate.backlog.size > 0; gate.admitted++) {
      this.parts.roots.ready.push(gate.backlog.shift() as Root);
    }
  }

  private gateOf(root: Root): Gate {
    return this.gates.get(callOf(this.parts.program, root.process).location.name) as Gate;
  }
}
