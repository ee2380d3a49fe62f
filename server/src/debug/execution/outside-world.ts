import { undoWith } from '../../collections/undo.js';
import { callKey, type ServiceFunctions } from '../../io/services/modules.js';
import { fromPlain } from '../../semantics/values/plain-values.js';

/** A printed line or a call to a service cannot be taken back. So after a step back, it is not done again. */
export class OutsideWorld {
  /** The results of the actions that a step back has undone, by their description. The next to be redone is last. */
  private readonly ahead = new Map<string, (() => unknown)[]>();

  /** Does the action, unless it was done before a step back. Either way, returns or throws what it did. */
  once(description: string, action: () => unknown): unknown {
    const done = this.ahead.get(description);
    const result = done?.pop() ?? settle(action);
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

function settle(action: () => unknown): () => unknown {
  try {
    const result = action();
    return () => result;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}
