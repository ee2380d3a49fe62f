// With the files beside it, this is a bundle of its own, which only a command with a topic loads.
import { isIP } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Connection, loggers, type SASLOptions } from '@platformatic/kafka';
import {
  askLayout,
  askMessages,
  askOffsets,
  type Endpoint,
  type Fetched,
  type Layout,
  type Wish,
} from './requests.js';

export { failureOf } from './failure.js';

/** A connection that is silent for so long is given up. */
const SILENCE_MS = 8_000;

// With DEBUG=* it would show each request, and so a password.
(loggers.protocol as { enabled: boolean }).enabled = false;

export interface Security {
  readonly tls: { readonly ca: string | undefined } | undefined;
  readonly sasl: Pick<SASLOptions, 'mechanism' | 'username' | 'password'> | undefined;
}

interface Waiting extends Wish {
  readonly resolve: (fetched: Fetched) => void;
  readonly reject: (error: unknown) => void;
}

/** One broker, over one connection that is made whenever it is needed. It tries nothing twice. */
export class Broker {
  private connection: Connection | undefined;
  private connected: Promise<unknown> | undefined;
  private waiting: Waiting[] = [];
  private isFetching = false;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly security: Security,
  ) {}

  layout(topic: string): Promise<Layout> {
    return this.ask((connection) => askLayout(connection, topic));
  }

  offsets(
    topic: string,
    partitions: readonly number[],
    which: 'first' | 'end',
  ): Promise<Map<number, number>> {
    return this.ask((connection) => askOffsets(connection, topic, partitions, which));
  }

  /** The wishes that come together share a request. All are for one topic. */
  fetch(topicId: string, wish: Wish): Promise<Fetched> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ ...wish, resolve, reject });
      if (!this.isFetching) void this.fetchAll(topicId);
    });
  }

  close(): void {
    for (const { reject } of this.waiting.splice(0)) reject(new Error('closed'));
    this.drop(this.connection);
  }

  private async fetchAll(topicId: string): Promise<void> {
    this.isFetching = true;
    while ((await nextTurn(), this.waiting.length > 0)) {
      // A request can name a partition only once. The oldest wish comes first, where it gets a batch of any size.
      const asked = new Map<number, Waiting>();
      this.waiting = this.waiting.filter(
        (wish) => asked.has(wish.partition) || !asked.set(wish.partition, wish),
      );
      try {
        const answers = await this.ask((connection) => askMessages(connection, topicId, [...asked.values()]));
        for (const { partition, offset, resolve, reject } of asked.values()) {
          // A client that is over its quota gets none.
          const answer = answers.get(partition) ?? { batches: [], end: offset };
          if (answer instanceof Error) reject(answer);
          else resolve(answer);
        }
      } catch (error) {
        for (const { reject } of [...asked.values(), ...this.waiting.splice(0)]) reject(error);
      }
    }
    this.isFetching = false;
  }

  private async ask<Answer>(request: (connection: Connection) => Promise<Answer>): Promise<Answer> {
    const connection = (this.connection ??= this.open());
    try {
      await this.connected;
      return await request(connection);
    } catch (error) {
      // The client says only that the connection is closed, and the socket knows why.
      throw connection.socket.errored ?? error;
    }
  }

  private open(): Connection {
    const { host, port } = this.endpoint;
    const connection = new Connection('sklaim', { ...this.security, tlsServerName: isIP(host) === 0 });
    for (const event of ['error', 'close']) connection.on(event, () => this.drop(connection));
    this.connected = Promise.resolve(connection.connect(host, port));
    // The client itself would wait for ever on a broker that takes the connection and says nothing.
    const { socket } = connection;
    const giveUp = (): unknown => socket.destroy(new Error('timed out'));
    socket.once(this.security.tls ? 'secureConnect' : 'connect', () => socket.setTimeout(SILENCE_MS, giveUp));
    return connection;
  }

  private drop(connection: Connection | undefined): void {
    if (!connection || connection !== this.connection) return;
    this.connection = undefined;
    connection.close(() => undefined);
    connection.socket.destroy();
  }
}
