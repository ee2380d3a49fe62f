import { ENDED, type Process } from '../model/process.js';
import type { Aside } from '../model/topology.js';
import { List } from '../model/values.js';
import type { Store } from '../store/store.js';
import type { Program } from './program.js';
import type { Answer } from './step.js';

/** No process of a run has it. */
const INVARIANT_ID = -2;

/** Undefined for an empty block. */
export function invariantProcess(program: Program, { entry }: Aside): Process | undefined {
  return typeof entry === 'number' ? program.processAtSpout(entry, INVARIANT_ID) : undefined;
}

/** Throws a `RunError` for the first that fails. It changes nothing, and draws no random number. */
export function checkInvariants(program: Program, store: Store): void {
  for (const invariant of program.topology.invariants) checkInvariant(program, store, invariant, []);
}

/** `picks` says which match each successful probe gets. Beyond them it gets the oldest. */
export function checkInvariant(
  program: Program,
  store: Store,
  invariant: Aside,
  picks: readonly number[],
): void {
  const { singleSteps } = program;
  let probes = 0;
  for (let process = invariantProcess(program, invariant); process && process.at !== ENDED;) {
    try {
      const request = singleSteps.request(process);
      let answer: Answer = null;
      if (request && 'pattern' in request) {
        const found = store.findAll(request.pattern);
        if (request.kind === 'readall') answer = [List.ofTuples(found)];
        else if (found.length > 0) answer = found[picks[probes++] ?? 0] ?? null;
      }
      process = singleSteps.advance(process, answer, 0, 1) as Process;
    } catch (error) {
      throw program.locate(error, process, false);
    }
  }
}
