import type { Process } from '../../model/process.js';
import { putBy, updatedBy } from '../../semantics/request-rules.js';
import { asProgramError } from '../../semantics/run-error.js';
import type { Request } from '../../semantics/step.js';
import type { Transaction } from '../shared-run.js';

/** Whether the transaction has all that the process's next step needs. If not, the next `fetch` gets it. */
export function isReady(transaction: Transaction, process: Process): boolean {
  try {
    const request = transaction.program.request(process);
    return !request || canServe(transaction, request);
  } catch (error) {
    // The step will meet the same error before it changes anything.
    if (asProgramError(error)) return true;
    throw error;
  }
}

export function canServe({ store, program }: Transaction, request: Request): boolean {
  switch (request.kind) {
    case 'out': {
      const fields = program.isOutput(request.location) ? undefined : putBy(program, request);
      return !fields || store.hasWaitersFor(request.location, [fields]);
    }
    case 'match':
      return store.hasOldestMatch(request.pattern);
    case 'choose':
      // Each one notes what it lacks, so all are asked.
      return request.templates.map(({ pattern }) => store.hasOldestMatch(pattern)).every(Boolean);
    case 'readall':
      return store.hasAllMatches(request.pattern);
    case 'update': {
      const { pattern } = request;
      const { location, shape } = pattern;
      if (!store.hasOldestMatch(pattern)) return false;
      return (
        !store.canHaveWaiters(location, shape.length) ||
        store.hasWaitersFor(location, [updatedBy(program, request, store.find(pattern)?.fields)])
      );
    }
    case 'pick':
    case 'newloc':
    case 'print':
      return true;
  }
}
