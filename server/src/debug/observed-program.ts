import { ENDED, type Hashmap, type Identity, type Process } from '../model/process.js';
import type { Tuple } from '../model/values.js';
import { outermostFrame, outermostVariables, Program } from '../runtime/program.js';
import type { Step } from '../runtime/steps/step.js';

/** A program that keeps for the debugger what a run lets go of: a record's number, and a process's last hashmap. */
export class ObservedProgram extends Program {
  private readonly observedSteps = this.components.map(({ index }) => this.observed(super.step(index)));
  /** By a record's first hashmap, and then by the process that starts with it. */
  private readonly recordNumbers = new WeakMap<Hashmap | Identity, number>();

  /** `onEnd` gets the process at its last statement, with the variables that it ended with. */
  constructor(
    { topology, settings }: Program,
    private readonly onEnd: (process: Process) => void,
  ) {
    super(topology, settings);
  }

  override step(index: number): Step {
    return this.observedSteps[index] as Step;
  }

  override recordBinder(trigger: number): (values: Tuple) => Hashmap {
    const bind = super.recordBinder(trigger);
    return (values) => {
      // A copy, since records that bind nothing share one hashmap.
      const variables = [...bind(values)];
      this.recordNumbers.set(variables, values.at(-1) as number);
      return variables;
    };
  }

  override processAtSpout(index: number, id: number, variables?: Hashmap): Process {
    const process = super.processAtSpout(index, id, variables);
    const number = this.recordNumbers.get(process.variables);
    if (number !== undefined) this.recordNumbers.set(process.identity, number);
    return process;
  }

  override recordNumberOf(process: Process): number | undefined {
    return this.recordNumbers.get(process.identity) ?? super.recordNumberOf(process);
  }

  private observed({ request, advance }: Step): Step {
    return {
      request,
      advance: (process, answer, stepId) => {
        const next = advance(process, answer, stepId);
        const own = Array.isArray(next) ? next.at(-1) : next;
        if (own?.at === ENDED) {
          const { at } = outermostFrame(process);
          this.onEnd({ identity: own.identity, at, variables: outermostVariables(own), stack: undefined });
        }
        return next;
      },
    };
  }
}
