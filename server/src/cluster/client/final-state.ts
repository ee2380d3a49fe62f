import { Run } from '../../embedded/run.js';
import { OutputFiles } from '../../io/output/output-files.js';
import type { RunResources } from '../../io/set-up.js';
import { shapeCatalogue } from '../../io/storage/shapes.js';
import type { Outcome } from '../../semantics/outcome.js';
import { RunError } from '../../semantics/run-error.js';
import { DurableStore } from '../../store/durable/durable-store.js';
import { databaseOn } from '../../store/postgres/database.js';
import { readState } from '../../store/postgres/state.js';
import type { RunRow } from '../../store/rows.js';
import type { SharedRun } from '../shared-run.js';

/** Loads a run that has stopped into the embedded runtime, which then reports on it as on any other. It makes no move. */
export function finalState(
  shared: SharedRun,
  services: RunResources['services'],
): Promise<[Run, Outcome | undefined]> {
  const { connection, program } = shared;
  return connection.transaction(async () => {
    const database = await databaseOn(connection, shapeCatalogue(program));
    const store = await DurableStore.load(database, {
      naming: program.names,
      fingerprint: (database.run as RunRow).fingerprint,
    });
    const storage = { store, sources: [], files: new OutputFiles(program, []), earlier: store.earlier };
    const run = new Run(program, { services, sources: [], storage });
    const { halt, isFinished } = await readState(connection);
    if (halt)
      run.stop({
        status: 'failed',
        error: new RunError(
          halt.message,
          halt,
          false,
          halt.process === undefined ? undefined : store.decodeProcess(halt.process),
        ),
      });
    if (isFinished) run.prepare();
    return [run, run.outcome];
  }, 'REPEATABLE READ');
}
