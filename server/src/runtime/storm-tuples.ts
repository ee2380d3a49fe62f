import type { StormTuple } from '../engine/tuple.js';
import type { Process } from '../model/process.js';
import { canonical } from '../model/value-text.js';
import type { Program } from './program.js';
import { asProgramError } from './run-error.js';
import type { Turn } from './stepper.js';

/** In the order of `TUPLE_FIELDS`. */
type TupleValues = readonly [
  process: Process,
  root: number,
  attempt: number,
  step: number,
  limit: number,
  key: string,
];

export function valuesOf({ process, root, attempt, step, limit }: Turn, key: string): TupleValues {
  return [process, root, attempt, step, limit, key];
}

export function turnOf(tuple: StormTuple): Turn {
  const values = tuple.values as TupleValues;
  return { process: values[0], root: values[1], attempt: values[2], step: values[3], limit: values[4] };
}

/** What a process on its way to a PEbolt is grouped on: the location and the key of its update. */
export function groupingKey(program: Program, process: Process): string {
  if (program.component(process.at).kind !== 'PEbolt') return '';
  try {
    const request = program.step(process.at).request?.(process);
    return request?.kind === 'update'
      ? [request.pattern.location, ...request.pattern.wanted].map(canonical).join()
      : '';
  } catch (error) {
    // The PEbolt will meet the same error and report it as its own.
    if (asProgramError(error)) return '';
    throw error;
  }
}
