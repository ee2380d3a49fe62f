import type { Segment } from '../../../store/rows.js';
import type { FileSource } from '../../input/file-source.js';
import type { InputFile } from '../../input/files.js';
import { OpenFile } from './open-file.js';
import { Tally, type Agreement } from './tally.js';

/** A point between two records: the position of a file among those given, and how many of its records lie before. */
export interface Place {
  readonly file: number;
  readonly record: number;
}

/** A segment that the records from some place on may turn out to be. */
export interface Candidate {
  readonly segment: Segment;
  /** It was read from a file of this name. */
  readonly hasName: boolean;
  /** Equal values will do, in a file that goes on or only in one that ends with them. Otherwise it takes equal text. */
  readonly byValues: 'always' | 'whole' | 'never';
  /** It has been found in another file already. */
  readonly isCopy: boolean;
  /** No longer one is looked for once it has matched. */
  readonly isExpected: boolean;
}

export interface Match {
  readonly segment: Segment;
  readonly end: Place;
  readonly tally: Tally;
  readonly inText: boolean;
}

/** A segment that has not matched, although the records were much like it. */
export interface Doubt {
  readonly segment: Segment;
  readonly kind: 'edited' | 'completed' | 'shorter';
  /** So many records are known to agree. */
  readonly agreed: number;
}

interface Contender extends Candidate {
  agreement: Agreement;
  agreed: number;
}

/** One record alike may be chance. */
const TELLING = 3;

/** Holds the records of some files against segments that a run has read. */
export class Matcher {
  private readonly open = new Map<number, OpenFile>();

  constructor(
    private readonly source: FileSource,
    readonly files: readonly InputFile[],
  ) {}

  isPipe(file: number): boolean {
    return this.source.input.pipes.has(this.files[file] as InputFile);
  }

  /** Undefined if that would mean going back in a pipe. */
  async at({ file, record }: Place): Promise<OpenFile | undefined> {
    let open = this.open.get(file);
    if (open && open.passed > record && this.isPipe(file)) return undefined;
    if (!open || open.passed > record) {
      open?.close();
      this.open.set(file, (open = new OpenFile(this.source.read(this.files[file] as InputFile))));
    }
    return open.passTo(record);
  }

  /** A pipe is not asked, since it may stay silent. */
  async isAtEnd(place: Place): Promise<boolean> {
    return !this.isPipe(place.file) && !(await (await this.at(place))?.peek());
  }

  /** So that thousands of files need not be open at once. A pipe stays as it is. */
  close(file: number): void {
    if (this.isPipe(file)) return;
    this.open.get(file)?.close();
    this.open.delete(file);
  }

  /** Leaves out the segments that the first record rules out, so that thousands need not be held against each file. */
  async narrow(segments: readonly Segment[], start: Place, named?: Segment): Promise<readonly Segment[]> {
    const batch = segments.length > 1 ? await (await this.at(start))?.peek() : undefined;
    if (!batch) return segments;
    const first = new Tally();
    first.add(batch, 0, 1);
    return segments.filter((segment) => segment === named || first.mayBegin(segment));
  }

  /** The longest candidate that the records from a place on begin with. They go on into the next file where `mayEnter` allows. */
  async match(
    start: Place,
    candidates: readonly Candidate[],
    mayEnter: (file: number) => boolean,
  ): Promise<[Match | undefined, Doubt[]]> {
    const [tally, doubts] = [new Tally(), [] as Doubt[]];
    const agreement = { inValues: true, inHead: true, inText: true };
    let contenders: Contender[] = candidates.map((candidate) => ({ ...candidate, agreement, agreed: 0 }));
    let place = start;
    let best = undefined as Match | undefined;
    while (contenders.length > 0) {
      const open = await this.at(place);
      const batch = await open?.peek();
      if (!open || !batch) {
        if (tally.records === 0 || best?.end === place) break;
        if (place.file === start.file)
          doubts.push(...contenders.filter(isLikeItsSegment).map((each) => doubtOf(each, 'shorter')));
        if (place.file + 1 === this.files.length || !mayEnter(place.file + 1)) break;
        place = { file: place.file + 1, record: 0 };
        continue;
      }
      const next = contenders.reduce(
        (least, { segment }) => Math.min(least, segment.records),
        tally.nextMark,
      );
      const count = Math.min(next - tally.records, batch.records.length);
      tally.add(batch, 0, count);
      open.pass(count);
      place = { file: place.file, record: open.passed };
      if (tally.records < next) continue;

      const left: Contender[] = [];
      for (const contender of contenders) {
        const verdict = await this.judge(contender, tally, place);
        const {
          segment,
          agreement: { inHead, inText },
        } = contender;
        if (verdict === 'open') left.push(contender);
        else if ((verdict === 'edited' || verdict === 'completed') && place.file === start.file)
          doubts.push(doubtOf(contender, verdict));
        else if (verdict === 'matches' && best?.end !== place)
          best = { segment, end: place, tally: tally.copy(), inText: inHead && inText };
        if (verdict === 'matches' && (contender.isExpected || this.isPipe(place.file))) return [best, doubts];
      }
      contenders = left;
    }
    return [best, doubts];
  }

  private async judge(
    contender: Contender,
    tally: Tally,
    place: Place,
  ): Promise<'open' | 'matches' | 'edited' | 'completed' | 'other'> {
    const { segment, hasName, byValues, isCopy } = contender;
    const now = tally.agreementWith(segment);
    if (!now) return 'open';
    const wasAlike = isLikeItsSegment(contender);
    const inText = now.inHead && now.inText;
    const inValues = now.inValues && byValues !== 'never';
    const onlyHeadDiffers = hasName && now.inText;
    if (inText || inValues) [contender.agreement, contender.agreed] = [now, tally.records];
    if (tally.records < segment.records && (inText || inValues || onlyHeadDiffers)) return 'open';
    const mayHaveGrown = segment.isUnended && !isCopy && tally.records === segment.records;
    if (!inText && !inValues && wasAlike && mayHaveGrown) return 'completed';
    if (!inText && !inValues)
      return hasName && (wasAlike || (onlyHeadDiffers && tally.records >= TELLING)) ? 'edited' : 'other';
    const mayGoOn = inText || byValues === 'always';
    return mayGoOn || (await this.isAtEnd(place)) ? 'matches' : 'other';
  }
}

function isLikeItsSegment({ agreement, agreed, hasName }: Contender): boolean {
  return agreed > 0 && ((agreement.inHead && agreement.inText) || (hasName && agreed >= TELLING));
}

function doubtOf({ segment, agreed }: Contender, kind: Doubt['kind']): Doubt {
  return { segment, kind, agreed };
}
