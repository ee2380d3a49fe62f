import type { FileSource } from '../../io/input/file-source.js';
import type { StoredLines } from '../../io/output/output-files.js';
import { fingerprintOf, programToUpgrade } from '../../io/storage/fingerprint.js';
import type { ResumedSource } from '../../io/storage/input/resumed-source.js';
import { UsageError, type InputError } from '../../model/errors.js';
import type { Written } from '../../model/program-text.js';
import type { Program } from '../../semantics/program.js';
import type { Delivery } from '../../semantics/stepper.js';
import { tickersOf } from '../../semantics/ticks.js';
import { FORMAT_VERSION } from '../../store/durable/formats.js';
import { withoutPassword, type RunAddress } from '../../store/postgres/address.js';
import { Connection } from '../../store/postgres/connection.js';
import { databaseTime, lock, tasksCheckedIn } from '../../store/postgres/coordination.js';
import { dropCheckpoint, linesAfter } from '../../store/postgres/database.js';
import {
  ensureSchema,
  hasSchema,
  heldInOlderFormat,
  migrate,
  readText,
  writeProgram,
} from '../../store/postgres/schema.js';
import { hasStopped, readState, writeState, type State } from '../../store/postgres/state.js';
import type { Line } from '../../store/store.js';
import { NimbusError, type Nimbus } from '../../storm/nimbus.js';
import { Wakeup } from '../../system/wakeup.js';
import { SharedRun } from '../shared-run.js';
import {
  deploy,
  findDeployment,
  nameTaken,
  requireSlots,
  startupTrouble,
  type Deployment,
} from './deployment.js';
import { hasFinishedProvisionally, unreadInput } from './earlier-run.js';
import { Feeder } from './feeder.js';
import { patiently } from './patience.js';

export interface Submission {
  readonly program: Program;
  readonly written: Written;
  readonly sources: readonly FileSource[];
  /** That of the program. */
  readonly folder: string;
  readonly settings: ReadonlyMap<string, string>;
  readonly address: RunAddress;
  readonly nimbus: Nimbus;
  readonly delivery: Delivery;
  readonly workers: number;
  readonly parallelism: number;
  readonly isChained: boolean;
  readonly append: boolean;
  readonly detach: boolean;
}

/** How following a run ended. Only `detached` and `interrupted` are meant to leave the topology. */
export type Ending =
  | { readonly kind: 'stopped' | 'detached' | 'interrupted' | 'withdrawn' }
  | { readonly kind: 'refused'; readonly error: InputError };

const POLL_MS = 30;
const NIMBUS_POLL_MS = 1000;
/** The client is no task, but its transactions need a number too. */
const CLIENT_TASK = 0;

/** Submits a run or attaches to it, feeds it and follows its output. It holds nothing that the store does not. */
export class Client {
  private readonly wakeup = new Wakeup();
  private isInterrupted = false;
  readonly feeder: Feeder;
  /** Why the topology is still there, although it should have been removed. */
  removalFailure: NimbusError | undefined;

  private constructor(
    private readonly submission: Submission,
    readonly run: SharedRun,
    /** As it was found. */
    readonly state: State,
    private deployment: Deployment | undefined,
    private readonly launchSeconds: number,
    sources: readonly ResumedSource[],
  ) {
    this.feeder = new Feeder(run, sources, state, this.wakeup);
  }

  /** Makes every check that needs no topology. A refusal leaves cluster and database as they were. */
  static async connect(submission: Submission): Promise<Client> {
    const { program, nimbus, address, delivery, written } = submission;
    const ordering = program.orderingTrigger;
    if (ordering)
      throw new UsageError(
        `The trigger on line ${ordering.span.line} has 'by', 'per' or 'after', which a cluster cannot run. Use 'klaim run', with --db for a run that survives a crash.`,
      );
    tickersOf(program);
    const connection = new Connection(address, 'shared');
    const state = (await hasSchema(connection)) ? await readState(connection) : {};
    const { description: name } = connection;
    if (state.fingerprint) {
      const stored = { name, fingerprint: state.fingerprint, text: await readText(connection, state) };
      programToUpgrade(stored, program, { ...written, fingerprint: fingerprintOf(program, delivery) }, false);
    }
    const sources = await unreadInput(submission, state, name);
    const hasFinished = await hasFinishedProvisionally(connection, state);

    const isOver = hasFinished || state.isFinished || state.error !== undefined;
    const deployment = isOver ? undefined : await findDeployment(nimbus, address.name);
    if (deployment && (state.runId === undefined || deployment.runId !== state.runId))
      throw nameTaken(nimbus, address.name);
    // Tasks that Storm is restarting hold no lock.
    if (deployment && state.format !== FORMAT_VERSION) throw heldInOlderFormat(connection);
    if (!deployment && !isOver) await requireSlots(nimbus, submission.workers);
    const launchSeconds = isOver ? 0 : await nimbus.launchSeconds();
    await ensureSchema(connection);
    await migrate(connection, { text: written.text, outputs: program.outputs }, program.names);
    if (hasFinished) await writeState(connection, { isFinished: true });
    const run = await SharedRun.join(connection, program, delivery, CLIENT_TASK);
    return new Client(submission, run, await readState(connection), deployment, launchSeconds, sources);
  }

  get isOver(): boolean {
    return this.state.isFinished === true || this.state.error !== undefined;
  }

  get isAttaching(): boolean {
    return this.deployment !== undefined && !this.state.halt;
  }

  /** Undefined for a new run. */
  get storedLines(): StoredLines | undefined {
    const { connection } = this.run;
    const after = (count: number): Promise<Line[]> => patiently(() => linesAfter(connection, count));
    return this.state.fingerprint && { name: connection.description, linesAfter: after };
  }

  interrupt(): void {
    this.isInterrupted = true;
    this.wakeup.ring();
  }

  /** Shows the lines after the first `shown`. `print` may hold it back, and resolves to whether it has written them. */
  async follow(
    shown: number,
    print: (lines: Line[], before: number) => Promise<boolean>,
    onStarted: () => void,
  ): Promise<Ending> {
    if (!this.isOver) {
      if (!this.isAttaching) await this.submit();
      if (!(await this.awaitTasks())) return { kind: 'withdrawn' };
      onStarted();
    }
    const { connection } = this.run;
    for (let [count, nextLook] = [shown, 0]; !this.isInterrupted;) {
      const state = await patiently(() => readState(connection));
      // The run's lock goes with a lost connection, and the lines may have been taken back since.
      if (state.runId !== this.state.runId)
        throw new UsageError(`Another command has taken over the run in ${connection.description}.`);
      const refusal = this.feeder.refusal;
      if (refusal && (await this.feeder.hasDrained())) await this.remove();
      else if (hasStopped(state) && this.deployment) await this.remove();

      const lines =
        this.submission.detach && this.deployment ? [] : await patiently(() => linesAfter(connection, count));
      const areShown = await print(lines, count);
      if (lines.length > 0) {
        count += lines.length;
        if (areShown) await patiently(() => writeState(connection, { linesShown: count }));
      } else if (!this.deployment) {
        return refusal && !hasStopped(state) ? { kind: 'refused', error: refusal } : { kind: 'stopped' };
      }
      if (!this.deployment) continue;
      const isFed = state.isSealed || state.phase === 'end' || this.feeder.input.sources.length === 0;
      if (this.submission.detach && isFed) return { kind: 'detached' };

      const hasFed = await this.feeder.feed(state, !this.submission.detach);
      if (performance.now() > nextLook) nextLook = await this.requireTopology();
      if (!hasFed && lines.length === 0) await this.wakeup.sleep(POLL_MS);
    }
    return { kind: 'interrupted' };
  }

  private async submit(): Promise<void> {
    const { program, nimbus, address, delivery, folder, workers, parallelism, isChained, settings } =
      this.submission;
    const { connection } = this.run;
    if (this.deployment) {
      await this.remove();
      await findDeployment(nimbus, address.name);
    }
    const now = await databaseTime(connection);
    await writeState(connection, {
      halt: undefined,
      settings: [...settings],
      epoch: now - (this.state.time ?? 0),
    });
    await this.run.transact(async ({ effects, newState }) => {
      await lock(connection, 'phases');
      const { fingerprint, checkpoint } = await readState(connection);
      await writeProgram(connection, { text: this.submission.written.text, outputs: program.outputs });
      if (checkpoint) await dropCheckpoint(connection);
      if (fingerprint) return;
      const main = program.mainProcess();
      if (main) effects.continueInRoot('main', main);
      Object.assign(newState, { fingerprint: fingerprintOf(program, delivery), phase: 'main' });
    });
    const job = {
      topology: program.topology,
      address: { ...address, url: withoutPassword(address.url) },
      runId: this.state.runId as string,
    };
    this.deployment = await deploy(
      nimbus,
      { ...job, delivery, nimbus: nimbus.address, isChained, parallelism },
      folder,
      workers,
    );
  }

  /** Until every task has checked in, Storm could be restarting one for ever. So the topology is not left alone before. */
  private async awaitTasks(): Promise<boolean> {
    const { nimbus, address } = this.submission;
    const { connection } = this.run;
    const { launchSeconds } = this;
    const { submission, tasks } = this.deployment as Deployment;
    try {
      for (
        const deadline = performance.now() + 1000 * launchSeconds;
        ;
        await this.wakeup.sleep(4 * POLL_MS)
      ) {
        const count = await patiently(() => tasksCheckedIn(connection, submission));
        if (count >= tasks || hasStopped(await patiently(() => readState(connection)))) return true;
        if (this.isInterrupted) break;
        // Workers go on starting while Nimbus restarts, or another takes the lead.
        const topology = await nimbus.topology(address.name).catch(unlessUnreachable);
        const trouble = topology && startupTrouble(topology.errors);
        if (trouble) throw new UsageError(trouble);
        if (performance.now() > deadline)
          throw new UsageError(
            `Only ${count} of ${tasks} tasks have started in the ${launchSeconds} s that the cluster allows. The workers' logs may say why.`,
          );
      }
    } catch (error) {
      await this.remove();
      throw error;
    }
    await this.remove();
    return false;
  }

  /** Returns when to look again. Workers go on without Nimbus, so its silence is no reason to stop. */
  private async requireTopology(): Promise<number> {
    const { nimbus, address } = this.submission;
    const isGone = await nimbus.topology(address.name).then((topology) => !topology, unlessUnreachable);
    if (isGone && !hasStopped(await patiently(() => readState(this.run.connection)))) {
      throw new UsageError(
        `The topology ${address.name} has been removed. The same command resumes the run.`,
      );
    }
    return performance.now() + NIMBUS_POLL_MS;
  }

  /** Also waits for the last transaction, so that what is read afterwards is final. */
  private async remove(): Promise<void> {
    const { connection } = this.run;
    this.deployment = undefined;
    await this.submission.nimbus.kill(this.submission.address.name).catch((error: unknown) => {
      if (!(error instanceof NimbusError)) throw error;
      this.removalFailure = error;
    });
    await patiently(() => lock(connection, 'gate'));
  }
}

function unlessUnreachable(error: unknown): false {
  if (error instanceof NimbusError && error.kind === 'unreachable') return false;
  throw error;
}
