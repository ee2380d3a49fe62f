import { InputFeed } from '../io/input/feed.js';
import type { RecordBatch, RecordSource } from '../io/input/source.js';
import { withCommas } from '../model/limits.js';
import type { Arrival } from '../semantics/arrivals.js';
import type { Program } from '../semantics/program.js';
import { Wakeup } from '../system/wakeup.js';
import { Incomplete, MAX_RECORDS } from './limits.js';

/** The whole input of a search, which is read once and used twice. */
export class Records {
  private constructor(private readonly bySource: readonly (readonly [RecordSource, RecordBatch[]])[]) {}

  static async read(sources: readonly RecordSource[]): Promise<Records> {
    let count = 0;
    const readAll = async (source: RecordSource): Promise<[RecordSource, RecordBatch[]]> => {
      const batches: RecordBatch[] = [];
      for (let batch = await source.batches.next(); !batch.done; batch = await source.batches.next()) {
        if ((count += batch.value.records.length) > MAX_RECORDS)
          throw new Incomplete(
            `The input has more than ${withCommas(MAX_RECORDS)} records. Verify with a few.`,
          );
        batches.push(batch.value);
      }
      return [source, batches];
    };
    return new Records(await Promise.all(sources.map(readAll)));
  }

  /** By the index of the INPUTspout. Throws an `InputError` for a bad record that would stop a run. */
  async arrivals(program: Program): Promise<Map<number, Arrival[]>> {
    const wakeup = new Wakeup();
    const feed = new InputFeed(program, this.sources(), wakeup.ring);
    while (!feed.judgeAll()) await wakeup.sleep(Infinity);
    const byTrigger = new Map(feed.channels.map(({ trigger }) => [trigger.index, [] as Arrival[]]));
    for (const channel of feed.channels)
      for (let arrival; (arrival = channel.take());) byTrigger.get(channel.trigger.index)?.push(arrival);
    return byTrigger;
  }

  /** For a run that is to read the same again. */
  sources(): RecordSource[] {
    return this.bySource.map(([source, all]) => {
      const { trigger, partition, key, name, files } = source;
      const batches = all.values();
      return {
        trigger,
        partition,
        key,
        name,
        files,
        size: 0,
        bytesRead: 0,
        batches: { next: () => Promise.resolve(batches.next()) },
        notify: (message) => source.notify(message),
        close: () => undefined,
      };
    });
  }
}
