import type { Run } from '../embedded/run.js';
import { scheduleHash } from '../io/schedule-file.js';
import type { RunResources } from '../io/set-up.js';
import type { TraceStep } from '../model/protocol.js';
import type { Schedule } from '../model/schedule.js';
import { tickersOf } from '../semantics/phases.js';
import type { Program } from '../semantics/program.js';
import { OutOfMemory } from '../system/memory.js';
import { DEFAULT_MAX_STATES, Incomplete } from './limits.js';
import { Model } from './model.js';
import { narrate } from './narration.js';
import { OrderGuesses } from './order-guesses.js';
import { Records } from './records.js';
import { scheduleFor } from './schedule-builder.js';
import { Search, type Finding } from './search.js';
import { ServiceAnswers } from './service-answers.js';

export type Verdict = { readonly states: number } & (
  | { readonly status: 'verified'; readonly remark?: string }
  | { readonly status: 'limit'; readonly reason: string }
  | {
      readonly status: 'deadlock' | 'failed';
      readonly trace: readonly TraceStep[];
      readonly schedule: Schedule;
      /** The run that has followed the schedule to its end. */
      readonly replay: Run;
    }
);

export interface VerifyOptions {
  readonly maxStates?: number;
  /** Called some fifty times a second. */
  readonly onProgress?: (states: number) => void;
}

export async function verify(
  program: Program,
  { sources, services }: RunResources,
  { maxStates = DEFAULT_MAX_STATES, onProgress }: VerifyOptions,
): Promise<Verdict> {
  const [ticker] = tickersOf(program, 0);
  let search: Search | undefined;
  const states = (): number => search?.stateCount ?? 0;
  try {
    const [records, answers] = [await Records.read(sources), new ServiceAnswers(services)];
    const explore = async (guesses?: OrderGuesses): Promise<[Search, Finding | undefined]> => {
      search = new Search(new Model(program, records.processes(program), answers, true, guesses), maxStates);
      for await (const finding of search.findings(() => onProgress?.(states()))) return [search, finding];
      return [search, undefined];
    };
    const guesses = new OrderGuesses();
    const [last, finding] = await explore(guesses).then(
      (result) => (result[1] && guesses.wereMade ? explore() : result),
      (error: unknown) => {
        if (error instanceof Incomplete && guesses.wereMade) return explore();
        throw error;
      },
    );
    if (finding) {
      const schedule = { run: scheduleHash(program), steps: scheduleFor(last, finding) };
      const [trace, replay] = await narrate(
        program,
        { sources: records.sources(), services: answers.asRemembered },
        schedule,
      );
      if (replay.outcome?.status !== finding.kind)
        throw (
          last.model.freshLocations.doubt ??
          new Error(`a counterexample for ${finding.kind} ends as ${replay.outcome?.status}`)
        );
      return { status: finding.kind, states: states(), trace, schedule, replay };
    }
    if (!ticker) return { status: 'verified', states: states(), remark: remarkOn(last) };
    const { line } = program.component(ticker.index).span;
    throw new Incomplete(
      `Ticks of 'on every' on line ${line} can overlap without bound. No fault shows while they do not overlap.`,
    );
  } catch (error) {
    if (!(error instanceof Incomplete || error instanceof OutOfMemory)) throw error;
    return { status: 'limit', states: states(), reason: error.message };
  }
}

/** Code that no schedule comes to has not been tried, which "verified" alone would hide. */
function remarkOn({ model, phasesReached }: Search): string | undefined {
  if (model.records.length > 0 && !phasesReached.has('input'))
    return 'But the input never starts, since the main process never comes to rest.';
  if (model.program.triggers('end').length > 0 && !phasesReached.has('end'))
    return "But 'on end' never starts, since no schedule comes to rest.";
  return undefined;
}
