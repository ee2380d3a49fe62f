import { randomUUID } from 'node:crypto';
import { InputFeed } from '../io/input/feed.js';
import { TopicError } from '../io/kafka/errors.js';
import { positionsOf, type StoredSource } from '../io/storage/input/resume.js';
import { UsageError } from '../model/errors.js';
import type { LineMessage } from '../model/protocol.js';
import { refusalOf, type Arrival } from '../semantics/arrivals.js';
import { lock } from '../store/postgres/coordination.js';
import { mergedPositions, readState, type State } from '../store/postgres/state.js';
import { Wakeup } from '../system/wakeup.js';
import type { Outlet, Share } from './outlets.js';
import { patiently } from './patience.js';
import type { SharedRun } from './shared-run.js';

const RECORDS_TO_A_BATCH = 5000;
const CHARACTERS_TO_A_BATCH = 1 << 22;

type Channel = InputFeed['channels'][number];

/** A client feeds files and a spout topics. Both stop short of the last lines, which come after the checkpoint. */
export type FeederKind = 'files' | 'topics' | 'last lines';

/** Judges records and hands them to a run on a cluster, together with the positions that say how far it has read. */
export class Feeder {
  readonly input: InputFeed;
  readonly wakeup = new Wakeup();
  /** Those that it has not yet come to the end of. */
  private channels: readonly Channel[];
  private mark: string | undefined;

  constructor(
    private readonly kind: FeederKind,
    private readonly run: SharedRun,
    private readonly sources: readonly StoredSource[],
    { streams, handovers }: State,
    private readonly outlet: Outlet,
  ) {
    this.input = new InputFeed(run.program, sources, this.wakeup.ring, streams);
    // Of two triggers that find the same record bad, one without `by` is the first to say so.
    this.channels = [...this.input.channels].sort(
      (a, b) => Number(!!a.trigger.operation.by) - Number(!!b.trigger.operation.by),
    );
    for (const channel of this.channels) channel.holdsEnd = kind !== 'last lines';
    this.mark = handovers?.[kind];
  }

  get isDone(): boolean {
    return this.channels.length === 0;
  }

  /** Returns whether it handed anything over. Throws if a topic has to be planned anew. */
  async feed({ phase, ends: known = {} }: State, waitsForRoom = true): Promise<boolean> {
    const { run, outlet } = this;
    // An ordered run takes its backlog when the time has come, and may need other inputs to come to a bad record.
    const isHeldUp = phase === 'main' || Object.values(known).some((end) => end !== true);
    if (this.isDone || (isHeldUp && !outlet.isOrdered)) return false;
    const triggers = this.channels.map(this.triggerOf);
    const open = waitsForRoom
      ? await patiently(() => run.exclusively(() => outlet.withRoom(triggers)))
      : triggers;
    const shares = await this.take(this.channels.filter((channel) => open.includes(this.triggerOf(channel))));
    const ends = this.ends();
    const hasNews = shares.some(({ before, state }) => state.taken > before) || Object.keys(ends).length > 0;
    if (hasNews) await this.store(shares, ends);
    const refusal = refusalOf(this.channels);
    if (refusal && hasGrown(refusal)) throw refusal;
    this.channels = this.channels.filter((channel) => !(this.triggerOf(channel) in ends));
    return hasNews;
  }

  private readonly triggerOf = ({ trigger }: { trigger: { index: number } }): string =>
    this.run.program.names.statementName(trigger.index);

  /** The channels take turns, record by record. */
  private async take(channels: readonly Channel[]): Promise<Share[]> {
    const { input } = this;
    const taken = channels.map((channel) => ({ channel, before: channel.taken, arrivals: [] as Arrival[] }));
    for (
      let count = 0, size = 0, isRefused = false;
      count < RECORDS_TO_A_BATCH && size < CHARACTERS_TO_A_BATCH && !isRefused;
    ) {
      const earlier = count;
      for (const { channel, arrivals } of taken) {
        const { current, position } = channel.batches;
        const arrival = channel.take();
        if ((isRefused = channel.refusal !== undefined)) break;
        if (!arrival) continue;
        arrivals.push(arrival);
        count++;
        size += current?.textOf(position).length ?? 0;
      }
      if (count > earlier || isRefused) continue;
      if (input.canRefill) input.refill();
      else if (input.isStalled) await this.wakeup.sleep(Infinity);
      else break;
    }
    return taken.map(({ channel, ...share }) => ({
      ...share,
      trigger: this.triggerOf(channel),
      state: channel.state,
    }));
  }

  /** Those that it has just come to. A topic has a channel for each partition. */
  private ends(): NonNullable<State['ends']> {
    const ends: Record<string, true | LineMessage> = {};
    for (const trigger of new Set(this.channels.map(this.triggerOf))) {
      const own = this.channels.filter((channel) => this.triggerOf(channel) === trigger);
      const refusal = refusalOf(own);
      if (hasGrown(refusal)) continue;
      if (refusal) ends[trigger] = { message: refusal.message, line: refusal.line };
      else if (own.every(({ isPaused, hasEnded }) => isPaused || hasEnded)) ends[trigger] = true;
    }
    return ends;
  }

  private async store(shares: readonly Share[], ends: NonNullable<State['ends']>): Promise<void> {
    const { run, kind, outlet } = this;
    const { connection, program } = run;
    // From its end on, a trigger's position is the topology's to write.
    const sources = this.sources.filter(({ trigger }) =>
      this.channels.some((own) => own.trigger.index === trigger),
    );
    for (const { trigger, cursor } of sources)
      if (ends[program.names.statementName(trigger)] === true && 'keepLastLine' in cursor)
        cursor.keepLastLine();
    const inputs = Object.fromEntries(this.channels.map(({ source, state }) => [source.key, state]));
    const mark = randomUUID();
    await patiently(() =>
      run.transact(async (transaction) => {
        await lock(connection, 'input');
        const stored = await readState(connection);
        // The last try can have committed without our hearing of it.
        if (stored.handovers?.[kind] === mark) return;
        if (stored.handovers?.[kind] !== this.mark)
          throw new UsageError(`Another client is feeding the run in ${connection.description}.`);
        await outlet.put(transaction, shares);
        Object.assign(transaction.newState, {
          ...mergedPositions(stored, positionsOf(program, sources, { topics: stored.topics })),
          ...(!outlet.isOrdered && {
            streams: { ticks: {}, inputs: { ...stored.streams?.inputs, ...inputs } },
          }),
          ends: { ...stored.ends, ...ends },
          handovers: { ...stored.handovers, [kind]: mark },
        });
      }),
    );
    this.mark = mark;
  }
}

export function hasGrown(error: unknown): boolean {
  return error instanceof TopicError && error.kind === 'grown';
}
