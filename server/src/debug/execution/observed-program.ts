import { ENDED, type Process } from '../../model/process.js';
import { outermostFrame, outermostVariables, Program } from '../../semantics/program.js';
import type { Answer } from '../../semantics/step.js';

/** A program that keeps for the debugger what a run lets go of: a process's last hashmap. */
export class ObservedProgram extends Program {
  /** `onEnd` gets the process at its last statement, with the variables that it ended with. */
  constructor(
    { topology, settings }: Program,
    private readonly onEnd: (process: Process) => void,
  ) {
    super(topology, settings);
  }

  override advance(process: Process, answer: Answer, root?: number, step?: number): Process | Process[] {
    const next = super.advance(process, answer, root, step);
    const own = Array.isArray(next) ? next.at(-1) : next;
    if (own?.at === ENDED) {
      const { at } = outermostFrame(process);
      this.onEnd({ identity: own.identity, at, variables: outermostVariables(own), stack: undefined });
    }
    return next;
  }
}
