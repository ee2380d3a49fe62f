import type { Process } from '../model/process.js';
import { builtInService } from '../runtime/effects.js';
import { asProgramError } from '../runtime/run-error.js';
import type { Request } from '../runtime/steps/step.js';
import type { Transaction } from './shared-run.js';

/** Whether the transaction has all that the process's next step needs. If not, the next `fetch` gets it. */
export function isReady(transaction: Transaction, process: Process): boolean {
  try {
    const request = transaction.program.step(process.at).request?.(process);
    return !request || canServe(transaction, request);
  } catch (error) {
    // The step will meet the same error before it changes anything.
    if (asProgramError(error)) return true;
    throw error;
  }
}

function canServe({ store, program }: Transaction, request: Request): boolean {
  switch (request.kind) {
    case 'out': {
      const service = program.serviceAt(request.location);
      if (service?.module !== undefined) return true;
      const fields = service ? builtInService(request.location, request.fields) : request.fields;
      return store.hasWaitersFor(request.location, [fields]);
    }
    case 'match':
      return store.hasOldestMatch(request.pattern);
    case 'readall':
      return store.hasAllMatches(request.pattern);
    case 'update': {
      const { pattern, compute } = request;
      const { location, shape } = pattern;
      if (!store.hasOldestMatch(pattern)) return false;
      return (
        !store.canHaveWaiters(location, shape.length) ||
        store.hasWaitersFor(location, [compute(store.find(pattern)?.fields)])
      );
    }
    default:
      return true;
  }
}
