import type { ComponentState, LocationState, RunState } from '../../model/protocol.js';
import { previewTuple } from '../../model/value-text.js';
import { componentReports } from '../../report/result.js';
import type { Debuggee } from '../execution/debuggee.js';
import { allThreads, threadName, type Thread } from '../execution/threads.js';
import { timeText } from './clock-scope.js';

const PROCESSES_NAMED = 5;
const TUPLES_SHOWN = 8;
const OTHER_LOCATIONS_SHOWN = 24;
const TUPLE_LENGTH = 40;
const ROW_LENGTH = 120;

/** What the topology view shows of a run. */
export function runStateOf(debuggee: Debuggee): Pick<RunState, 'components' | 'locations' | 'clock'> {
  const {
    store,
    triggers: { eventTime },
  } = debuggee.run;
  return {
    components: componentStates(debuggee),
    locations: locationStates(debuggee),
    clock: eventTime && { time: timeText(eventTime), held: store.heldCount },
  };
}

function componentStates({ run }: Debuggee): ComponentState[] {
  const byComponent = run.program.components.map((): Thread[] => []);
  for (const thread of allThreads(run).values()) byComponent[thread.process.at]?.push(thread);
  return componentReports(run).map(({ label, acked, failed }, index) => {
    const threads = byComponent[index] ?? [];
    const ready = threads.filter(({ state }) => state === 'ready').length;
    const processes = threads.slice(0, PROCESSES_NAMED).map((thread) => threadName(run.program, thread));
    return { label, acked, failed, ready, waiting: threads.length - ready, processes };
  });
}

function locationStates({ run: { program, store }, changes, output }: Debuggee): LocationState[] {
  const sizes = store.occupied();
  const declared = program.topology.locations.map(({ name }) => name);
  const { latest } = changes;
  const names = [...new Set([...declared, ...(latest ? [latest.location.name] : []), ...sizes.keys()])];
  return names.slice(0, declared.length + OTHER_LOCATIONS_SHOWN).map((name) => {
    if (program.outputs.has(name)) {
      const { count, rows } = output.latestRows.of(name);
      return { name, size: count, tuples: rows.map((row) => previewTuple(row, ROW_LENGTH)) };
    }
    const access = changes.at(name);
    return {
      name,
      size: sizes.get(name) ?? 0,
      tuples: store.tuplesAt(name, TUPLES_SHOWN).map(({ fields }) => previewTuple(fields, TUPLE_LENGTH)),
      change: access && {
        kind: access.kind === 'put' ? 'put' : 'taken',
        tuple: previewTuple(access.tuple ?? [], TUPLE_LENGTH),
        isLatest: access === latest,
      },
    };
  });
}
