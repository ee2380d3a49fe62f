import type { Process } from '../model/process.js';
import { canonical } from '../model/value-text.js';
import type { Program } from './program.js';
import { asProgramError } from './run-error.js';

/** What a process on its way to a PEbolt is grouped on: the location and the key of its update. */
export function groupingKey(program: Program, process: Process): string {
  if (program.component(process.at).kind !== 'PEbolt') return '';
  try {
    const request = program.request(process);
    return request?.kind === 'update'
      ? [request.pattern.location, ...request.pattern.wanted].map(canonical).join()
      : '';
  } catch (error) {
    // The PEbolt will meet the same error and report it as its own.
    if (asProgramError(error)) return '';
    throw error;
  }
}
