import { topicSources, type PartitionSource } from '../../io/kafka/partition-source.js';
import { planTopic, type TopicPlan } from '../../io/kafka/plan.js';
import type { Bookmark } from '../../store/rows.js';
import { hasStopped, readState, writeState, type State } from '../../store/postgres/state.js';
import { Feeder, hasGrown } from '../feeder.js';
import { toRoots } from '../outlets.js';
import { patiently } from '../patience.js';
import { reportTrouble, type TaskContext } from './task-context.js';

const POLL_MS = 40;

/** The topics of a run, as the one task that reads them sees them. It waits for a broker for as long as it takes. */
export class Topics {
  private plans: readonly TopicPlan[];

  constructor(private readonly context: TaskContext) {
    this.plans = context.job.topics;
  }

  /** For a topology's first start, where a broker that this machine cannot use is a mistake and no outage. */
  async check(): Promise<void> {
    for (const plan of this.plans)
      if (plan.brokers.length > 0) await planTopic(this.context.run.program, plan, undefined);
  }

  sourcesFrom(stored: Bookmark['topics']): PartitionSource[] {
    const onTrouble = (trouble: string | undefined): void => this.tell({ trouble });
    onTrouble(undefined);
    const options = { patienceMs: Infinity, onTrouble, onNotice: (notice: string) => this.tell({ notice }) };
    return this.plans.flatMap((plan) => topicSources(this.context.run.program, plan, stored, options));
  }

  /** Takes in the partitions that the followed ones have gained. Reading them finds out if anything is missing. */
  async planAnew(): Promise<void> {
    const grown = async (plan: TopicPlan): Promise<TopicPlan> => {
      const { partitions } = await planTopic(this.context.run.program, plan, undefined);
      return { ...plan, partitions: partitions.map((_, number) => plan.partitions[number] ?? { first: 0 }) };
    };
    this.plans = await Promise.all(this.plans.map(async (plan) => (plan.isFollowed ? grown(plan) : plan)));
  }

  /** Hands their messages to the `steps` tasks, until they end. */
  async feed(): Promise<void> {
    while (this.plans.length > 0) {
      try {
        return await this.feedFromStored();
      } catch (error) {
        const failure = hasGrown(error) ? await this.planAnew().catch((cause: unknown) => cause) : error;
        if (failure) await reportTrouble(this.context.shell, failure);
      }
    }
  }

  private async feedFromStored(): Promise<void> {
    const { run, job } = this.context;
    const read = (): Promise<State> => run.exclusively(() => readState(run.connection));
    let state = await read();
    const sources = this.sourcesFrom(state.topics).filter(
      ({ trigger }) => !state.ends?.[run.program.names.statementName(trigger)],
    );
    const feeder = new Feeder('topics', run, sources, state, toRoots(run.connection, job.isChained));
    try {
      while (!feeder.isDone && !hasStopped(state)) {
        if (!(await feeder.feed(state))) await feeder.wakeup.sleep(POLL_MS);
        state = await read();
      }
    } finally {
      feeder.input.close();
    }
  }

  private tell(fields: Pick<State, 'trouble' | 'notice'>): void {
    const { run, shell } = this.context;
    const text = fields.trouble ?? fields.notice;
    if (text) shell.log(text);
    patiently(() => run.exclusively(() => writeState(run.connection, fields))).catch((error: unknown) =>
      reportTrouble(shell, error),
    );
  }
}
