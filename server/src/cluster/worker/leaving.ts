import { setTimeout } from 'node:timers/promises';
import { DatabaseError } from '../../store/postgres/connection.js';
import { hasSchema } from '../../store/postgres/schema.js';
import { Nimbus } from '../../storm/nimbus.js';
import { SUBMISSION_KEY, type Job } from '../job.js';
import type { TaskContext } from './task-context.js';

/** Long enough for Storm to end the worker after a kill. */
const AFTER_KILL_MS = 2000;

/** Another topology may have taken the name by now, so it first makes sure that this one is its own. */
export async function removeTopology({ nimbus: address, address: { name }, submission }: Job): Promise<void> {
  const nimbus = new Nimbus(address);
  const topology = await nimbus.topology(name);
  if (topology && (await nimbus.configOf(topology.id))[SUBMISSION_KEY] === submission)
    await nimbus.kill(name);
  await setTimeout(AFTER_KILL_MS);
}

/** A topology whose schema has been dropped has nothing to come back to. */
export async function leaveIfDropped({ run, job }: TaskContext, error: unknown): Promise<void> {
  if (!(error instanceof DatabaseError)) return;
  if (!(await run.exclusively(() => hasSchema(run.connection)).catch(() => true)))
    await removeTopology(job).catch(() => undefined);
}
