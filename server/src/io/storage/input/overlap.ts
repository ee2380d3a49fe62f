import { InputError } from '../../../model/errors.js';
import type { LastLine, Segment } from '../../../store/rows.js';
import type { RecordBatch } from '../../input/source.js';
import { sampleOf, samplesIn } from './samples.js';

/** So many samples have to agree, or all records of a shorter overlap. One record alike is a repeated event. */
const TELLING = 3;
/** How seldom a new file may be taken for an overlap by chance. */
const RISK = 1e-6;
/** Where records repeat more often than this, every place in them is a suspect, and trying all takes too long. */
const MOST_ALIKE = 0.1;

/** A file begins with so many records that the run has read. */
export interface Overlap {
  readonly records: number;
  /** Where they begin. Absent for a pipe. */
  readonly file: string | undefined;
  /** It has no others. */
  readonly isWhole: boolean;
}

interface Sample {
  readonly hash: string;
  /** Among all records that the run has read. */
  readonly position: number;
  /** How many records lie between it and the sample before. */
  readonly gap: number;
  readonly file: string | undefined;
  /** Of its file. */
  readonly isFirst: boolean;
  isLast: boolean;
}

/** The hashes of a file's first records. */
interface Beginning {
  readonly hashes: string[];
  readonly isWhole: boolean;
}

/** Tells a file that begins inside a known one, and agrees with it until one of them ends. */
export class Overlaps {
  private readonly samples: Sample[] = [];
  /** Indexes into `samples`. */
  private readonly byHash = new Map<string, number[]>();
  private records = 0;
  private widestGap = 0;
  /** The chance that two of the run's records have the same text. */
  private readonly likeness: number;

  constructor(segments: readonly Segment[], lastLine: LastLine | undefined) {
    const addLine = ({ text, file, segment }: LastLine): void =>
      this.add(new Map([[0, sampleOf(text)]]), 1, file, segment !== undefined);
    for (const [index, { records, samples, file, isRest = false }] of segments.entries()) {
      this.add(samples ? samplesIn(samples, records) : new Map(), records, file, isRest);
      if (lastLine?.segment === index) addLine(lastLine);
    }
    if (lastLine && lastLine.segment === undefined) addLine(lastLine);
    let alike = 0;
    for (const { length } of this.byHash.values()) alike += pairsOf(length);
    this.likeness = alike / pairsOf(this.samples.length);
  }

  /** It reads only as far as the file still agrees with something. */
  async find(batches: AsyncIterable<RecordBatch>): Promise<Overlap | undefined> {
    if (this.samples.length < 2 || this.likeness > MOST_ALIKE) return undefined;
    const beginning: Beginning = { hashes: [], isWhole: false };
    let wanted = TELLING * (this.widestGap + 1);
    try {
      for await (const batch of batches) {
        for (let position = 0; position < batch.records.length; position++) {
          if (beginning.hashes.length === wanted) {
            const found = this.search(beginning);
            if (found !== 'undecided') return found;
            wanted *= 2;
          }
          beginning.hashes.push(sampleOf(batch.textOf(position)));
        }
      }
    } catch (error) {
      // What cannot be read is refused when its turn comes.
      if (error instanceof InputError) return undefined;
      throw error;
    }
    return this.search({ ...beginning, isWhole: true }) as Overlap | undefined;
  }

  /** `goesOn` says that these records end the file before. */
  private add(
    hashes: ReadonlyMap<number, string>,
    records: number,
    file: string | undefined,
    goesOn: boolean,
  ): void {
    const last = this.samples.at(-1);
    if (goesOn && last) last.isLast = false;
    let before = -1;
    for (const [position, hash] of hashes) {
      const gap = position - before - 1;
      const alike = this.byHash.get(hash);
      if (alike) alike.push(this.samples.length);
      else this.byHash.set(hash, [this.samples.length]);
      this.samples.push({
        hash,
        position: this.records + position,
        gap,
        file: goesOn ? last?.file : file,
        isFirst: position === 0 && !goesOn,
        isLast: position === records - 1,
      });
      this.widestGap = Math.max(this.widestGap, gap);
      before = position;
    }
    this.records += records;
  }

  /** Wherever the file begins, it comes to a sample within the widest gap. */
  private search(beginning: Beginning): Overlap | 'undecided' | undefined {
    let isUndecided = false;
    for (const [offset, hash] of beginning.hashes.slice(0, this.widestGap + 1).entries()) {
      for (const index of this.byHash.get(hash) ?? []) {
        const { gap, isFirst } = this.samples[index] as Sample;
        // A file that begins where a known one does is told by the marks.
        const found = offset > gap || isFirst ? undefined : this.follow(beginning, offset, index);
        if (found === 'undecided') isUndecided = true;
        else if (found) return found;
      }
    }
    return isUndecided ? 'undecided' : undefined;
  }

  /** Supposes that the file's record at `offset` is the sample `first`. */
  private follow(
    { hashes, isWhole }: Beginning,
    offset: number,
    first: number,
  ): Overlap | 'undecided' | undefined {
    const { position, file } = this.samples[first] as Sample;
    const start = position - offset;
    let found: Overlap | undefined;
    for (let index = first, sample; (sample = this.samples[index]); index++) {
      const records = sample.position - start + 1;
      if (records > hashes.length) {
        if (!isWhole) return 'undecided';
        return this.isTelling(index - first, hashes.length)
          ? { records: hashes.length, file, isWhole }
          : found;
      }
      if (hashes[records - 1] !== sample.hash) break;
      if (sample.isLast && this.isTelling(index - first + 1, records))
        found = { records, file, isWhole: isWhole && records === hashes.length };
    }
    return found;
  }

  private isTelling(agreeing: number, records: number): boolean {
    return (
      records > 1 && agreeing >= Math.min(TELLING, records) && this.records * this.likeness ** agreeing < RISK
    );
  }
}

function pairsOf(count: number): number {
  return (count * (count - 1)) / 2;
}
