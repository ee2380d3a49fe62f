import { Run } from '../../embedded/run.js';
import { OutputFiles } from '../../io/output/output-files.js';
import type { RunResources } from '../../io/set-up.js';
import { shapeCatalogue } from '../../io/storage/shapes.js';
import { InputError } from '../../model/errors.js';
import type { Outcome } from '../../semantics/outcome.js';
import { RunError } from '../../semantics/run-error.js';
import { DurableStore } from '../../store/durable/durable-store.js';
import { databaseOn } from '../../store/postgres/database.js';
import { readState, type State } from '../../store/postgres/state.js';
import type { RunRow } from '../../store/rows.js';
import { patiently } from '../patience.js';
import type { SharedRun } from '../shared-run.js';

/** Loads a run that has stopped into the embedded runtime, which then reports on it as on any other. It makes no move. */
export function finalState(
  shared: SharedRun,
  services: RunResources['services'],
): Promise<[Run, Outcome | undefined]> {
  const { connection, program } = shared;
  const load = async (): Promise<[Run, Outcome | undefined]> => {
    const database = await databaseOn(connection, shapeCatalogue(program));
    const store = await DurableStore.load(database, {
      naming: program.names,
      fingerprint: (database.run as RunRow).fingerprint,
    });
    const storage = {
      store,
      sources: [],
      input: [],
      files: new OutputFiles(program, []),
      earlier: store.earlier,
    };
    const run = new Run(program, { services, sources: [], storage });
    const { halt, isFinished } = await readState(connection);
    if (halt) run.stop(outcomeOf(halt, store));
    if (isFinished) run.prepare();
    return [run, run.outcome];
  };
  return patiently(() => connection.transaction(load, 'REPEATABLE READ'));
}

function outcomeOf(halt: NonNullable<State['halt']>, store: DurableStore): Outcome {
  const { message, line, cause, process } = halt;
  if (cause === 'memory') return { status: 'limit', reason: `On a worker: ${message}` };
  if (cause === 'input') return { status: 'failed', error: new InputError(message, line) };
  const failed = process === undefined ? undefined : store.decodeProcess(process);
  return { status: 'failed', error: new RunError(message, halt, false, failed) };
}
