import { setTimeout } from 'node:timers/promises';
import { messageOf, ProgramError } from '../../model/errors.js';
import type { Process } from '../../model/process.js';
import type { Location, Tuple } from '../../model/values.js';
import type { Program } from '../../semantics/program.js';
import type { RequestOf } from '../../semantics/step.js';
import { toPlain } from '../../semantics/values/plain-values.js';
import { tuplesFrom, type ServiceFunction } from './modules.js';

export const MAX_CALLS_IN_FLIGHT = 16;
const MAX_ATTEMPTS = 5;
const FIRST_BACK_OFF_MS = 100;

/** What a module has returned or thrown. */
export type Reply = { readonly result: unknown } | { readonly thrown: unknown };

/** What the process of a `call` root asks of which service. */
export function callOf(program: Program, process: Process): RequestOf<'out'> {
  return program.request(process) as RequestOf<'out'>;
}

/** The milliseconds until the call is made again. Undefined if the reply to that attempt is final. */
export function backOffAfter(attempt: number, reply: Reply): number | undefined {
  return 'thrown' in reply && attempt < MAX_ATTEMPTS ? FIRST_BACK_OFF_MS * 2 ** (attempt - 1) : undefined;
}

/** One attempt. An answer that is there at once is given at once, which keeps such a run repeatable. */
export function attemptCall(service: ServiceFunction, fields: Tuple): Reply | Promise<Reply> {
  try {
    const result = service(fields.map(toPlain));
    if (Array.isArray(result)) return { result };
    return Promise.resolve(result).then(
      (settled) => ({ result: settled }),
      (thrown: unknown) => ({ thrown }),
    );
  } catch (thrown) {
    return { thrown };
  }
}

/** All attempts, by the real clock. */
export async function finalReply(service: ServiceFunction, fields: Tuple): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    const reply = await attemptCall(service, fields);
    const delay = backOffAfter(attempt, reply);
    if (delay === undefined) return reply;
    await setTimeout(delay);
  }
}

/** The tuples of a final reply. Throws the program's error if it has none. */
export function tuplesOf(reply: Reply, { name }: Location): Tuple[] {
  if ('thrown' in reply)
    throw new ProgramError(
      `The service at '${name}' failed ${MAX_ATTEMPTS} times, last with: ${causeOf(reply.thrown)}`,
    );
  // Another task has made the call, and has found the answer wrong.
  if (reply.result instanceof ProgramError) throw reply.result;
  return tuplesFrom(reply.result, name);
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function causeOf(thrown: unknown): string {
  return thrown instanceof Error && thrown.cause
    ? `${thrown.message} (${messageOf(thrown.cause)})`
    : messageOf(thrown);
}
