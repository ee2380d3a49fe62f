import { setEntry } from '../collections/undo.js';
import { UsageError } from '../model/errors.js';
import { isSpoutKind, type Component } from '../model/topology.js';
import type { Turn } from './stepper.js';

/** `--fail I:N`. */
export interface PlannedFailure {
  readonly component: number;
  readonly times: number;
}

export function parseFailure(text: string): PlannedFailure {
  const [, component, times = '1'] = /^(\d+)(?::(\d+))?$/.exec(text) ?? [];
  if (component === undefined)
    throw new UsageError(
      `--fail ${text}: write a component's index, as in 2, or an index and a count, as in 2:3.`,
    );
  return { component: Number(component), times: Number(times) };
}

/** The failures that the user has asked for. */
export class Faults {
  /** By component. */
  private readonly remaining = new Map<number, number>();

  constructor(planned: readonly PlannedFailure[], components: readonly Component[]) {
    for (const { component: index, times } of planned) {
      const component = components[index];
      if (!component)
        throw new UsageError(`--fail ${index}: there is no such component. 'klaim topology' lists them.`);
      if (isSpoutKind(component.kind))
        throw new UsageError(
          `--fail ${index}: ${component.label} is a spout, and only a bolt can fail a tuple.`,
        );
      this.add({ component: index, times });
    }
  }

  add({ component, times }: PlannedFailure): void {
    setEntry(this.remaining, component, times + (this.remaining.get(component) ?? 0));
  }

  /** Whether this delivery is to fail before its effect. */
  strikes({ process }: Turn): boolean {
    const remaining = this.remaining.size > 0 ? this.remaining.get(process.at) : undefined;
    if (remaining) setEntry(this.remaining, process.at, remaining - 1);
    return Boolean(remaining);
  }
}
