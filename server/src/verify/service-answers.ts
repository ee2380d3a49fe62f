import { finalReply, type Reply } from '../io/services/call-policy.js';
import { callKey, type ServiceFunction, type ServiceFunctions } from '../io/services/modules.js';
import type { Tuple } from '../model/values.js';
import { fromPlain } from '../semantics/values/plain-values.js';

/** Thrown where the search meets a call that has not been made. It makes it, and tries the state again. */
export class Unanswered extends Error {
  constructor(readonly ask: () => Promise<void>) {
    super('A service has yet to answer.');
  }
}

/** Each module is asked once for each distinct tuple. */
export class ServiceAnswers {
  private readonly answers = new Map<string, Reply>();

  constructor(private readonly services: ServiceFunctions) {}

  /** The modules as they answered, for replaying a counterexample without asking again. */
  get asRemembered(): ServiceFunctions {
    const remembered =
      (name: string, service: ServiceFunction): ServiceFunction =>
      (tuple) => {
        const answer = this.answers.get(
          callKey(
            name,
            tuple.map((field) => fromPlain(field)),
          ),
        );
        if (answer && 'thrown' in answer) throw answer.thrown;
        return answer ? answer.result : service(tuple);
      };
    return new Map([...this.services].map(([name, service]) => [name, remembered(name, service)]));
  }

  of(location: string, fields: Tuple): Reply {
    const key = callKey(location, fields);
    const answer = this.answers.get(key);
    if (answer) return answer;
    throw new Unanswered(
      async () =>
        void this.answers.set(key, await finalReply(this.services.get(location) as ServiceFunction, fields)),
    );
  }
}
