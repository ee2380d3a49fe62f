import { EXIT } from '../model/exit-status.js';
import { MAIN_PROCESS_ID, type Process } from '../model/process.js';
import { componentId, isSpoutKind } from '../model/topology.js';
import type { Tuple, Value } from '../model/values.js';
import type { Store, Waiter } from '../store/store.js';
import { waitingText } from './descriptions.js';
import { InputError } from './input/input-error.js';
import { outermostVariables, type Program } from './program.js';
import type { Outcome, Run } from './run.js';
import { RunError } from './run-error.js';
import { turnOf } from './storm-tuples.js';

/** All that there is to say about a run that has ended, printed lines aside. */
export interface RunReport {
  readonly status: Outcome['status'];
  readonly spaces: ReadonlyMap<string, readonly Tuple[]>;
  readonly variables: ReadonlyMap<string, Value>;
  readonly blocked: readonly { line: number; waitsFor: string; variables: ReadonlyMap<string, Value> }[];
  readonly components: readonly ComponentReport[];
  /** The error or the limit that stopped it. */
  readonly stop?: { readonly line?: number; readonly message: string };
}

export interface ComponentReport {
  readonly label: string;
  /** Only for a spout. */
  readonly emitted?: number;
  readonly acked: number;
  readonly failed: number;
}

export function reportOf(run: Run, outcome: Outcome): RunReport {
  const { program, store } = run;
  const blocked = (outcome.status === 'deadlock' ? blockedWaiters(store) : []).map((waiter) => ({
    line: program.component(waiter.process.at).span.line,
    waitsFor: waitingText(program, waiter),
    variables: program.variablesOf(waiter.process),
  }));
  const stop =
    'error' in outcome
      ? { line: outcome.error.line, message: outcome.error.message }
      : 'reason' in outcome
        ? { message: outcome.reason }
        : undefined;
  return {
    status: outcome.status,
    spaces: spacesOf(program, store),
    variables: mainVariables(run),
    blocked,
    components: componentReports(run),
    stop,
  };
}

export function exitStatusOf(outcome: Outcome): number {
  return 'error' in outcome && outcome.error instanceof InputError ? EXIT.usage : EXIT[outcome.status];
}

/** For a program that could not be started. */
export function refusedReport(line: number, message: string): RunReport {
  return {
    status: 'failed',
    spaces: new Map(),
    variables: new Map(),
    blocked: [],
    components: [],
    stop: { line, message },
  };
}

/** Every top-level location, and the others that hold something. */
export function locationNames(program: Program, store: Store): string[] {
  return [...new Set([...program.topology.locations.map(({ name }) => name), ...store.occupied().keys()])];
}

function spacesOf(program: Program, store: Store): Map<string, Tuple[]> {
  return new Map(
    locationNames(program, store).map((name) => [name, store.tuplesAt(name).map(({ fields }) => fields)]),
  );
}

export function blockedWaiters(store: Store): Waiter[] {
  return store.waiters().filter(({ idle }) => !idle);
}

/** The main process's last hashmap, whether it has ended, waits or was stopped on its way. */
function mainVariables(run: Run): Map<string, Value> {
  const main = run.store.progress.mainVariables ?? unfinishedMain(run);
  return main ? run.program.variablesOf({ at: 0, variables: main }) : new Map<string, Value>();
}

function unfinishedMain({ store, outcome, scheduler }: Run): Process['variables'] | undefined {
  const error = outcome && 'error' in outcome ? outcome.error : undefined;
  // From the most advanced copy of the process to the least.
  const main = [
    error instanceof RunError ? error.process : undefined,
    ...store.waiters().map(({ process }) => process),
    ...[...scheduler.engine.deliveries].map((tuple) => turnOf(tuple).process),
    ...store
      .roots()
      .map(({ process }) => process)
      .reverse(),
  ].find((process) => process?.identity.id === MAIN_PROCESS_ID);
  return main && outermostVariables(main);
}

/** Together with those of earlier sittings. */
export function componentReports({ program, scheduler, storage }: Run): ComponentReport[] {
  return program.components.map((component) => {
    const { emitted, acked, failed } = scheduler.engine.countsOf(componentId(component));
    const earlier = storage?.earlier?.counts?.[component.index] ?? [0, 0, 0];
    const { label, kind } = component;
    return {
      label,
      emitted: isSpoutKind(kind) ? emitted + earlier[0] : undefined,
      acked: acked + earlier[1],
      failed: failed + earlier[2],
    };
  });
}
