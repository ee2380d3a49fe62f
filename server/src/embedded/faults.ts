import { scramble } from '../collections/random.js';
import { setEntry } from '../collections/undo.js';
import { OptionError } from '../model/errors.js';
import { isSpoutKind, type Component } from '../model/topology.js';
import type { Turn } from '../semantics/stepper.js';

/** `--fail I:N`. */
export interface PlannedFailure {
  readonly component: number;
  readonly times: number;
}

export function parseFailure(text: string): PlannedFailure {
  const [, component, times = '1'] = /^(\d+)(?::(\d+))?$/.exec(text) ?? [];
  if (component === undefined)
    throw new OptionError(
      'fail',
      `--fail ${text}: write a component's index, as in 2, or an index and a count, as in 2:3.`,
    );
  return { component: Number(component), times: Number(times) };
}

const FAULTS = ['fail-before', 'fail-after', 'vanish'] as const;

/** A tuple fails before its step's effect or after it, or is lost so that its root times out. */
export type Fault = (typeof FAULTS)[number];

export interface Chaos {
  /** Of the steps, from 0 to 1. */
  readonly share: number;
  readonly seed: number;
}

/** The failures that the user has asked for. */
export class Faults {
  /** By component. */
  private readonly remaining = new Map<number, number>();

  /** By root, the steps that chaos has struck. */
  private readonly struck = new Map<number, readonly number[]>();

  constructor(
    planned: readonly PlannedFailure[],
    components: readonly Component[],
    private readonly chaos?: Chaos,
  ) {
    for (const { component: index, times } of planned) {
      const component = components[index];
      if (!component)
        throw new OptionError(
          'fail',
          `--fail ${index}: there is no such component. 'klaim topology' lists them.`,
        );
      if (isSpoutKind(component.kind))
        throw new OptionError(
          'fail',
          `--fail ${index}: ${component.label} is a spout, and only a bolt can fail a tuple.`,
        );
      this.add({ component: index, times });
    }
  }

  add({ component, times }: PlannedFailure): void {
    setEntry(this.remaining, component, times + (this.remaining.get(component) ?? 0));
  }

  /** What is to go wrong with this delivery to one of the program's bolts, if anything. */
  strike(turn: Turn): Fault | undefined {
    const remaining = this.remaining.size > 0 ? this.remaining.get(turn.process.at) : undefined;
    if (!remaining) return this.chaosAt(turn);
    setEntry(this.remaining, turn.process.at, remaining - 1);
    return 'fail-before';
  }

  /** Picks by the step's identity, so every replay agrees, and strikes only the first attempt at it. */
  chaosAt({ root, step }: Turn): Fault | undefined {
    if (!this.chaos) return undefined;
    const draw = scramble(scramble(root ^ scramble(this.chaos.seed)) + step) >>> 0;
    const struck = this.struck.get(root) ?? [];
    if (draw >= this.chaos.share * 2 ** 32 || struck.includes(step)) return undefined;
    setEntry(this.struck, root, [...struck, step]);
    return FAULTS[draw % FAULTS.length];
  }

  forget(root: number): void {
    if (this.chaos) setEntry(this.struck, root, undefined);
  }
}
