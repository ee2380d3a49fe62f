import { Run } from '../../embedded/run.js';
import type { RecordSource } from '../../io/input/source.js';
import { OutputFiles } from '../../io/output/output-files.js';
import type { ServiceFunctions } from '../../io/services/modules.js';
import { BackloggedSource } from '../../io/storage/input/backlog.js';
import { lastLinesOf, type StoredSource } from '../../io/storage/input/resume.js';
import type { ResumedSource } from '../../io/storage/input/resumed-source.js';
import { shapeCatalogue } from '../../io/storage/shapes.js';
import { InputError } from '../../model/errors.js';
import { sourceLine } from '../../model/protocol.js';
import type { Outcome } from '../../semantics/outcome.js';
import { RunError } from '../../semantics/run-error.js';
import { ProcessEncoder } from '../../store/codec/processes.js';
import { DurableStore } from '../../store/durable/durable-store.js';
import { backlogAfter } from '../../store/postgres/backlog.js';
import { Connection } from '../../store/postgres/connection.js';
import { leadPostgres } from '../../store/postgres/database.js';
import { dropReplies } from '../../store/postgres/replies.js';
import { hasStopped, readState, type State } from '../../store/postgres/state.js';
import type { RunRow } from '../../store/rows.js';
import { hasGrown } from '../feeder.js';
import { Emitter } from './emitter.js';
import { leaveIfDropped, removeTopology } from './leaving.js';
import { relayingServices } from './relayed-calls.js';
import { reportTrouble, type TaskContext } from './task-context.js';
import { Topics } from './topics.js';

const WATCH_MS = 500;

/**
 * The spout of an ordered run. Its triggers ask for one order of events, so it takes all steps itself, with the
 * embedded engine, and commits them as `klaim run --db` does. After any trouble it starts again from the last commit.
 */
export class Leader {
  private readonly services: ServiceFunctions;
  private readonly topics: Topics;

  constructor(private readonly context: TaskContext) {
    this.services = relayingServices(context, new Emitter(context.shell));
    this.topics = new Topics(context);
  }

  async serve(): Promise<never> {
    const { context } = this;
    for (;;) {
      const connection = new Connection(context.job.address, 'leader');
      try {
        if (this.isOver(await readState(connection)))
          await connection.close().then(() => removeTopology(context.job));
        else await this.lead(connection);
      } catch (error) {
        await connection.close();
        await leaveIfDropped(context, error);
        await reportTrouble(context.shell, error);
      }
    }
  }

  private isOver(state: State): boolean {
    return hasStopped(state) || state.runId !== this.context.job.runId;
  }

  private async lead(connection: Connection): Promise<void> {
    const { job, run: shared } = this.context;
    const { program } = shared;
    await dropReplies(connection);
    const database = await leadPostgres(connection, shapeCatalogue(program));
    const { fingerprint } = database.run as RunRow;
    const store = await DurableStore.load(database, { naming: program.names, fingerprint });
    // The positions in files are the client's to write, until it has come to their end.
    const earlier = { ...(store.earlier as RunRow), cursors: {} };
    const sources: StoredSource[] = this.topics.sourcesFrom(earlier.topics);
    const input = [...sources, ...this.fileSources(earlier, sources)].sort((a, b) => a.trigger - b.trigger);
    const storage = { store, sources, input, files: new OutputFiles(program, []), earlier };
    const options = { delivery: job.delivery, shortTurnsFor: 0, serviceTasks: job.parallelism };
    const run = new Run(program, { services: this.services, sources: input, storage }, options);

    // An idle run would notice neither another task's halt nor a lost connection.
    const watch = setInterval(() => {
      const interrupt = (): void => run.stop({ status: 'interrupted' });
      readState(connection).then((state) => this.isOver(state) && interrupt(), interrupt);
    }, WATCH_MS);
    try {
      const outcome = await run.complete(() => undefined);
      const ending = endingOf(run, outcome);
      await run.close();
      if (ending) await shared.transact(({ newState }) => Object.assign(newState, ending));
      else if ('error' in outcome && hasGrown(outcome.error)) await this.topics.planAnew();
    } finally {
      clearInterval(watch);
      run.input.close();
    }
  }

  /** For the triggers that a client feeds. Each adds itself to `owned` once that is done. */
  private fileSources({ streams }: RunRow, owned: StoredSource[]): RecordSource[] {
    const { job, run } = this.context;
    const { program, connection } = run;
    const backlog = {
      after: (key: string, taken: number) => run.exclusively(() => backlogAfter(connection, key, taken)),
    };
    return job.fed.map(({ trigger, isLive }) => {
      const key = program.names.statementName(trigger);
      const findRest = async (): Promise<ResumedSource | InputError | undefined> => {
        const state = await run.exclusively(() => readState(connection));
        const end = state.ends?.[key];
        if (end !== true) return end && new InputError(end.message, end.line);
        const rest = lastLinesOf(program, state).find((source) => source.key === key) as ResumedSource;
        owned.push(rest);
        return rest;
      };
      const size = isLive ? undefined : 0;
      const outline = { trigger, key, name: key, files: [], size, notify: () => undefined };
      return new BackloggedSource(program, outline, backlog, streams?.inputs[key]?.taken ?? 0, findRest);
    });
  }
}

/** What tells the client how the run has stopped. A final error is stored already, and an invariant is checked again there. */
function endingOf(run: Run, outcome: Outcome): State | undefined {
  if (outcome.status === 'interrupted' || run.store.progress.error) return undefined;
  if ('reason' in outcome) return { halt: { message: outcome.reason, line: 1, cause: 'memory' } };
  const error = 'error' in outcome ? outcome.error : undefined;
  if (hasGrown(error)) return undefined;
  if (error instanceof InputError)
    return { halt: { message: error.message, line: error.line, cause: 'input' } };
  if (!(error instanceof RunError) || run.triggers.phases.isFinished) return { isFinished: true };
  const process = error.process && new ProcessEncoder(run.program.names).process(error.process);
  return { halt: { message: error.message, ...sourceLine(error), process } };
}
