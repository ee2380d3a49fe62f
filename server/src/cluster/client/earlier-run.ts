// What `submit` makes of the run that it finds stored, and of a topology that has its name.
import { randomUUID } from 'node:crypto';
import { PartitionSource } from '../../io/kafka/partition-source.js';
import type { TopicPlan } from '../../io/kafka/plan.js';
import { afterBacklog, pendingIn } from '../../io/storage/input/backlog.js';
import { anyHasNews } from '../../io/storage/input/resume.js';
import { ResumedSource } from '../../io/storage/input/resumed-source.js';
import { resumeIn } from '../../io/storage/open-storage.js';
import { planResumption, type Resumption } from '../../io/storage/resumption.js';
import { shapeCatalogue } from '../../io/storage/shapes.js';
import { UsageError } from '../../model/errors.js';
import { NO_TIME } from '../../semantics/arrivals.js';
import { afterPhase } from '../../semantics/phases.js';
import { FORMAT_VERSION } from '../../store/durable/formats.js';
import { inUse } from '../../store/durable/refusals.js';
import type { Connection } from '../../store/postgres/connection.js';
import { takeSnapshot } from '../../store/postgres/coordination.js';
import { openPostgres, readRun } from '../../store/postgres/database.js';
import { ensureSchema, hasSchema, heldInOlderFormat, migrate } from '../../store/postgres/schema.js';
import { hasStopped, readState, writeState, type State } from '../../store/postgres/state.js';
import type { Database, RunRow } from '../../store/rows.js';
import type { StreamState } from '../../store/store.js';
import { findDeployment, nameTaken, requireSlots, topicsMark, type Deployment } from './deployment.js';
import { checkFirstRecords } from './first-records.js';
import type { Submission } from './submission.js';

export interface Admitted {
  /** With the inputs' state and the mark of the last handover as they were when the sources were made. */
  readonly state: State;
  /** Its own, if that is still going. */
  readonly deployment: Deployment | undefined;
  /** What is left for this client to hand over. */
  readonly files: readonly ResumedSource[];
  readonly topics: readonly TopicPlan[];
  /** How long the cluster gives a worker to start. */
  readonly launchSeconds: number;
}

const WORKERS_LINGER_MS = 30_000;

type Found = { readonly state: State } & Pick<Database, 'run' | 'text' | 'backlog'>;

/** Makes the run ready to be submitted or attached to. Whatever could refuse the command comes before any change. */
export async function admit(submission: Submission, connection: Connection): Promise<Admitted> {
  const { program, nimbus, address, written } = submission;
  const { description: name } = connection;
  let found = await find(connection);
  const wasGoing = found.state.ends !== undefined && !hasStopped(found.state);
  if (wasGoing && !(await findDeployment(nimbus, address.name)))
    found = await alone(connection, () => read(connection));
  const { state } = found;
  const options = { ...submission, ...written, isUnattended: true };
  const resumption = await planResumption({ name, ...found }, program, submission.sources, options);
  const { sources, takesBack, upgrade } = resumption;
  const files = sources.filter((source) => source instanceof ResumedSource);
  const partitions = sources.filter((source) => source instanceof PartitionSource);
  const topics = [...new Set(partitions.map(({ plan }) => plan))];
  try {
    if (takesBack && !upgrade) await checkFirstRecords(program, sources, state.checkpoint?.streams);
  } finally {
    for (const source of partitions) source.close();
  }

  const changesRun = takesBack || upgrade !== undefined;
  const hasFinished = !changesRun && (await hasFinishedProvisionally(connection, state));
  const isOver = !changesRun && (hasFinished || state.isFinished === true || state.error !== undefined);
  let deployment = isOver ? undefined : await findDeployment(nimbus, address.name);
  if (deployment) {
    if (state.runId === undefined || deployment.runId !== state.runId) throw nameTaken(nimbus, address.name);
    // Tasks that Storm is restarting hold no lock.
    if (state.format !== FORMAT_VERSION) throw heldInOlderFormat(connection);
    if (hasStopped(state)) {
      await nimbus.kill(address.name);
      deployment = await findDeployment(nimbus, address.name);
    } else {
      await checkAttaching(submission, deployment, resumption, topics, state);
    }
  }
  if (!deployment && !isOver) await requireSlots(nimbus, submission.workers);
  const launchSeconds = isOver ? 0 : await nimbus.launchSeconds();

  if (!deployment && !isOver && state.format === FORMAT_VERSION)
    await alone(connection, () => fence(connection, found, changesRun));
  if (changesRun) await connection.close().then(() => change(submission, resumption, found));
  await ensureSchema(connection);
  await migrate(connection, { text: written.text, outputs: program.outputs }, program.names);
  if (hasFinished) await writeState(connection, { isFinished: true });
  const now = await find(connection);
  const { state: planned, backlog } = changesRun ? now : found;
  if (program.orderingTrigger && !deployment && !isOver)
    await writeState(connection, { streams: countedFor(files, now) });
  return {
    state: {
      ...now.state,
      streams: afterBacklog(backlog?.handed, planned.streams),
      handovers: planned.handovers,
    },
    deployment,
    files: files.filter(({ key }) => !deployment || !state.ends?.[key]),
    topics,
    launchSeconds,
  };
}

/** All of one instant, although a topology may be at work. */
async function find(connection: Connection): Promise<Found> {
  if (!(await hasSchema(connection))) return { state: {}, run: undefined, text: undefined };
  return connection.transaction(() => read(connection), 'REPEATABLE READ');
}

async function read(connection: Connection): Promise<Found> {
  return { state: await readState(connection), ...(await readRun(connection)) };
}

/** The workers of a topology that is gone go on for a while, and may even finish its run. */
function alone<Result>(connection: Connection, work: () => Promise<Result>): Promise<Result> {
  return connection.transaction(async () => {
    if (!(await connection.keepOthersOut(WORKERS_LINGER_MS))) throw inUse(connection.description);
    return work();
  });
}

/** A worker that was cut off from the database must not go on with the next submission. A change gives a new id itself. */
async function fence(connection: Connection, found: Found, changesRun: boolean): Promise<void> {
  requireUnchanged(connection.description, await readRun(connection), found);
  if (!changesRun) await writeState(connection, { runId: randomUUID() });
}

function requireUnchanged(name: string, ...both: Pick<Database, 'run' | 'text'>[]): void {
  const [now, before] = both.map(({ run, text }) =>
    JSON.stringify([run?.cursors, run?.lastLines, run?.topics, run?.checkpoint, text]),
  );
  if (now !== before)
    throw new UsageError(`Another command has changed the run in ${name}. Give this one again.`);
}

/** A backlog is numbered on from the records that were read, which a run of format 1 or a new trigger has no count of. */
function countedFor(files: readonly ResumedSource[], { state: { streams }, backlog }: Found): StreamState {
  const pending = pendingIn(backlog, streams);
  const inputs = { ...streams?.inputs };
  for (const { key, cursor } of files.filter((file) => !pending.has(file.key)))
    inputs[key] = { greatest: NO_TIME, late: 0, reported: [], ...inputs[key], taken: cursor.records };
  return { ticks: {}, ...streams, inputs };
}

/** Such a run needs no topology. */
async function hasFinishedProvisionally(connection: Connection, state: State): Promise<boolean> {
  if (!state.checkpoint) return false;
  const { census } = await takeSnapshot(connection);
  const isPending = census.roots + census.deadlines > 0;
  const activity = { isMoving: census.movingRoots > 0, isPending, isInputUsedUp: true };
  return afterPhase(state.phase ?? 'main', activity) === 'finished';
}

/** A topology goes on with the program and the input that it has. */
async function checkAttaching(
  { address: { name }, nimbus }: Submission,
  deployment: Deployment,
  { upgrade, takesBack, sources }: Resumption,
  topics: readonly TopicPlan[],
  { ends = {} }: State,
): Promise<void> {
  const refusal = (how: string, advice = 'Stop it'): UsageError =>
    new UsageError(
      `${name} is still running on Storm ${how}. ${advice} with 'klaim kill ${name} --nimbus ${nimbus.address}', and then give this command again.`,
    );
  if (upgrade) throw refusal('as it was before the upgrade');
  if (deployment.topics !== topicsMark(topics)) throw refusal('with other topics, or another --follow');
  const ended = sources.filter((source) => source instanceof ResumedSource && ends[source.key] === true);
  if (takesBack || (ended.length > 0 && (await anyHasNews(ended))))
    throw refusal('to the end of its earlier input', 'Let it finish, or stop it');
}

/** Takes the end back and upgrades, as `klaim run` does and under the same lock. */
async function change(submission: Submission, resumption: Resumption, found: Found): Promise<void> {
  const { program, address, destinations, written, onNotice } = submission;
  const database = await openPostgres(address, shapeCatalogue(program));
  try {
    requireUnchanged(database.name, database, found);
    const { store, files, earlier, upgraded } = await resumeIn(
      database,
      program,
      resumption,
      destinations,
      written,
    );
    if (store.takingBack) {
      files.takeBack();
      await store.commit({ ...(earlier as RunRow), files: files.stateAfter(store.linesOut) });
    }
    files.close();
    if (upgraded) onNotice(upgraded);
  } finally {
    await database.close();
  }
}
