import { readFileSync } from 'node:fs';
import { loadServices } from '../../io/services/modules.js';
import { InputError, messageOf } from '../../model/errors.js';
import { sourceLine } from '../../model/protocol.js';
import { isSpoutKind } from '../../model/topology.js';
import { resolveSettings } from '../../semantics/params.js';
import { Program } from '../../semantics/program.js';
import { RunError } from '../../semantics/run-error.js';
import { Connection } from '../../store/postgres/connection.js';
import { checkIn, hasCheckedIn } from '../../store/postgres/coordination.js';
import { readState, writeState } from '../../store/postgres/state.js';
import { connect, type Shell } from '../../storm/multilang.js';
import { divert, reserveStdout } from '../../system/module-output.js';
import { JOB_FILE, REPORT_PREFIX, ROLE_KEY, type Job, type Role } from '../job.js';
import { SharedRun } from '../shared-run.js';
import { Leader } from './leader.js';
import { removeTopology } from './leaving.js';
import { serveRelayedCalls } from './relayed-calls.js';
import { RootSpout } from './root-spout.js';
import { ServicesBolt } from './services-bolt.js';
import { serveReturns, serveSteps } from './step-bolts.js';
import { reportTrouble, type TaskContext } from './task-context.js';
import { Topics } from './topics.js';

/** A task that has not reached the database by then removes its topology. The run can be submitted again. */
const PATIENCE_MS = 120_000;

/** One task of a submitted topology, as Storm starts it in the unpacked upload. */
async function serveTask(): Promise<void> {
  let log: (text: string) => void = () => undefined;
  const shell = await connect(
    process.stdin,
    reserveStdout((text) => log(text)),
  );
  log = (text) => shell.log(text);
  // Nothing drains a subprocess's stderr while it is busy, and a full pipe would stop it.
  divert(process.stderr, log);
  void shell.closed.then(() => process.exit(0));
  process.on('uncaughtException', (error) =>
    shell.reportError(`${REPORT_PREFIX}A service module threw outside a call: ${messageOf(error)}`),
  );

  const job = JSON.parse(readFileSync(JOB_FILE, 'utf8')) as Job;
  const run = await join(job, shell);
  const context = { job, shell, run };
  const serve = await prepare(context, shell.conf[ROLE_KEY] as Role).catch((error: unknown) =>
    halt(context, error),
  );
  // No one else would remove the topology if this is the task that does.
  if (!serve) return persist(context, () => removeTopology(job));
  await persist(context, () => checkIn(run.connection, job.submission, shell.context.taskid));
  serve();
}

function join(job: Job, shell: Shell): Promise<SharedRun> {
  const connection = new Connection(job.address, 'shared');
  return persist({ job, shell }, async () => {
    const { settings, runId } = await readState(connection);
    if (runId !== job.runId)
      throw new Error(`From this worker, ${connection.description} holds another run.`);
    const program = new Program(job.topology, resolveSettings(job.topology, new Map(settings)));
    return SharedRun.join(connection, program, job.delivery, shell.context.taskid);
  });
}

async function persist<Result>(
  { job, shell }: Omit<TaskContext, 'run'>,
  attempt: () => Promise<Result>,
): Promise<Result> {
  for (const deadline = performance.now() + PATIENCE_MS; ;) {
    try {
      return await attempt();
    } catch (error) {
      await reportTrouble(shell, error);
      if (performance.now() > deadline) await removeTopology(job).catch(() => undefined);
    }
  }
}

async function prepare(context: TaskContext, role: Role): Promise<() => void> {
  const { job, run, shell } = context;
  if (role === 'steps') return () => serveSteps(context);
  if (role === 'return') return () => serveReturns(context);
  if (typeof role === 'number' && !isSpoutKind(run.program.component(role).kind))
    return () => serveSteps(context, role);
  const readsTopics = role === 'leader' || role === 'roots' || role === 'calls';
  if (
    readsTopics &&
    !(await persist(context, () => hasCheckedIn(run.connection, job.submission, shell.context.taskid)))
  )
    await new Topics(context).check();
  if (role === 'leader') return () => void new Leader(context).serve();
  if (role !== 'services') return () => new RootSpout(context, role).serve();
  const locations = job.topology.locations.map((location) => ({
    ...location,
    module: new Map(Object.entries(job.modules)).get(location.name),
  }));
  const services = await loadServices(locations, '.');
  if (job.isOrdered) return () => serveRelayedCalls(context, services);
  return () => new ServicesBolt(context, services).serve();
}

async function halt(context: TaskContext, error: unknown): Promise<undefined> {
  const halted = {
    message: `On a worker: ${messageOf(error)}`,
    ...(error instanceof RunError || error instanceof InputError ? sourceLine(error) : { line: 1 }),
    cause: error instanceof InputError ? ('input' as const) : undefined,
  };
  await persist(context, () => writeState(context.run.connection, { halt: halted }, true));
  return undefined;
}

void serveTask();
