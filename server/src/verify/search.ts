import { setImmediate } from 'node:timers/promises';
import { TIME_SLICE_MS } from '../embedded/run.js';
import { withCommas } from '../model/limits.js';
import { checkMemory } from '../system/memory.js';
import { Incomplete, MAX_STATE_SIZE, maxLocalSteps } from './limits.js';
import type { Model, State } from './model.js';
import { Unanswered } from './service-answers.js';
import { NO_STATE, StateSet } from './state-set.js';
import { after, fromWords, normalised, toWords } from './states.js';
import { Strider } from './stride.js';
import { Transitions, type Transition } from './transitions.js';

export interface Finding {
  readonly kind: 'deadlock' | 'failed';
  /** From `BEFORE_START` on, each from the normal form of the state that the one before leads to. */
  readonly path: readonly Transition[];
}

export const BEFORE_START: State = { phase: 'main', processes: [], tuples: [] };

/** Goes through the states of a program breadth first, so that what it finds first has a shortest way to it. */
export class Search {
  readonly strider: Strider;
  readonly transitions: Transitions;
  readonly phasesReached = new Set<State['phase']>();
  private readonly states = new StateSet();

  constructor(
    readonly model: Model,
    private readonly maxStates: number,
  ) {
    this.strider = new Strider(model, maxLocalSteps(maxStates));
    this.transitions = new Transitions(model, this.strider);
  }

  /** The start counts even if its first stride fails. */
  get stateCount(): number {
    return Math.max(1, this.states.size);
  }

  /** Ends when every state has been looked at, or throws `Incomplete`. `onSlice` is called in each pause. */
  async *findings(onSlice: () => void): AsyncGenerator<Finding, void, void> {
    const { model, states } = this;
    const main = model.program.mainProcess();
    const openings = main ? [{ process: main }] : [];
    const start = { openings, stride: this.strider.stride(openings) };
    if (start.stride.fails) return yield { kind: 'failed', path: [start] };
    states.add(this.wordsAfter(BEFORE_START, start), NO_STATE);

    let pause = performance.now() + TIME_SLICE_MS;
    for (let address = 0; address !== NO_STATE;) {
      const state = fromWords(model, states.at(address));
      this.phasesReached.add(state.phase);
      try {
        const { transitions, isDeadlock } = this.transitions.from(state);
        if (isDeadlock) yield { kind: 'deadlock', path: [start, ...this.pathTo(address)] };
        for (const transition of transitions) {
          if (transition.stride.fails)
            yield { kind: 'failed', path: [start, ...this.pathTo(address), transition] };
          else states.add(this.wordsAfter(state, transition), address);
          if (states.size > this.maxStates)
            throw new Incomplete(`There are more than ${withCommas(this.maxStates)} states (--max-states).`);
        }
        address = states.following(address);
      } catch (error) {
        if (!(error instanceof Unanswered)) throw error;
        await error.ask();
      }
      if (performance.now() < pause) continue;
      await setImmediate();
      onSlice();
      checkMemory();
      pause = performance.now() + TIME_SLICE_MS;
    }
  }

  private wordsAfter(state: State, transition: Transition): number[] {
    const next = after(state, transition);
    if (next.tuples.length + next.processes.length > MAX_STATE_SIZE) {
      const what = next.tuples.length > next.processes.length ? 'tuples' : 'processes';
      throw new Incomplete(
        `One state has more than ${withCommas(MAX_STATE_SIZE)} tuples and processes. Do ${what} pile up without end?`,
      );
    }
    return toWords(normalised(this.model, next));
  }

  /** Only a state's parent is kept. The transition between the two is found again. */
  private pathTo(target: number): Transition[] {
    const { states } = this;
    const path: Transition[] = [];
    for (let address = target, parent; (parent = states.parentOf(address)) !== NO_STATE; address = parent) {
      const state = fromWords(this.model, states.at(parent));
      const leadsHere = (transition: Transition): boolean =>
        !transition.stride.fails && states.holdsAt(address, this.wordsAfter(state, transition));
      path.push(this.transitions.from(state).transitions.find(leadsHere) as Transition);
    }
    return path.reverse();
  }
}
