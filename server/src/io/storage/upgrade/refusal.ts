import { UsageError } from '../../../model/errors.js';

export class Refusal extends UsageError {
  /** `reason` is one or more whole sentences. */
  constructor(reason: string) {
    super(`The upgrade is refused, and nothing has changed. ${reason}`);
  }
}
