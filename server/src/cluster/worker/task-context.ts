import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../../model/errors.js';
import { RETURN_STREAM, streamTo, type Topology } from '../../model/topology.js';
import type { Shell } from '../../storm/multilang.js';
import { REPORT_PREFIX, type Job } from '../job.js';
import type { SharedRun } from '../shared-run.js';

export interface TaskContext {
  readonly job: Job;
  readonly shell: Shell;
  readonly run: SharedRun;
}

const PAUSE_AFTER_TROUBLE_MS = 500;
const REPORT_INTERVAL_MS = 30_000;

let nextReport = 0;

/** Shows the trouble in Storm's UI, and waits a little so that trying again does not spin. */
export async function reportTrouble(shell: Shell, error: unknown): Promise<void> {
  if (performance.now() >= nextReport) {
    shell.reportError(REPORT_PREFIX + messageOf(error));
    nextReport = performance.now() + REPORT_INTERVAL_MS;
  }
  await setTimeout(PAUSE_AFTER_TROUBLE_MS);
}

/** Without chaining: the stream from a component, by its id, to the component that a process is at. */
export function routeFrom({ spouts, bolts }: Topology, id: string): (at: number) => string {
  const { streams = {} } = (spouts[id] ?? bolts[id])?.common ?? {};
  return (at) => (streamTo(at) in streams ? streamTo(at) : RETURN_STREAM);
}
