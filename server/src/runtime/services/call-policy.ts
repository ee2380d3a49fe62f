import { messageOf, ProgramError } from '../../model/errors.js';
import type { Process } from '../../model/process.js';
import type { Location, Tuple } from '../../model/values.js';
import type { Program } from '../program.js';
import type { Request } from '../steps/step.js';

export const MAX_CALLS_IN_FLIGHT = 16;
export const MAX_ATTEMPTS = 5;
const FIRST_BACK_OFF_MS = 100;

/** In milliseconds, after that many attempts have thrown. */
export function backOffAfter(attempts: number): number {
  return attempts >= MAX_ATTEMPTS ? 0 : FIRST_BACK_OFF_MS * 2 ** (attempts - 1);
}

/** What the process of a `call` root asks of which service. */
export function callOf(program: Program, process: Process): { location: Location; fields: Tuple } {
  const { location, fields } = program.step(process.at).request?.(process) as Request & { kind: 'out' };
  return { location, fields };
}

export function gaveUp({ name }: Location, thrown: unknown): ProgramError {
  // `fetch` says only "fetch failed", and keeps the reason in `cause`.
  const cause =
    thrown instanceof Error && thrown.cause
      ? `${thrown.message} (${messageOf(thrown.cause)})`
      : messageOf(thrown);
  return new ProgramError(`The service at '${name}' failed ${MAX_ATTEMPTS} times, last with: ${cause}`);
}
