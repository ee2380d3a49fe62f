import { setTimeout as sleep } from 'node:timers/promises';
import { endpointText, type TopicAddress } from './address.js';
import { TopicError } from './errors.js';
import {
  failureMessage,
  gapMessage,
  grownMessage,
  isMissingTopic,
  partitionName,
  remadeMessage,
} from './explanations.js';
import { securityFrom } from './security.js';
import type { Failure } from './wire/failure.js';
import type { Broker, Security } from './wire/kafka-broker.js';
import type { Endpoint, Fetched, Layout } from './wire/requests.js';

const RETRY_MS = 500;
/** A change of leaders is over by then. Only longer trouble is told of. */
const SETTLING_MS = 3_000;
/** A broker that is coming back may not know the topic at first. */
const MISSING_MS = 8_000;
/** How often the partitions that have nothing new ask again, all in one request. */
const POLL_MS = 100;
const LAYOUT_LASTS_MS = 5_000;
/** What the partitions fetch at once, together. */
const BYTES_AHEAD = 8 << 20;
const [LEAST_BYTES, MOST_BYTES] = [64 << 10, 1 << 20];
const NO_LEADER: Failure = {
  kind: 'answer',
  code: 'LEADER_NOT_AVAILABLE',
  detail: 'A partition has no leader',
  mayPass: true,
};

export interface Patience {
  /** How long to try a broker that is out of reach. */
  readonly patienceMs: number;
  /** Hears why it is being tried again, and `undefined` once that is over. */
  readonly onTrouble?: (message: string | undefined) => void;
}

/** A topic, and what it has to remain while it is read. */
export interface Expected extends TopicAddress {
  /** Of a trigger that reads it. */
  readonly line: number;
  readonly id?: string;
  readonly hasLogin?: boolean;
  /** Present if it is followed, and so must not gain any. */
  readonly partitionCount?: number;
}

export interface Range {
  readonly first: number;
  /** Of the committed messages. */
  readonly end: number;
}

class Failed extends Error {
  constructor(
    readonly failure: Failure,
    readonly endpoint: Endpoint,
  ) {
    super(failure.detail);
  }
}

/** Finds the brokers of a topic's partitions, and rides out their trouble. It rejects only with a `TopicError`. */
export class TopicReader {
  private readonly brokers = new Map<string, Broker>();
  private security: Security | undefined;
  private layout: Promise<Layout> | undefined;
  private layoutAskedAt = 0;
  private leaders: readonly Endpoint[] = [];
  private nextPoll: Promise<unknown> | undefined;
  private troubled = 0;
  /** Once it is set, all partitions fail with it. */
  private failure: TopicError | undefined;

  constructor(
    private readonly expected: Expected,
    private readonly patience: Patience,
  ) {}

  /** The topic's id, and the offsets of each partition. */
  describe(): Promise<{ id: string; hasLogin: boolean; ranges: Range[] }> {
    return this.persist(async (layout) => ({
      id: layout.id,
      hasLogin: this.security?.sasl !== undefined,
      ranges: await this.rangesIn(layout),
    }));
  }

  /** At least one batch from `offset` on, or none after a short wait. */
  async fetch(partition: number, offset: number): Promise<Fetched['batches']> {
    const { batches, end } = await this.persist(async (layout) => {
      const { id, leaders } = layout;
      const bytes = Math.max(LEAST_BYTES, Math.min(MOST_BYTES, Math.floor(BYTES_AHEAD / leaders.length)));
      try {
        return await this.ask(leaders[partition], (broker) => broker.fetch(id, { partition, offset, bytes }));
      } catch (error) {
        if (!(error instanceof Failed) || error.failure.code !== 'OFFSET_OUT_OF_RANGE') throw error;
        const range = (await this.rangesIn(layout))[partition] as Range;
        const gap = gapMessage(partitionName(this.expected.url, partition), offset, range);
        if (gap) throw this.error('permanent', gap);
        throw new Failed({ ...error.failure, mayPass: true }, error.endpoint);
      }
    });
    if (batches.length === 0 && end <= offset)
      await (this.nextPoll ??= sleep(POLL_MS).then(() => (this.nextPoll = undefined)));
    return batches;
  }

  close(): void {
    this.failure ??= this.error('permanent', `${this.expected.url} has been closed.`);
    for (const broker of this.brokers.values()) broker.close();
  }

  private async persist<Result>(attempt: (layout: Layout) => Promise<Result>): Promise<Result> {
    const { patienceMs, onTrouble } = this.patience;
    const began = performance.now();
    let isTold = false;
    let missingSince: number | undefined;
    try {
      for (let isFirst = true; !this.failure; isFirst = false) {
        try {
          return await attempt(await this.layoutWithin(isFirst ? LAYOUT_LASTS_MS : RETRY_MS));
        } catch (error) {
          if (error instanceof TopicError) this.failure ??= error;
          if (this.failure) break;
          if (!(error instanceof Failed)) throw error;
          const { failure, endpoint } = error;
          const message = failureMessage(this.expected, failure, endpoint, this.leaders.length > 0);
          // In a run, a long step can make any one attempt run out of time.
          const lasted = isFirst && this.expected.id !== undefined ? 0 : performance.now() - began;
          missingSince = isMissingTopic(failure) ? (missingSince ?? lasted) : undefined;
          const isGone =
            missingSince !== undefined && (lasted > patienceMs || lasted - missingSince > MISSING_MS);
          if (!failure.mayPass || isGone) this.failure = this.error('permanent', message);
          else if (lasted > patienceMs) this.failure = this.error('unreachable', message);
          else if (lasted > SETTLING_MS && missingSince === undefined && !isTold) {
            isTold = true;
            if (this.troubled++ === 0) onTrouble?.(message);
          }
          if (!this.failure) await sleep(RETRY_MS);
        }
      }
      throw this.failure;
    } finally {
      if (isTold && --this.troubled === 0 && !this.failure) onTrouble?.(undefined);
    }
  }

  /** The partitions share it, also when they all try again. */
  private layoutWithin(age: number): Promise<Layout> {
    if (this.layout && performance.now() < this.layoutAskedAt + age) return this.layout;
    this.layoutAskedAt = performance.now();
    return (this.layout = this.askLayout());
  }

  private async askLayout(): Promise<Layout> {
    const { url, topic, brokers, id, partitionCount = Infinity } = this.expected;
    // The brokers that were given may be the ones that are down.
    const answers = [...brokers, ...this.leaders.slice(0, 2)].map((endpoint) =>
      this.ask(endpoint, (broker) => broker.layout(topic)),
    );
    const layout = await Promise.any(answers).catch(({ errors }: { errors: [Error, ...Error[]] }) => {
      const telling = errors.find((error) => !(error instanceof Failed) || error.failure.kind !== 'network');
      throw telling ?? errors[0];
    });
    if (id !== undefined && layout.id !== id) throw this.error('permanent', remadeMessage(url));
    if (layout.leaders.length > partitionCount)
      throw this.error('grown', grownMessage(url, partitionCount, layout.leaders.length));
    this.leaders = [...new Set(layout.leaders)].filter((leader) => leader !== undefined);
    return layout;
  }

  private async rangesIn({ leaders }: Layout): Promise<Range[]> {
    const ranges: Range[] = [];
    const askLeader = async (leader: Endpoint | undefined): Promise<void> => {
      const partitions = [...leaders.keys()].filter((partition) => leaders[partition] === leader);
      const offsets = (which: keyof Range): Promise<Map<number, number>> =>
        this.ask(leader, (broker) => broker.offsets(this.expected.topic, partitions, which));
      const [firsts, ends] = [await offsets('first'), await offsets('end')];
      for (const [partition, first] of firsts)
        ranges[partition] = { first, end: ends.get(partition) ?? first };
    };
    await Promise.all([...new Set(leaders)].map(askLeader));
    return ranges;
  }

  private async ask<Result>(
    endpoint: Endpoint | undefined,
    request: (broker: Broker) => Promise<Result>,
  ): Promise<Result> {
    if (!endpoint) throw new Failed(NO_LEADER, this.expected.brokers[0] as Endpoint);
    this.security ??= securityFrom(process.env, this.expected);
    const { Broker, failureOf } = await import('./wire/kafka-broker.js');
    if (this.failure) throw this.failure;
    const key = endpointText(endpoint);
    const broker = this.brokers.get(key) ?? new Broker(endpoint, this.security);
    this.brokers.set(key, broker);
    return request(broker).catch((error) => Promise.reject(new Failed(failureOf(error), endpoint)));
  }

  private error(kind: TopicError['kind'], message: string): TopicError {
    return new TopicError(kind, message, this.expected.line);
  }
}
