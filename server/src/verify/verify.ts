import { scheduleHash } from '../io/schedule-file.js';
import type { RunResources } from '../io/set-up.js';
import type { Fairness, SourceSpan } from '../model/protocol.js';
import type { Schedule } from '../model/schedule.js';
import type { CoveredStatement } from '../model/test-protocol.js';
import type { Program } from '../semantics/program.js';
import { tickersOf } from '../semantics/ticks.js';
import { coverageOf, unreachedIn } from './coverage.js';
import { isGraver, type Fault, type Finding } from './finding.js';
import { planOf } from './input-plan.js';
import {
  DEFAULT_MAX_STATES,
  FURTHER_STATES,
  Incomplete,
  maxLocalSteps,
  MOST_PINNED_STATES,
} from './limits.js';
import { Model, type Subject } from './model.js';
import { narrate, type Narration } from './narration.js';
import { Records } from './records.js';
import { scheduleFor } from './schedule-builder.js';
import { Search, type SearchOptions } from './search.js';
import { ServiceAnswers } from './service-answers.js';

export type Verdict = { readonly states: number } & (
  | {
      readonly status: 'verified';
      readonly remark?: string;
      readonly unreachedStatements: readonly SourceSpan[];
      readonly unreached: readonly number[];
    }
  | { readonly status: 'limit'; readonly reason: string }
  | (Narration & { readonly status: Fault; readonly schedule: Schedule })
);

export interface VerifyOptions {
  readonly maxStates?: number;
  readonly fairness?: Fairness;
  readonly signal?: AbortSignal;
  /** Called some fifty times a second. */
  readonly onProgress?: (states: number) => void;
  /** Hears how far the search has come in the text, whatever the verdict. */
  readonly onCoverage?: (statements: readonly CoveredStatement[]) => void;
}

export async function verify(
  program: Program,
  { sources, services }: RunResources,
  { maxStates = DEFAULT_MAX_STATES, fairness = 'weak', signal, onProgress, onCoverage }: VerifyOptions,
): Promise<Verdict> {
  const [ticker] = tickersOf(program);
  let states = 0;
  try {
    const [records, answers] = [await Records.read(sources), new ServiceAnswers(services)];
    const subject = { program, input: planOf(program, await records.arrivals(program)), answers };
    const search = await searchFor(subject, { maxStates, signal, onSlice: onProgress }, fairness);
    states = search.stateCount;
    onCoverage?.(coverageOf(search.model));
    if (search.finding) {
      const resources = { sources: records.sources(), services: answers.asRemembered };
      return { states, ...(await counterexample(search, search.finding, resources)) };
    }
    if (search.limit) throw new Incomplete(search.limit);
    if (ticker && !program.hasEventTime) {
      throw new Incomplete(
        `Ticks of 'on every' on line ${program.component(ticker.index).span.line} can overlap without bound. No fault shows while they do not overlap.`,
      );
    }
    const unreachedStatements = unreachedIn(search.model);
    const unreached = [...new Set(unreachedStatements.map(({ line }) => line))];
    return { status: 'verified', states, remark: remarkOn(search), unreached, unreachedStatements };
  } catch (error) {
    if (!(error instanceof Incomplete)) throw error;
    return { status: 'limit', states, reason: error.message };
  }
}

/** The search that decides. The smallest goes first, and the others only do what it cannot. */
async function searchFor(subject: Subject, options: SearchOptions, fairness: Fairness): Promise<Search> {
  const reduced = await reducedSearch(subject, options);
  const { finding } = reduced;
  if (!finding) {
    const hasClaims = subject.program.components.some(({ claim }) => claim !== undefined);
    // Starvation at a finish has been looked for, and any other needs a loop, which no reduction loses.
    const mayLoop = reduced.hasLoop || reduced.limit !== undefined;
    if (!hasClaims || !mayLoop || reduced.transitions.ticks.length > 0) return reduced;
    const enough = reduced.limit === undefined ? 'starvation' : undefined;
    return Search.run(new Model(subject, 'local'), { ...options, fairness, enough });
  }
  if (!reduced.transitions.privateSteps?.wereTaken) return reduced;
  // Private steps are taken first whether the fault needs them or not.
  const maxStates = Math.min(options.maxStates, reduced.stateCount + FURTHER_STATES);
  const shortest = await Search.run(
    new Model(subject, 'outs'),
    { ...options, maxStates, enough: finding.status },
    maxLocalSteps(options.maxStates),
  );
  return isGraver(finding.status, shortest.finding?.status) ? reduced : shortest;
}

/** Pinning suits a fixed network of fresh locations. Renumbering suits those that come and go, or are all alike. */
async function reducedSearch(subject: Subject, options: SearchOptions): Promise<Search> {
  if (subject.program.makesLocations) {
    const maxStates = Math.min(options.maxStates, MOST_PINNED_STATES);
    const pinned = await Search.run(new Model(subject, 'pinned'), { ...options, maxStates });
    if (pinned.limit === undefined) return pinned;
  }
  return Search.run(new Model(subject, 'private'), options);
}

async function counterexample(
  search: Search,
  finding: Finding,
  resources: RunResources,
): Promise<Narration & { status: Fault; schedule: Schedule }> {
  const { program, freshLocations } = search.model;
  const schedule = { run: scheduleHash(program), steps: scheduleFor(search, finding) };
  const narration = await narrate(program, resources, schedule);
  const ending = narration.replay.outcome?.status;
  if (ending !== finding.status)
    throw freshLocations.doubt ?? new Error(`a counterexample for ${finding.status} ends as ${ending}`);
  return { ...narration, status: finding.status, schedule };
}

function remarkOn({ graph, canGoOnForEver }: Search): string | undefined {
  if (graph.finishes.size === 0) return 'It never finishes.';
  return canGoOnForEver ? 'On some schedules it never finishes.' : undefined;
}
