import { LimitError } from '../model/errors.js';
import { withCommas } from '../model/limits.js';
import { ENDED, type Hashmap, type Process } from '../model/process.js';
import { lineText } from '../model/protocol.js';
import { equal, type Value } from '../model/values.js';
import { putBy } from '../semantics/request-rules.js';
import { asProgramError } from '../semantics/run-error.js';
import type { Answer, Request } from '../semantics/step.js';
import { PER_KEYS } from '../store/store.js';
import { claimAfter, claimEntered } from './claims.js';
import { dependsOnName, FIRST_TEMPORARY } from './fresh-locations.js';
import type { KeptProcess, Marks, PlacedTuple, ProcessItem, TupleItem } from './items.js';
import { Incomplete } from './limits.js';
import type { Model } from './model.js';

/** Where a stride leaves the processes that took part, and what they put on the way, oldest first. */
export interface Stride {
  readonly processes: readonly ProcessItem[];
  readonly tuples: readonly TupleItem[];
  /** It ends in a run-time error. */
  readonly fails: boolean;
  readonly makesLocations: boolean;
  /** The process that it began with, unless that has ended. */
  readonly own: ProcessItem | undefined;
  /** That process has changed a space, printed, started another or ended. */
  readonly getsOn: boolean;
  /** That process has left an `eventually`, though it may have entered one again. */
  readonly leavesClaim: boolean;
}

/** What comes of a request. */
export interface Result {
  readonly answer: Answer;
  readonly puts?: readonly PlacedTuple[];
  /** It changes a space or prints. */
  readonly acts?: boolean;
}

/** Hears the single steps of a stride, for a counterexample. Processes are known by numbers that it gives out. */
export interface StepRecorder {
  start(): number;
  step(process: number, component: number, starts: number, isLocal: boolean): void;
  rest(process: number, item: ProcessItem): void;
}

/** How a stride begins for one process: with a step whose outcome the search has chosen, or from where it stands. */
export interface Opening {
  readonly process: KeptProcess;
  readonly number?: number;
  /** May throw the program's error. */
  readonly result?: () => Result;
  /** Take at least one step, whatever the reductions allow. */
  readonly isForced?: boolean;
}

/** After this many steps the others get a turn, so that an endless computation hides none of their faults. */
const LONGEST_STRIDE = 100_000;

/**
 * Runs processes, and those that they start, for as long as no other process could tell in which order
 * their steps came: steps that touch no space, and `out`s that only `in` and `read` can see.
 */
export class Strider {
  private stepsTaken = 0;

  constructor(
    private readonly model: Model,
    private readonly maxSteps: number,
  ) {}

  stride(openings: readonly Opening[], moveId: number, recorder?: StepRecorder): Stride {
    const walk = new Walk(this.model, moveId, recorder);
    const stride = walk.run(openings);
    if (!recorder && (this.stepsTaken += walk.steps) > this.maxSteps) {
      throw new Incomplete(
        `The processes have computed for ${withCommas(this.maxSteps)} steps. --max-states raises that limit too.`,
      );
    }
    return stride;
  }
}

const NOTHING: Result = { answer: null };

class Walk {
  steps = 0;
  private readonly processes: ProcessItem[] = [];
  private readonly tuples: TupleItem[] = [];
  private readonly pending: Opening[] = [];
  private readonly joinsSteps: boolean;
  private locationsMade = 0;
  /** Of the process that is being walked. */
  private mover: Mover = newMover();

  constructor(
    private readonly model: Model,
    private readonly moveId: number,
    private readonly recorder: StepRecorder | undefined,
  ) {
    this.joinsSteps = model.reduces('local');
  }

  run(openings: readonly Opening[]): Stride {
    const { processes, tuples, pending, recorder, mover } = this;
    for (const opening of openings) pending.push({ ...opening, number: opening.number ?? recorder?.start() });
    let fails = false;
    for (const opening of pending) {
      if ((fails = !this.walk(opening))) break;
      this.mover = newMover();
    }
    return { processes, tuples, fails, makesLocations: this.locationsMade > 0, ...mover };
  }

  /** False if the process fails. */
  private walk({ process: first, number = 0, result, isForced }: Opening): boolean {
    const { model, recorder, mover } = this;
    const { program } = model;
    let [process, landmark]: [Process, Process] = [first, first];
    let claim = first.claim ?? claimEntered(program, first);
    const { gives, awaits, unstarted } = first;
    if (!isForced && (awaits ?? unstarted) !== undefined)
      return this.rest(number, first, { gives, awaits, unstarted });
    try {
      for (let taken = 0; process.at !== ENDED; taken++) {
        model.reached[process.at] = true;
        const isOpening = taken === 0 && (result !== undefined || isForced === true);
        if (!isOpening && (!this.joinsSteps || this.steps >= LONGEST_STRIDE)) break;
        const next = this.step(process, number, isOpening, taken === 0 ? result : undefined, gives);
        if (!next) break;
        if (claim && !(claim = claimAfter(program, claim, process, next))) mover.leavesClaim = true;
        claim ??= claimEntered(program, next);
        process = next;
        // Brent's way to find a cycle. It is left to the search, where it is a state that leads to itself.
        if (isSame(process, landmark)) break;
        if ((taken & (taken + 1)) === 0) landmark = process;
      }
    } catch (error) {
      const own = asProgramError(error);
      if (!own) throw error;
      if (own instanceof LimitError)
        throw new Incomplete(`${lineText(program.component(process.at).span, 'Line')}: ${own.message}`);
      if (model.freshLocations.wasNameSeen)
        model.freshLocations.doubt = dependsOnName(program.component(process.at));
      recorder?.step(number, process.at, 0, false);
      return false;
    }
    if (process.at === ENDED) return (mover.getsOn = true);
    return this.rest(number, process, { claim, gives });
  }

  private rest(number: number, process: Process, marks: Marks): true {
    const own = (this.mover.own = this.model.resting(process, marks));
    this.processes.push(own);
    this.recorder?.rest(number, own);
    return true;
  }

  /** Undefined if the step has to be left to the search. */
  private step(
    process: Process,
    number: number,
    isOpening: boolean,
    chosen: Opening['result'],
    token: string | undefined,
  ): Process | undefined {
    const { program, steps, freshLocations } = this.model;
    freshLocations.wasNameSeen = false;
    const result = chosen?.() ?? this.perform(steps.request(process), process, isOpening);
    const next = result && steps.advance(process, result.answer, 0, 1);
    if (freshLocations.wasNameSeen) throw dependsOnName(program.component(process.at));
    if (!result || !next) return undefined;

    this.steps++;
    const successors = Array.isArray(next) ? next : [next];
    const { puts: own = [], acts = false } = result;
    const puts =
      token !== undefined && successors.at(-1)?.at === ENDED
        ? [...own, { location: PER_KEYS, fields: [token] }]
        : own;
    for (const put of puts) this.tuples.push(this.model.tuplePutBy(process, put));
    this.mover.getsOn ||= acts || successors.length > 1;
    const children = successors.slice(0, -1).filter(({ at }) => at !== ENDED);
    this.recorder?.step(number, process.at, children.length, !chosen && puts.length + children.length === 0);
    for (const child of children) this.pending.push({ process: child, number: this.recorder?.start() });
    return successors.at(-1);
  }

  /** A suffix that is no plain number is never renumbered. */
  private freshSuffix(): string | number {
    const count = this.locationsMade++;
    return this.model.reduces('pinned') ? `${this.moveId}.${count}` : FIRST_TEMPORARY + count;
  }

  private perform(request: Request | undefined, process: Process, isOpening: boolean): Result | undefined {
    const { model } = this;
    if (!request) return NOTHING;
    switch (request.kind) {
      case 'print':
        return { answer: null, acts: true };
      case 'newloc':
        return { answer: [model.freshLocations.locationNamed(`${request.name}#${this.freshSuffix()}`)] };
      case 'out': {
        if (model.program.isOutput(request.location)) return { answer: null, acts: true };
        const fields = putBy(model.program, request);
        const tuple = fields && { location: request.location, fields };
        return tuple && (isOpening || model.joinsOut(process, tuple))
          ? { answer: null, puts: [tuple], acts: true }
          : undefined;
      }
      case 'match':
      case 'choose':
      case 'pick':
      case 'readall':
      case 'update':
        return undefined;
    }
  }
}

type Mover = { -readonly [Field in 'own' | 'getsOn' | 'leavesClaim']: Stride[Field] };

function newMover(): Mover {
  return { own: undefined, getsOn: false, leavesClaim: false };
}

function isSame(a: Process, b: Process): boolean {
  return a.at === b.at && a.stack === b.stack && haveSameSlots(a.variables, b.variables);
}

function haveSameSlots(a: Hashmap, b: Hashmap): boolean {
  const isSameSlot = (slot: Hashmap[number], other: Hashmap[number]): boolean => {
    if (slot === other) return true;
    if (Array.isArray(slot) && Array.isArray(other)) return haveSameSlots(slot as Hashmap, other as Hashmap);
    return slot !== undefined && other !== undefined && equal(slot as Value, other as Value);
  };
  return a.every((slot, position) => isSameSlot(slot, b[position]));
}
