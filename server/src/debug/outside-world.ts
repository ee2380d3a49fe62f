import { undoWith } from '../collections/undo.js';
import { callKey, type ServiceFunctions } from '../runtime/services/modules.js';
import { fromPlain } from '../runtime/values/plain-values.js';

/** A printed line or a call to a service cannot be taken back. So after a step back, it is not done again. */
export class OutsideWorld {
  /** By what was asked, the results of the deeds that now lie in the future; the nearest is last. */
  private readonly ahead = new Map<string, (() => unknown)[]>();

  /** Does the deed, unless it was done before a step back. Either way, returns or throws what it did. */
  once(description: string, deed: () => unknown): unknown {
    const done = this.ahead.get(description);
    const result = done?.pop() ?? settle(deed);
    if (done?.length === 0) this.ahead.delete(description);
    undoWith(() => this.ahead.get(description)?.push(result) ?? this.ahead.set(description, [result]));
    return result();
  }

  guard(services: ServiceFunctions): ServiceFunctions {
    return new Map(
      [...services].map(([name, service]) => [
        name,
        (tuple) => this.once(`call ${callKey(name, [fromPlain(tuple)])}`, () => service(tuple)),
      ]),
    );
  }
}

function settle(deed: () => unknown): () => unknown {
  try {
    const result = deed();
    return () => result;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}
