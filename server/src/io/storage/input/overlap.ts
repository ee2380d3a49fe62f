import { InputError } from '../../../model/errors.js';
import type { LastLine, Segment } from '../../../store/rows.js';
import type { RecordBatch } from '../../input/source.js';
import { sampleOf, samplesIn } from './samples.js';

/** So many samples have to agree, or both of an overlap of two. One record alike is a repeated event. */
const TELLING = 3;
/** So many records are read at least, to see whether they go round in a cycle. */
const FEWEST_READ = 1000;

/** A file begins with so many records that the run has read. */
export interface Overlap {
  readonly records: number;
  /** Where they begin. Absent for a pipe. */
  readonly file: string | undefined;
  /** It has no others. */
  readonly isWhole: boolean;
}

/** What has been read of one file. Positions count among all records of the run. */
interface Stretch {
  readonly file: string | undefined;
  readonly from: number;
  to: number;
}

interface Sample {
  readonly hash: string;
  readonly position: number;
  readonly stretch: Stretch;
  /** Its record had no line end. */
  readonly mayBeHalf: boolean;
}

/** A file's first records. */
interface Beginning {
  readonly hashes: string[];
  /** How often it has each sample. */
  readonly counts: Map<string, number>;
  isWhole: boolean;
}

type Finding = Overlap | 'undecided' | undefined;

/**
 * Tells a file that begins inside a known one, and agrees with it until one of them ends. It goes only by records that
 * are not seen to repeat on either side, since the others agree by chance, by runs or by cycles.
 */
export class Overlaps {
  private readonly samples: Sample[];
  private readonly indexes: ReadonlyMap<string, number>;
  /** A file that begins inside a known one comes to a sample within so many records. */
  private readonly reach: number;

  constructor(segments: readonly Segment[], lastLine: LastLine | undefined) {
    const all = samplesOf(segments, lastLine);
    const counts = new Map<string, number>();
    for (const { hash } of all) counts.set(hash, (counts.get(hash) ?? 0) + 1);
    this.samples = all.filter(({ hash }) => counts.get(hash) === 1);
    this.indexes = new Map(this.samples.map(({ hash }, index) => [hash, index]));
    this.reach = this.samples.reduce(
      (most, { position }, index) => Math.max(most, position - this.boundOf(index)),
      0,
    );
  }

  /** It reads only as far as the file still agrees with something. */
  async find(batches: AsyncIterable<RecordBatch>): Promise<Overlap | undefined> {
    if (this.samples.length < 2) return undefined;
    const beginning: Beginning = { hashes: [], counts: new Map(), isWhole: false };
    const { hashes, counts } = beginning;
    let wanted = Math.max(FEWEST_READ, this.reach);
    try {
      for await (const batch of batches) {
        for (let position = 0; position < batch.records.length; position++) {
          if (hashes.length === wanted) {
            const found = this.search(beginning);
            if (found !== 'undecided') return found;
            wanted *= 2;
          }
          const hash = sampleOf(batch.textOf(position));
          hashes.push(hash);
          if (this.indexes.has(hash)) counts.set(hash, (counts.get(hash) ?? 0) + 1);
        }
      }
    } catch (error) {
      // That is refused when its turn comes, but the records before it are read by then.
      if (!(error instanceof InputError)) throw error;
    }
    beginning.isWhole = true;
    return this.search(beginning) as Overlap | undefined;
  }

  /** A file whose first sample this is begins after that position. One that begins as a known one does is told by the marks. */
  private boundOf(index: number): number {
    return Math.max(this.samples[index - 1]?.position ?? 0, (this.samples[index] as Sample).stretch.from);
  }

  private search(beginning: Beginning): Finding {
    let finding: Finding;
    for (const [offset, hash] of beginning.hashes.slice(0, this.reach).entries()) {
      const index = this.indexes.get(hash);
      if (index === undefined) continue;
      const start = (this.samples[index] as Sample).position - offset;
      if (start > this.boundOf(index)) finding = this.follow(beginning, start, index) ?? finding;
      if (typeof finding === 'object') break;
    }
    return finding;
  }

  /** Supposes that the file begins at the position `start`, and that its first sample is `first`. */
  private follow({ hashes, counts, isWhole }: Beginning, start: number, first: number): Finding {
    const { file } = (this.samples[first] as Sample).stretch;
    let [agreeing, found]: [number, Overlap | undefined] = [0, undefined];
    const conclude = (records: number): void => {
      if (records > 1 && agreeing >= Math.min(TELLING, records))
        found = { records, file, isWhole: isWhole && records === hashes.length };
    };
    for (let index = first, sample; (sample = this.samples[index]); index++) {
      const { hash, position, stretch, mayBeHalf } = sample;
      const own = hashes[position - start];
      if (own === undefined && !isWhole) return 'undecided';
      if (own === undefined) conclude(hashes.length);
      else if (own !== hash && mayBeHalf) conclude(position - start);
      if (own !== hash) break;
      if (counts.get(hash) === 1) agreeing++;
      if (this.samples[index + 1]?.stretch !== stretch)
        conclude(Math.min(stretch.to - start, isWhole ? hashes.length : Infinity));
    }
    return found;
  }
}

function samplesOf(segments: readonly Segment[], lastLine: LastLine | undefined): Sample[] {
  const all: Sample[] = [];
  let stretch: Stretch = { file: undefined, from: 0, to: 0 };
  const add = ({ records, samples, file, isRest, isUnended = false }: Omit<Segment, 'hash'>): void => {
    if (!isRest) stretch = { file, from: stretch.to, to: stretch.to };
    for (const [at, hash] of samples ? samplesIn(samples, records) : [])
      all.push({ hash, position: stretch.to + at, stretch, mayBeHalf: isUnended && at === records - 1 });
    stretch.to += records;
  };
  for (const [index, segment] of segments.entries()) {
    add(segment);
    if (lastLine?.segment === index)
      add({ records: 1, samples: sampleOf(lastLine.text), isRest: true, isUnended: true });
  }
  return all;
}
