import type { Successor } from '../../model/operations.js';
import { ENDED, type Frame, type Hashmap, type Identity, type Process } from '../../model/process.js';
import type { Value } from '../../model/values.js';
import type { Writer } from '../hashmap.js';

/** What a CALLbolt does once its proc has returned. */
export interface ReturnSite {
  readonly bind: Writer;
  readonly next: Successor;
}

/** Moves processes to their next component, through as many returns as that takes. */
export class Navigation {
  /** By the index of the CALLbolt. */
  readonly returnSites = new Map<number, ReturnSite>();

  go(process: Process, next: Successor, variables: Hashmap = process.variables): Process {
    return this.enter(process.identity, next, variables, process.stack);
  }

  enter(identity: Identity, next: Successor, variables: Hashmap, stack: Frame | undefined): Process {
    if (typeof next === 'number') return { identity, at: next, variables, stack };
    const ended = { identity, at: ENDED, variables, stack };
    return next === 'return' ? this.returnFrom(ended, null) : ended;
  }

  returnFrom({ identity, variables, stack }: Process, value: Value): Process {
    let [result, callerVariables] = [value, variables];
    for (let frame = stack; frame; frame = frame.caller) {
      const { bind, next } = this.returnSites.get(frame.call) as ReturnSite;
      callerVariables = bind(frame.variables, frame.getsNull ? null : result);
      if (next !== 'return') return this.enter(identity, next, callerVariables, frame.caller);
      result = null;
    }
    return { identity, at: ENDED, variables: callerVariables, stack: undefined };
  }
}
