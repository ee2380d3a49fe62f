import { componentId, streamTo } from '../../model/topology.js';
import type { ShellTuple } from '../../storm/multilang.js';
import { Batcher } from './batcher.js';
import { takeSteps } from './step-batch.js';
import { reportTrouble, routeFrom, type TaskContext } from './task-context.js';
import { isBundle, pack, unpack, type WireTurn } from './wire.js';

/** A transaction takes up about this many turns. More make it cheaper for each, and hold its locks longer. */
const TURNS_TO_A_BATCH = 5000;

/** The `steps` bolt of a chained topology or, with an index, the bolt of that one operation. */
export function serveSteps({ job, shell, run }: TaskContext, component?: number): void {
  const route = routeFrom(
    job.topology,
    component === undefined ? '' : componentId(run.program.component(component)),
  );
  const batcher = new Batcher<[ShellTuple, WireTurn[]]>(TURNS_TO_A_BATCH, async (batch) => {
    const onward = await takeSteps(
      run,
      batch.map(([, turns]) => turns),
      job.isChained,
    ).catch((error: unknown) => reportTrouble(shell, error));
    for (const [position, [tuple]] of batch.entries()) {
      if (Array.isArray(onward)) {
        for (const turn of onward[position] ?? []) tuple.emit(route(turn.at), [pack([turn]), turn.key]);
        tuple.ack();
      } else {
        tuple.fail();
      }
    }
  });
  shell.serveBolt((tuple) => {
    const turns = unpack(tuple.values[0]);
    batcher.add([tuple, turns], turns.some(isBundle) ? TURNS_TO_A_BATCH : turns.length);
  });
}

export function serveReturns({ shell }: TaskContext): void {
  shell.serveBolt((tuple) => {
    for (const { at } of unpack(tuple.values[0])) tuple.emit(streamTo(at), tuple.values);
    tuple.ack();
  });
}
