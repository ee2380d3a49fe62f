import type { Run } from '../../embedded/run.js';
import { turnOf } from '../../embedded/storm-tuples.js';
import { ackerValue } from '../../engine/acker.js';
import { StormTuple } from '../../engine/tuple.js';
import { spanText } from '../../model/prose.js';
import { componentId } from '../../model/topology.js';
import { variablesText, waitingText } from '../../report/descriptions.js';
import { unfinishedBusiness } from '../../semantics/idleness.js';
import type { Root, Waiter } from '../../store/store.js';
import { isOfInvariant, type Thread } from '../execution/threads.js';
import { leaf, type Variable } from './variables.js';

/** The Storm scope: how the engine sees a process. */
export function stormVariables(run: Run, thread: Thread): Variable[] {
  const component = run.program.component(thread.process.at);
  if (isOfInvariant(run.program, thread.process))
    return [leaf('component', 'none; an invariant runs between steps')];
  const { acked, failed } = run.scheduler.countsOf(component);
  return [
    leaf('component', componentId(component)),
    ...whereabouts(run, thread),
    leaf('acked', acked),
    leaf('failed', failed),
  ];
}

function whereabouts(run: Run, thread: Thread): Variable[] {
  switch (thread.state) {
    case 'ready':
      return thread.move instanceof StormTuple
        ? inFlight(run, thread.move)
        : atSpout(run, thread.move, 'not emitted yet');
    case 'calling':
      return atSpout(run, thread.root, 'a call to a service module');
    case 'waiting':
      return parked(run, thread.waiter);
    default:
      return [];
  }
}

function parked({ program, clock, triggers }: Run, waiter: Waiter): Variable[] {
  const left = Math.max(0, Math.ceil(waiter.deadline - (triggers.eventTime?.clock ?? clock).now()));
  const business = waiter.idle && unfinishedBusiness(program, waiter.process);
  return [
    leaf('tuple', 'acked; the process is parked'),
    leaf('waits for', waitingText(program, waiter)),
    ...(left < Infinity ? [leaf('time left', spanText(left))] : []),
    ...(business ? [leaf('not idle', business)] : []),
  ];
}

function atSpout(run: Run, root: Root, tuple: string): Variable[] {
  return [
    leaf('tuple', tuple),
    leaf('root', root.id),
    leaf('attempt', run.roots.attemptAt(root)),
    leaf('acker', ackerValue({ high: 0, low: 0 })),
    leaf('cause', root.cause),
  ];
}

function inFlight({ program, store }: Run, tuple: StormTuple): Variable[] {
  const { process, root, attempt } = turnOf(tuple);
  const { source, target, lineage } = tuple;
  return [
    leaf('tuple', `{${variablesText(program.variablesOf(process))}}`),
    leaf('root', root),
    leaf('attempt', attempt),
    ...(lineage ? [leaf('acker', ackerValue(lineage.tree)), leaf('edge', ackerValue(lineage))] : []),
    leaf('cause', store.root(root)?.cause ?? ''),
    leaf('from', source.component),
    leaf('task', target.taskId),
  ];
}
