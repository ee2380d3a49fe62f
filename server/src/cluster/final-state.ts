import { shapeCatalogue } from '../runtime/durable/shapes.js';
import { RunError } from '../runtime/run-error.js';
import { Run, type Outcome, type RunResources } from '../runtime/run.js';
import { DurableStore } from '../store/durable/durable-store.js';
import type { RunRow } from '../store/durable/rows.js';
import { databaseOn } from '../store/postgres/database.js';
import { readState } from '../store/postgres/state.js';
import type { SharedRun } from './shared-run.js';

/** Loads a run that has stopped into the embedded runtime, which then reports on it as on any other. It makes no move. */
export function finalState(
  shared: SharedRun,
  services: RunResources['services'],
): Promise<[Run, Outcome | undefined]> {
  const { connection, program } = shared;
  return connection.transaction(async () => {
    const database = await databaseOn(connection, shapeCatalogue(program));
    const earlier = database.run as RunRow;
    const store = await DurableStore.load(database, earlier.fingerprint);
    const run = new Run(program, { services, sources: [], storage: { store, cursors: [], earlier } });
    const { halt, isFinished } = await readState(connection);
    if (halt)
      run.stop({
        status: 'failed',
        error: new RunError(
          halt.message,
          halt.line,
          false,
          halt.process === undefined ? undefined : store.decodeProcess(halt.process),
        ),
      });
    if (isFinished) run.prepare();
    return [run, run.outcome];
  }, 'REPEATABLE READ');
}
