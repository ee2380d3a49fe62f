import { InputError } from '../model/errors.js';
import { EXIT } from '../model/exit-status.js';
import { MAIN_PROCESS_ID, type Process } from '../model/process.js';
import { sourceLine, type LineMessage, type SourceLine } from '../model/protocol.js';
import { isSpoutKind, type Component } from '../model/topology.js';
import type { Tuple, Value } from '../model/values.js';
import { blockedWaiters } from '../semantics/idleness.js';
import type { Outcome } from '../semantics/outcome.js';
import { outermostVariables, type Program } from '../semantics/program.js';
import { RunError } from '../semantics/run-error.js';
import type { Store } from '../store/store.js';
import { waitingText } from './descriptions.js';

/** What a report needs of a run. */
export interface RunView {
  readonly program: Program;
  readonly store: Store;
  /** The processes that are on their way to a bolt. */
  readonly inFlight: readonly Process[];
  /** Together with those from before it was resumed. */
  countsOf(component: Component): { emitted: number; acked: number; failed: number };
}

/** All that there is to say about a run that has ended, printed lines aside. */
export interface RunReport {
  readonly status: Outcome['status'];
  readonly spaces: ReadonlyMap<string, readonly Tuple[]>;
  readonly variables: ReadonlyMap<string, Value>;
  readonly blocked: readonly (SourceLine & { waitsFor: string; variables: ReadonlyMap<string, Value> })[];
  readonly components: readonly ComponentReport[];
  /** The error or the limit that stopped it. */
  readonly stop?: Partial<SourceLine> & { readonly message: string };
}

export interface ComponentReport {
  readonly label: string;
  /** Only for a spout. */
  readonly emitted?: number;
  readonly acked: number;
  readonly failed: number;
}

export function reportOf(run: RunView, outcome: Outcome): RunReport {
  const { program, store } = run;
  const blocked = (
    outcome.status === 'deadlock' || outcome.status === 'livelock' ? blockedWaiters(program, store) : []
  ).map((waiter) => ({
    ...sourceLine(program.component(waiter.process.at).span),
    waitsFor: waitingText(program, waiter),
    variables: program.variablesOf(waiter.process),
  }));
  const stop =
    'error' in outcome
      ? { ...sourceLine(outcome.error), message: outcome.error.message }
      : 'reason' in outcome
        ? { message: outcome.reason }
        : undefined;
  return {
    status: outcome.status,
    spaces: spacesOf(program, store),
    variables: mainVariables(run, outcome),
    blocked,
    components: componentReports(run),
    stop,
  };
}

export function exitStatusOf(outcome: Outcome): number {
  return 'error' in outcome && outcome.error instanceof InputError ? EXIT.usage : EXIT[outcome.status];
}

/** For a program that could not be started. */
export function refusedReport(stop: LineMessage): RunReport {
  return {
    status: 'failed',
    spaces: new Map(),
    variables: new Map(),
    blocked: [],
    components: [],
    stop,
  };
}

/** Every top-level location that can hold tuples, and the others that hold something. */
export function locationNames(program: Program, store: Store): string[] {
  const declared = program.topology.locations.flatMap(({ name, kind }) => (kind === 'output' ? [] : name));
  return [...new Set([...declared, ...store.occupied().keys()])];
}

function spacesOf(program: Program, store: Store): Map<string, Tuple[]> {
  return new Map(
    locationNames(program, store).map((name) => [name, store.tuplesAt(name).map(({ fields }) => fields)]),
  );
}

/** The main process's last hashmap, whether it has ended, waits or was stopped on its way. */
function mainVariables(run: RunView, outcome: Outcome): Map<string, Value> {
  const main = run.store.progress.mainVariables ?? unfinishedMain(run, outcome);
  return main ? run.program.variablesOf({ at: 0, variables: main }) : new Map<string, Value>();
}

function unfinishedMain({ store, inFlight }: RunView, outcome: Outcome): Process['variables'] | undefined {
  const error = 'error' in outcome ? outcome.error : undefined;
  // From the most advanced copy of the process to the least.
  const main = [
    error instanceof RunError ? error.process : undefined,
    ...store.waiters().map(({ process }) => process),
    ...inFlight,
    ...store
      .roots()
      .map(({ process }) => process)
      .reverse(),
  ].find((process) => process?.identity.id === MAIN_PROCESS_ID);
  return main && outermostVariables(main);
}

export function componentReports(run: RunView): ComponentReport[] {
  return run.program.components.map((component) => {
    const { emitted, acked, failed } = run.countsOf(component);
    return {
      label: component.label,
      emitted: isSpoutKind(component.kind) ? emitted : undefined,
      acked,
      failed,
    };
  });
}
