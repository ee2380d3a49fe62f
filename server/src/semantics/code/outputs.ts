// What the checks cannot tell of a location that is known only at run time.
import { ProgramError } from '../../model/errors.js';
import { counted, listed } from '../../model/prose.js';
import type { Location } from '../../model/values.js';
import type { Request } from '../step.js';

/** The columns of each output, by its name. */
export type Outputs = ReadonlyMap<string, readonly string[]>;

export function checkUseOfOutputs(outputs: Outputs, request: Request): void {
  if ('pattern' in request) expectNoOutput(outputs, request.pattern.location);
  if (request.kind === 'choose')
    for (const { pattern, block } of request.templates) expectNoOutput(outputs, pattern.location, block);
  if (request.kind !== 'out') return;
  const { location, fields } = request;
  const columns = outputs.get(location.name);
  if (columns && columns.length !== fields.length)
    throw new ProgramError(
      `The output '${location.name}' takes ${counted(columns.length, 'field')}, for ${listed(columns)}, not ${fields.length}.`,
    );
}

export function expectNoOutput(outputs: Outputs, location: Location, block?: number): Location {
  if (!outputs.has(location.name)) return location;
  const error = new ProgramError(
    `'${location.name}' is an output, which stores nothing. Only 'out' works there.`,
  );
  throw Object.assign(error, { block });
}
