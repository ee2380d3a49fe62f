import type { RecordBatch, RecordSource } from '../io/input/source.js';
import { withCommas } from '../model/limits.js';
import type { Process } from '../model/process.js';
import type { Tuple } from '../model/values.js';
import type { Program } from '../semantics/program.js';
import { Incomplete, MAX_RECORDS } from './limits.js';

/** The whole input of a search, which is read once and used twice. */
export class Records {
  private constructor(private readonly bySource: readonly (readonly [RecordSource, RecordBatch[]])[]) {}

  static async read(sources: readonly RecordSource[]): Promise<Records> {
    let count = 0;
    const readAll = async (source: RecordSource): Promise<[RecordSource, RecordBatch[]]> => {
      const records: RecordBatch[] = [];
      for (let batch = await source.batches.next(); !batch.done; batch = await source.batches.next()) {
        if ((count += batch.value.records.length) > MAX_RECORDS)
          throw new Incomplete(
            `The input has more than ${withCommas(MAX_RECORDS)} records. Verify with a few.`,
          );
        records.push(batch.value);
      }
      return [source, records];
    };
    return new Records(await Promise.all(sources.map(readAll)));
  }

  processes(program: Program): Process[] {
    return this.bySource.flatMap(([{ trigger }, records]) => {
      const bind = program.recordBinder(trigger);
      return records
        .flatMap((batch) => batch.records as Tuple[])
        .map((record, position) => program.processAtSpout(trigger, 1, bind(record, position + 1)));
    });
  }

  /** For a run that is to read the same again. */
  sources(): RecordSource[] {
    return this.bySource.map(([{ trigger, name, files }, records]) => {
      const batches = records.values();
      return {
        trigger,
        name,
        files,
        size: 0,
        bytesRead: 0,
        batches: { next: () => Promise.resolve(batches.next()) },
        close: () => undefined,
      };
    });
  }
}
