import { UsageError } from '../model/errors.js';

export type NimbusProblem = 'unreachable' | 'authentication' | 'name-taken' | 'invalid';

export class NimbusError extends UsageError {
  constructor(
    readonly kind: NimbusProblem,
    message: string,
  ) {
    super(message);
  }
}
