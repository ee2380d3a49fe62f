import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { TopicPlan } from '../../io/kafka/plan.js';
import { UsageError } from '../../model/errors.js';
import { counted, shortened } from '../../model/prose.js';
import type { Nimbus } from '../../storm/nimbus.js';
import {
  CHAINED_KEY,
  REPORT_PREFIX,
  RUN_KEY,
  stormTopologyOf,
  SUBMISSION_KEY,
  taskCount,
  TASKS_KEY,
  TOPICS_KEY,
  type Job,
} from '../job.js';
import { packJob } from './upload.js';

/** A live topology, as its config describes it. */
export interface Deployment {
  /** Undefined if it is not sKLAIM's. */
  readonly runId: string | undefined;
  readonly submission: string;
  readonly tasks: number;
  readonly isChained: boolean;
  /** What tells the topics that it reads from others. */
  readonly topics: string;
}

const POLL_MS = 250;
/** A topology that has just been killed keeps its name and its slots for a few seconds. */
const RELEASE_MS = 10_000;

/** Undefined if no topology has the name, or will have it for long. */
export async function findDeployment(nimbus: Nimbus, name: string): Promise<Deployment | undefined> {
  const topology = await until(
    () => nimbus.topology(name),
    (found) => found?.status !== 'KILLED',
  );
  if (!topology) return undefined;
  const config = await nimbus.configOf(topology.id);
  return {
    runId: config[RUN_KEY] as string | undefined,
    submission: String(config[SUBMISSION_KEY]),
    tasks: Number(config[TASKS_KEY]),
    isChained: config[CHAINED_KEY] === true,
    topics: String(config[TOPICS_KEY]),
  };
}

export function topicsMark(plans: readonly TopicPlan[]): string {
  return JSON.stringify(plans.map(({ input, id, isFollowed }) => [input, id, isFollowed]).sort());
}

export function nameTaken(nimbus: Nimbus, name: string): UsageError {
  return new UsageError(
    `On ${nimbus.address} the name ${name} is in use by another topology. Choose another with --name.`,
  );
}

/** Nimbus itself would accept the topology, and leave it waiting without a word. */
export async function requireSlots(nimbus: Nimbus, workers: number): Promise<void> {
  const { free, total, blacklisted } = await until(
    () => nimbus.slots(),
    (slots) => slots.free + slots.blacklisted >= workers,
  );
  // Nimbus takes a supervisor off its blacklist when it has no other slots for a topology.
  if (free + blacklisted >= workers) return;
  const distrusted = blacklisted > 0 ? ` Nimbus has blacklisted the supervisors of ${blacklisted} more.` : '';
  throw new UsageError(
    `The cluster at ${nimbus.address} has ${counted(free, 'free slot')} of ${total}, and the run needs ${workers}.${distrusted} Free one, or lower --workers.`,
  );
}

export async function deploy(
  nimbus: Nimbus,
  partial: Omit<Job, 'modules' | 'submission'>,
  folder: string,
  workers: number,
): Promise<Deployment> {
  const [job, archive] = await packJob({ ...partial, submission: randomUUID() }, folder);
  const topology = stormTopologyOf(job);
  const deployment = {
    runId: job.runId,
    submission: job.submission,
    tasks: taskCount(topology),
    isChained: job.isChained,
    topics: topicsMark(job.topics),
  };
  const config = {
    [RUN_KEY]: deployment.runId,
    [SUBMISSION_KEY]: deployment.submission,
    [TASKS_KEY]: deployment.tasks,
    [CHAINED_KEY]: deployment.isChained,
    [TOPICS_KEY]: deployment.topics,
    ...reliableConfig(workers),
    // A timeout only costs a replay, which finds its steps taken or joins its call. So it can be short.
    'topology.message.timeout.secs': 10,
    // A step or a module may compute for as long as it likes, and cannot answer a heartbeat meanwhile.
    'topology.subprocess.timeout.secs': 7 * 24 * 3600,
    // Load-aware shuffling prefers the spout's own worker, and would leave the others idle.
    'topology.disable.loadaware.messaging': true,
    // By default an idle executor wakes a thousand times after each tuple, and takes that time from the tasks.
    'topology.bolt.wait.progressive.level2.count': 0,
    'topology.bolt.wait.progressive.level3.sleep.millis': 3,
  };
  await nimbus.submit(job.address.name, archive, config, topology);
  return deployment;
}

/** What a run depends on. The cluster's own config would fill in whatever is left out. */
export function reliableConfig(workers: number): Record<string, unknown> {
  return {
    'topology.workers': workers,
    // Without ackers a root is closed as it is emitted, and without timeouts a lost one is never replayed.
    'topology.acker.executors': workers,
    'topology.enable.message.timeouts': true,
    // Just the tasks that are asked for, spouts that hold themselves back, and no tuples but the run's.
    'topology.max.task.parallelism': null,
    'topology.tasks': null,
    'topology.max.spout.pending': null,
    'topology.tick.tuple.freq.secs': null,
  };
}

/** What a topology's errors say about why its tasks do not start. */
export function startupTrouble(errors: readonly string[]): string | undefined {
  const own = errors.find((error) => error.includes(REPORT_PREFIX));
  if (own) return reportText(own);
  if (errors.some((error) => /Cannot run program "node"/.test(error))) {
    return "A worker cannot start 'node'. Every supervisor needs Node.js 20.19 or later on its PATH.";
  }
  return errors[0] && `A task does not start. Storm reports: ${firstLine(errors[0])}`;
}

/** What a task has reported more than once, and so is no passing trouble. */
export function lastingTrouble(errors: readonly string[]): string | undefined {
  const [latest] = errors;
  const isRepeated = errors.filter((error) => error === latest).length > 1;
  return isRepeated && latest?.includes(REPORT_PREFIX) ? reportText(latest) : undefined;
}

function reportText(error: string): string {
  return `A worker reports: ${firstLine(error.slice(error.indexOf(REPORT_PREFIX) + REPORT_PREFIX.length))}`;
}

function firstLine(text: string): string {
  return shortened(text.split(/\r?\n|\sat [\w.$]+\(/, 1)[0] ?? '', 400).trim();
}

/** The last result, good or not. */
async function until<Result>(
  look: () => Promise<Result>,
  isGood: (result: Result) => boolean,
): Promise<Result> {
  for (const deadline = performance.now() + RELEASE_MS; ; await setTimeout(POLL_MS)) {
    const result = await look();
    if (isGood(result) || performance.now() > deadline) return result;
  }
}
