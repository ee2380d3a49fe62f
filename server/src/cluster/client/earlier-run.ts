// What `submit` makes of the run that it finds stored, and of a topology that has its name.
import { PartitionSource } from '../../io/kafka/partition-source.js';
import type { TopicPlan } from '../../io/kafka/plan.js';
import { afterBacklog } from '../../io/storage/input/backlog.js';
import { anyHasNews } from '../../io/storage/input/resume.js';
import { ResumedSource } from '../../io/storage/input/resumed-source.js';
import { resumeIn } from '../../io/storage/open-storage.js';
import { planResumption, type Resumption } from '../../io/storage/resumption.js';
import { shapeCatalogue } from '../../io/storage/shapes.js';
import { UsageError } from '../../model/errors.js';
import { afterPhase } from '../../semantics/phases.js';
import { FORMAT_VERSION } from '../../store/durable/formats.js';
import type { Connection } from '../../store/postgres/connection.js';
import { takeSnapshot } from '../../store/postgres/coordination.js';
import { openPostgres, readRun } from '../../store/postgres/database.js';
import { ensureSchema, hasSchema, heldInOlderFormat, migrate } from '../../store/postgres/schema.js';
import { hasStopped, readState, writeState, type State } from '../../store/postgres/state.js';
import type { Database, RunRow } from '../../store/rows.js';
import { findDeployment, nameTaken, requireSlots, topicsMark, type Deployment } from './deployment.js';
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

type Found = { readonly state: State } & Pick<Database, 'run' | 'text' | 'backlog'>;

/** Makes the run ready to be submitted or attached to. Whatever could refuse the command comes before any change. */
export async function admit(submission: Submission, connection: Connection): Promise<Admitted> {
  const { program, nimbus, address, written } = submission;
  const { description: name } = connection;
  const found = await find(connection);
  const { state } = found;
  const options = { ...submission, ...written, isUnattended: true };
  const resumption = await planResumption({ name, ...found }, program, submission.sources, options);
  const { sources, takesBack, upgrade } = resumption;
  const files = sources.filter((source) => source instanceof ResumedSource);
  const partitions = sources.filter((source) => source instanceof PartitionSource);
  const topics = [...new Set(partitions.map(({ plan }) => plan))];
  for (const source of partitions) source.close();
  // One that cannot be read leaves the result as it was.
  if (takesBack)
    await Promise.all(files.filter(({ size }) => size !== undefined).map((file) => file.hasNews()));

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

  if (changesRun) await connection.close().then(() => change(submission, resumption, found));
  await ensureSchema(connection);
  await migrate(connection, { text: written.text, outputs: program.outputs }, program.names);
  if (hasFinished) await writeState(connection, { isFinished: true });
  const now = await find(connection);
  const { state: read, backlog } = changesRun ? now : found;
  return {
    state: { ...now.state, streams: afterBacklog(backlog, read.streams), handovers: read.handovers },
    deployment,
    files: files.filter(({ key }) => !deployment || !state.ends?.[key]),
    topics,
    launchSeconds,
  };
}

/** All of one instant, although a topology may be at work. */
async function find(connection: Connection): Promise<Found> {
  if (!(await hasSchema(connection))) return { state: {}, run: undefined, text: undefined };
  const read = async (): Promise<Found> => ({
    state: await readState(connection),
    ...(await readRun(connection)),
  });
  return connection.transaction(read, 'REPEATABLE READ');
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
    const essence = ({ run, text }: Pick<Database, 'run' | 'text'>): string => {
      const { cursors, lastLines, topics, checkpoint } = run as RunRow;
      return JSON.stringify([cursors, lastLines, topics, checkpoint, text]);
    };
    if (essence(database) !== essence(found))
      throw new UsageError(`Another command has changed the run in ${database.name}. Give this one again.`);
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
