import { onceEach } from '../../io/input/source.js';
import type { StoredLines } from '../../io/output/output-files.js';
import { fingerprintOf } from '../../io/storage/fingerprint.js';
import { UsageError } from '../../model/errors.js';
import { tickersOf } from '../../semantics/ticks.js';
import { withoutPassword } from '../../store/postgres/address.js';
import { unbundle } from '../../store/postgres/bundles.js';
import { Connection } from '../../store/postgres/connection.js';
import { databaseTime, lock, tasksCheckedIn } from '../../store/postgres/coordination.js';
import { linesAfter } from '../../store/postgres/database.js';
import { writeProgram } from '../../store/postgres/schema.js';
import { hasStopped, readState, writeState, type State } from '../../store/postgres/state.js';
import type { Line } from '../../store/store.js';
import { NimbusError } from '../../storm/nimbus.js';
import { Feeder } from '../feeder.js';
import { toBacklog, toRoots } from '../outlets.js';
import { patiently } from '../patience.js';
import { SharedRun } from '../shared-run.js';
import { deploy, lastingTrouble, startupTrouble, type Deployment } from './deployment.js';
import { admit, type Admitted } from './earlier-run.js';
import type { Submission } from './submission.js';

/** How following a run ended. Only `detached` and `interrupted` are meant to leave the topology. */
export type Ending = 'stopped' | 'detached' | 'interrupted' | 'withdrawn';

const POLL_MS = 30;
const NIMBUS_POLL_MS = 1000;
/** The client is no task, but its transactions need a number too. */
const CLIENT_TASK = 0;

/** Submits a run or attaches to it, feeds it and follows its output. It holds nothing that the store does not. */
export class Client {
  private isInterrupted = false;
  private deployment: Deployment | undefined;
  /** What kept the tasks waiting when it last looked. */
  private trouble: string | undefined;
  private readonly tellOnce: (message: string) => void;
  /** As it was found. */
  readonly state: State;
  readonly feeder: Feeder;
  /** Why the topology is still there, although it should have been removed. */
  removalFailure: NimbusError | undefined;

  private constructor(
    private readonly submission: Submission,
    readonly run: SharedRun,
    private readonly admitted: Admitted,
  ) {
    const { connection, program } = run;
    ({ state: this.state, deployment: this.deployment } = admitted);
    const outlet = program.orderingTrigger
      ? toBacklog(connection)
      : toRoots(connection, this.deployment?.isChained ?? submission.isChained);
    this.tellOnce = onceEach(submission.onNotice);
    this.feeder = new Feeder('files', run, admitted.files, this.state, outlet);
  }

  /** Makes every check that needs no topology. A refusal leaves cluster and database as they were. */
  static async connect(submission: Submission): Promise<Client> {
    const { program, address, delivery } = submission;
    tickersOf(program);
    const connection = new Connection(address, 'shared');
    const admitted = await admit(submission, connection);
    return new Client(submission, await SharedRun.join(connection, program, delivery, CLIENT_TASK), admitted);
  }

  get isOver(): boolean {
    return this.state.isFinished === true || this.state.error !== undefined;
  }

  get isAttaching(): boolean {
    return this.admitted.deployment !== undefined;
  }

  /** Undefined for a new run. */
  get storedLines(): StoredLines | undefined {
    const { connection } = this.run;
    const after = (count: number): Promise<Line[]> => patiently(() => linesAfter(connection, count));
    return this.state.fingerprint && { name: connection.description, linesAfter: after };
  }

  interrupt(): void {
    this.isInterrupted = true;
    this.feeder.wakeup.ring();
  }

  /** Shows the lines after the first `shown`. `print` may hold it back, and resolves to whether it has written them. */
  async follow(
    shown: number,
    print: (lines: Line[], before: number) => Promise<boolean>,
    onStarted: () => void,
  ): Promise<Ending> {
    if (!this.isOver) {
      if (!this.isAttaching) await this.submit();
      if (!(await this.awaitTasks())) return 'withdrawn';
      onStarted();
    }
    const { connection } = this.run;
    for (let [count, nextLook] = [shown, 0]; !this.isInterrupted;) {
      const state = await patiently(() => readState(connection));
      // The run's lock goes with a lost connection, and the lines may have been taken back since.
      if (state.runId !== this.state.runId)
        throw new UsageError(`Another command has taken over the run in ${connection.description}.`);
      if (hasStopped(state) && this.deployment) await this.remove();
      if (!this.isOver) this.passOn(state);

      const lines =
        this.submission.detach && this.deployment ? [] : await patiently(() => linesAfter(connection, count));
      const areShown = await print(lines, count);
      if (lines.length > 0) {
        count += lines.length;
        if (areShown) await patiently(() => writeState(connection, { linesShown: count }));
      } else if (!this.deployment) {
        return 'stopped';
      }
      if (!this.deployment) continue;
      // A bad record is worth staying for, since the run is about to stop there.
      const isFed = this.feeder.isDone && Object.values(state.ends ?? {}).every((end) => end === true);
      if (this.submission.detach && isFed) return 'detached';

      const hasFed = await this.feeder.feed(state, !this.submission.detach);
      if (performance.now() > nextLook) nextLook = await this.requireTopology();
      if (!hasFed && lines.length === 0) await this.feeder.wakeup.sleep(POLL_MS);
    }
    return 'interrupted';
  }

  private passOn({ trouble, notice }: State): void {
    const { onNotice } = this.submission;
    if (trouble !== this.trouble)
      onNotice(trouble ? `${trouble} The topology keeps trying.` : 'The topology is reading again.');
    if (notice) this.tellOnce(notice);
    this.trouble = trouble;
  }

  private async submit(): Promise<void> {
    const { program, nimbus, address, delivery, folder, workers, parallelism, isChained, settings } =
      this.submission;
    const { connection } = this.run;
    if (!isChained) await unbundle(connection);
    const now = await databaseTime(connection);
    await writeState(connection, {
      ...{ halt: undefined, ends: {}, trouble: undefined, notice: undefined },
      settings: [...settings],
      epoch: now - (this.state.time ?? 0),
    });
    await this.run.transact(async ({ effects, newState }) => {
      await lock(connection, 'phases');
      const { fingerprint } = await readState(connection);
      await writeProgram(connection, { text: this.submission.written.text, outputs: program.outputs });
      if (fingerprint) return;
      const main = program.mainProcess();
      if (main) effects.continueInRoot('main', main);
      Object.assign(newState, { fingerprint: fingerprintOf(program, delivery), phase: 'main' });
    });
    const job = {
      topology: program.topology,
      address: { ...address, url: withoutPassword(address.url) },
      runId: this.state.runId as string,
      isOrdered: program.orderingTrigger !== undefined,
      topics: this.admitted.topics,
      fed: this.admitted.files.map(({ trigger, size }) => ({ trigger, isLive: size === undefined })),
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
    const { launchSeconds } = this.admitted;
    const { submission, tasks } = this.deployment as Deployment;
    try {
      for (
        const deadline = performance.now() + 1000 * launchSeconds;
        ;
        await this.feeder.wakeup.sleep(2 * POLL_MS)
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
    const topology = await nimbus.topology(address.name).catch(unlessUnreachable);
    const report = topology && lastingTrouble(topology.errors);
    if (report) this.tellOnce(report);
    if (topology === undefined && !hasStopped(await patiently(() => readState(this.run.connection)))) {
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
