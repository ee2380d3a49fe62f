import { setTimeout } from 'node:timers/promises';
import { DatabaseError } from '../store/postgres/connection.js';

const PATIENCE_MS = 40_000;
const PAUSE_MS = 300;

/** Rides out a restart of the database. The work must be safe to repeat. */
export async function patiently<Result>(work: () => Promise<Result>): Promise<Result> {
  let deadline: number | undefined;
  for (; ; await setTimeout(PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      deadline ??= performance.now() + PATIENCE_MS;
      if (!(error instanceof DatabaseError) || performance.now() > deadline) throw error;
    }
  }
}
