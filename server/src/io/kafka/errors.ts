import { InputError } from '../../model/errors.js';

/** A topic cannot be read on. Nothing that was taken from it is affected. */
export class TopicError extends InputError {
  constructor(
    /** After the first two, starting again from the stored offsets may succeed. */
    readonly kind: 'unreachable' | 'grown' | 'permanent',
    message: string,
    line: number,
  ) {
    super(message, line);
  }
}
