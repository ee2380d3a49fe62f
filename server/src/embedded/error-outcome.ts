import { InputError } from '../model/errors.js';
import { withCommas } from '../model/limits.js';
import { memoryUseText } from '../report/memory-use.js';
import type { Outcome } from '../semantics/outcome.js';
import { RunError } from '../semantics/run-error.js';
import { memoryLimitText, OutOfMemory } from '../system/memory.js';
import { processOf, type Move, type Pending } from './moves.js';

/** How an error ends a run, in the move that met it if there is one. A fault of ours is thrown again. */
export function outcomeOf(
  error: unknown,
  { program, store, roots, scheduler }: Pending,
  move?: Move,
): Outcome {
  if (error instanceof OutOfMemory) {
    const moving = [...(move ? [move] : []), ...roots.ready, ...scheduler.engine.deliveries].map(processOf);
    return { status: 'limit', reason: memoryLimitText(memoryUseText(program, store, moving)) };
  }
  if (!(error instanceof RunError || error instanceof InputError)) throw error;
  return { status: error instanceof RunError && error.isLimit ? 'limit' : 'failed', error };
}

export function outcomeAtLimit(maxSteps: number): Outcome {
  return { status: 'limit', reason: `Stopped at the limit of ${withCommas(maxSteps)} steps (--max-steps).` };
}
