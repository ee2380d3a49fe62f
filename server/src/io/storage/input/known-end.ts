import { InputError } from '../../../model/errors.js';
import type { LastLine, Segment } from '../../../store/rows.js';
import type { RecordBatch } from '../../input/source.js';
import { recordsIn } from './recognition.js';
import { sampleOf, samplesIn, type Samples } from './samples.js';

/** One record alike may be chance. */
const FEWEST = 2;

/** Records that a run has read one after another. */
interface Stretch {
  readonly records: number;
  readonly samples: Samples;
  /** Absent for a pipe. */
  readonly file: string | undefined;
}

/** Tells a file that holds only the last records of what was read from another, such as its second half. */
export class KnownEnds {
  private readonly stretches: Stretch[];
  private readonly records: number;

  constructor(segments: readonly Segment[], lastLine: LastLine | undefined) {
    this.stretches = segments.map(({ records, samples = '', file, isRest }, position) => ({
      records,
      samples: samplesIn(samples, records),
      file: isRest ? segments[position - 1]?.file : file,
    }));
    this.records = recordsIn(segments) + (lastLine ? 1 : 0);
    if (!lastLine) return;
    const { segment = segments.length, text, file } = lastLine;
    this.stretches.splice(segment + 1, 0, { records: 1, samples: new Map([[0, sampleOf(text)]]), file });
  }

  /** The stretch that a file ends with, if it has every sample from there back to its own beginning. */
  async find(read: () => AsyncIterable<RecordBatch>): Promise<Stretch | undefined> {
    if (this.records < FEWEST) return undefined;
    try {
      let [records, last] = [0, undefined as RecordBatch | undefined];
      for await (last of read()) if ((records += last.records.length) > this.records) return undefined;
      if (!last || records < FEWEST) return undefined;
      const end = sampleOf(last.textOf(last.records.length - 1));
      return await firstThatAgrees(read(), this.suspects(records, end));
    } catch (error) {
      // What cannot be read is refused when its turn comes.
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** The stretches that end with that sample, and what a file would hold that had so many records up to there. */
  private suspects(records: number, end: string): Map<Stretch, Samples> {
    const suspects = new Map<Stretch, Samples>();
    for (const [index, last] of this.stretches.entries()) {
      if (last.samples.get(last.records - 1) !== end) continue;
      const expected = new Map<number, string>();
      let start = records;
      for (let earlier = index; earlier >= 0 && start > 0; earlier--) {
        const stretch = this.stretches[earlier] as Stretch;
        start -= stretch.records;
        for (const [position, sample] of stretch.samples)
          if (start + position >= 0) expected.set(start + position, sample);
      }
      if (start <= 0) suspects.set(last, expected);
    }
    return suspects;
  }
}

async function firstThatAgrees(
  batches: AsyncIterable<RecordBatch>,
  suspects: Map<Stretch, Samples>,
): Promise<Stretch | undefined> {
  if (suspects.size === 0) return undefined;
  let passed = 0;
  for await (const batch of batches) {
    const differs = ([position, sample]: [number, string]): boolean =>
      position >= passed &&
      position < passed + batch.records.length &&
      sampleOf(batch.textOf(position - passed)) !== sample;
    for (const [stretch, expected] of suspects) if ([...expected].some(differs)) suspects.delete(stretch);
    if (suspects.size === 0) break;
    passed += batch.records.length;
  }
  return [...suspects.keys()][0];
}
