import type { InputChannel } from '../../semantics/arrivals.js';
import { slowestOf } from '../../semantics/event-time.js';
import type { ReadAhead } from './read-ahead.js';
import type { RecordSource } from './source.js';

const LOOK_MS = 5_000;

interface Watched extends InputChannel {
  readonly source: RecordSource;
  readonly batches: ReadAhead;
}

/** A followed partition that gets no message stops the data's clock, which would look like a hang. So it is named. */
export function watchIdlePartitions(channels: readonly Watched[]): NodeJS.Timeout | undefined {
  const timed = channels.filter(({ trigger }) => trigger.operation.by);
  if (!timed.some(({ partition, isLive }) => partition !== undefined && isLive)) return undefined;
  let last: { readonly channel: Watched | undefined; readonly taken: number | undefined } | undefined;
  return setInterval(() => {
    const slowest = slowestOf(timed);
    const holdsBack = slowest?.batches.isReading && timed.some(({ batches }) => batches.current);
    const channel = holdsBack && slowest.partition !== undefined ? slowest : undefined;
    if (channel && channel === last?.channel && channel.taken === last.taken)
      channel.source.notify(
        `${channel.source.name} has no new message, and holds the clock back. The other records wait until it gets one.`,
      );
    last = { channel, taken: channel?.taken };
  }, LOOK_MS).unref();
}
