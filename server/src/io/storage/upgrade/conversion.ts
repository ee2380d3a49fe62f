import { ProgramError } from '../../../model/errors.js';
import { withCommas } from '../../../model/limits.js';
import { ENDED, type Process } from '../../../model/process.js';
import { lineText } from '../../../model/protocol.js';
import type { Effects } from '../../../semantics/effects.js';
import type { Program } from '../../../semantics/program.js';
import { RunError } from '../../../semantics/run-error.js';
import { Refusal } from './refusal.js';

/** No process of a run has it. */
const CONVERSION_ID = -3;
/** It cannot be interrupted, so a loop that never ends has to be stopped. */
const STEPS_PER_TUPLE = 1_000;
const LEAST_STEPS = 10_000_000;

/** Runs `on upgrade` on a store with that many tuples, in which no one waits. */
export function convertTuples(program: Program, effects: Effects, tuples: number): void {
  const { entry } = program.topology.upgrade ?? {};
  if (typeof entry !== 'number') return;
  const mostSteps = LEAST_STEPS + tuples * STEPS_PER_TUPLE;
  let process = program.processAtSpout(entry, CONVERSION_ID);
  for (let steps = 0; process.at !== ENDED; steps++) {
    process = refusingErrors(program, process, () => {
      if (steps === mostSteps)
        throw new ProgramError(`'on upgrade' has not ended after ${withCommas(steps)} steps.`);
      const request = program.request(process);
      const answer = request ? effects.perform(request, process) : null;
      if (answer === 'moved')
        throw new ProgramError(
          `'on upgrade' cannot ${request?.kind === 'out' ? 'call a service' : 'wait, as it would have to here'}.`,
        );
      const next = program.advance(process, answer);
      if (Array.isArray(next)) throw new ProgramError("'on upgrade' runs alone, and cannot start a process.");
      return next;
    });
  }
}

/** For a step of the new program. */
export function refusingErrors<Result>(program: Program, process: Process, step: () => Result): Result {
  try {
    return step();
  } catch (thrown) {
    const error = program.locate(thrown, process, false);
    throw error instanceof RunError ? new Refusal(`On ${lineText(error)}: ${error.message}`) : error;
  }
}
