import { UsageError } from '../../model/errors.js';
import type { RunAddress } from '../../store/postgres/address.js';
import { Connection } from '../../store/postgres/connection.js';
import { dropSchema, hasSchema } from '../../store/postgres/schema.js';
import { readState } from '../../store/postgres/state.js';
import type { Nimbus } from '../../storm/nimbus.js';
import { findDeployment } from './deployment.js';

/** Stops a run's topology and, given an address, deletes what it stored. Returns what it did, in sentences. */
export async function killRun(
  name: string,
  nimbus: Nimbus | undefined,
  dropAt: RunAddress | undefined,
): Promise<string[]> {
  // Without Nimbus to stop them, a run's writers must not have it dropped from under them.
  const connection = dropAt && new Connection(dropAt, nimbus ? 'shared' : 'alone');
  const state = connection && (await hasSchema(connection)) ? await readState(connection) : undefined;
  const deployment = nimbus && (await findDeployment(nimbus, name));
  if (deployment && (deployment.runId === undefined || (state && state.runId !== deployment.runId))) {
    throw new UsageError(
      `The topology ${name} is not ${state ? 'this run' : 'an sKLAIM run'}, and is left running.`,
    );
  }
  if (!deployment && !state) {
    const places = [nimbus && `running on ${nimbus.address}`, connection && 'in the database']
      .filter(Boolean)
      .join(' or ');
    throw new UsageError(`There is no run named ${name} ${places}.`);
  }

  if (deployment) await nimbus.kill(name);
  if (connection && state) await dropSchema(connection);
  const stored = connection
    ? `Deleted ${connection.description}.`
    : 'What it stored is kept, and submitting it again resumes it.';
  return [...(deployment ? [`Stopped ${name}.`] : []), ...(state || !connection ? [stored] : [])];
}
