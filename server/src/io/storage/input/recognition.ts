import { resolve } from 'node:path';
import { OptionError, UsageError } from '../../../model/errors.js';
import { counted } from '../../../model/prose.js';
import type { Segment } from '../../../store/rows.js';
import type { FileSource } from '../../input/file-source.js';
import type { InputFile } from '../../input/files.js';
import { displayName } from '../../input/source.js';
import type { Candidate, Doubt, Match, Matcher, Place } from './matcher.js';

export interface Recognising {
  readonly source: FileSource;
  readonly matcher: Matcher;
  readonly segments: readonly Segment[];
  /** For messages. */
  readonly database: string;
  /** What the run knows need not be given, so each file is judged by itself. */
  readonly admitsNew: boolean;
  /** The trigger reads something of a record, so that equal values mean something. */
  readonly hasFields: boolean;
}

/** The run has read a file whole, or up to the end of a match, or not at all. */
export type Fate = 'known' | Match | 'new';

/** Finds out which of the given records a run has read. */
export class Recognition {
  /** By file. */
  readonly fates: Fate[];
  /** For each segment that has been found, the file in which it begins. */
  readonly found = new Map<Segment, number>();
  /** The segments that are all of one file, or all of its beginning. */
  readonly opening = new Set<Segment>();
  private readonly doubts = new Map<number, Doubt[]>();
  private readonly paths: readonly string[];
  private readonly latestByPath: ReadonlyMap<string | undefined, Segment>;

  constructor(private readonly parts: Recognising) {
    this.fates = parts.matcher.files.map(() => 'new');
    this.paths = parts.matcher.files.map(({ path }) => resolve(path));
    this.latestByPath = new Map(parts.segments.map((segment) => [segment.file, segment]));
  }

  /** Throws where it cannot tell. */
  async run(): Promise<void> {
    const { matcher, segments, admitsNew, source } = this.parts;
    const byStamp = new Map(segments.map((segment) => [segment.stamp, segment]));
    for (const [file, { stamp }] of matcher.files.entries()) {
      const segment =
        matcher.isPipe(file) || matcher.files[file] === source.input.followed
          ? undefined
          : byStamp.get(stamp);
      if (!segment || (this.found.has(segment) && !admitsNew)) continue;
      if (!this.found.has(segment)) this.found.set(segment, file);
      this.opening.add(segment);
      this.fates[file] = 'known';
    }
    const files = this.paths.map((_, file) => file);
    // A file has the first claim to what was read under its name.
    if (admitsNew)
      files.sort(
        (a, b) => Number(this.latestByPath.has(this.paths[b])) - Number(this.latestByPath.has(this.paths[a])),
      );
    for (const file of files) {
      if (!this.mayEnter(file)) continue;
      await this.readFrom({ file, record: 0 });
      if (typeof this.fates[file] === 'string') matcher.close(file);
    }
    this.checkDoubts();
    if (!admitsNew) await this.checkAllIsGiven();
  }

  private readonly mayEnter = (file: number): boolean =>
    this.fates[file] === 'new' && !(this.parts.admitsNew && this.parts.matcher.isPipe(file));

  private async readFrom(first: Place): Promise<void> {
    const { matcher, segments, source, admitsNew } = this.parts;
    const whole = segments.filter((segment) => !segment.isRest);
    const chain: Match[] = [];
    let isAtEnd = false;
    for (let [start, wanted] = [first, whole]; !isAtEnd;) {
      const [match, doubts] = await matcher.match(start, await this.candidates(wanted, start), this.mayEnter);
      if (start === first) this.doubts.set(first.file, doubts);
      if (!match) break;
      chain.push(match);
      isAtEnd = await matcher.isAtEnd((start = match.end));
      // Several files may have been joined.
      const next = segments.slice(segments.indexOf(match.segment) + 1).slice(0, 1);
      const joins = admitsNew && this.latestByPath.get(this.paths[start.file]) !== match.segment;
      wanted = [...new Set([...next, ...(joins ? whole : [])])].filter((each) =>
        chain.every(({ segment }) => segment !== each),
      );
    }
    // Another file is that segment, and this one only begins like it.
    if (chain[0] && this.found.has(chain[0].segment) && !isAtEnd) return this.checkIsNoCopy(chain[0]);

    for (const [position, match] of chain.entries()) {
      const { segment, end, inText } = match;
      const start = chain[position - 1]?.end ?? first;
      const isCopy = this.found.has(segment);
      if (!isCopy) this.found.set(segment, start.file);
      if (!isCopy && start.record === 0 && end.file === start.file) this.opening.add(segment);
      if (!inText && admitsNew && segment.file !== undefined && segment.file !== this.paths[start.file])
        source.input.notify(
          `${this.nameOf(start.file)} has the same values as ${segment.file}, which the run has read, and is skipped.`,
        );
      for (let file = start.file; file < end.file; file++) this.fates[file] = 'known';
      const isRead = isAtEnd && match === chain.at(-1) && matcher.files[end.file] !== source.input.followed;
      this.fates[end.file] = isRead ? 'known' : match;
    }
  }

  /** A copy that was taken while the file grew would bring its new records a second time. */
  private async checkIsNoCopy({ segment, end }: Match): Promise<void> {
    const { matcher } = this.parts;
    const grown = this.fates.find((fate) => typeof fate !== 'string' && fate.segment === segment) as
      Match | undefined;
    const textAt = async (place: Place): Promise<string | undefined> =>
      (await (await matcher.at(place))?.peek())?.textOf(0);
    if (grown && (await textAt(grown.end)) === (await textAt(end)))
      throw new UsageError(
        `${this.nameOf(grown.end.file)} and ${this.nameOf(end.file)} both go on alike from what the run has read, so one may be a copy of the other. Give only one of them.`,
      );
  }

  private async candidates(segments: readonly Segment[], start: Place): Promise<Candidate[]> {
    const { file } = start;
    const { admitsNew, hasFields, matcher, source } = this.parts;
    const named = this.latestByPath.get(this.paths[file]);
    const expected = admitsNew ? undefined : segments.find((segment) => !this.found.has(segment));
    // A followed file will grow, so it is never just a copy.
    const mayBeCopy = admitsNew && matcher.files[file] !== source.input.followed;
    const possible = mayBeCopy ? segments : segments.filter((segment) => !this.found.has(segment));
    return (await matcher.narrow(possible, start, named))
      .map((segment): Candidate => {
        const [isFound, hasName] = [this.found.has(segment), segment === named];
        const isTrusted = !admitsNew || segment.marks === undefined || (hasName && hasFields);
        const byValues = isFound ? 'never' : isTrusted ? 'always' : hasFields ? 'whole' : 'never';
        return { segment, hasName, byValues, isCopy: isFound, isExpected: segment === expected };
      })
      .sort((a, b) => Number(a.isCopy) - Number(b.isCopy) || Number(b.hasName) - Number(a.hasName));
  }

  private checkDoubts(): void {
    const { database, admitsNew } = this.parts;
    for (const [file, doubts] of this.doubts) {
      for (const { segment, kind, agreed } of this.fates[file] === 'new' ? doubts : []) {
        const hasName = segment.file === this.paths[file];
        // Then what had this name has been rotated, and the new file only begins as it did.
        if (this.found.has(segment) && (hasName || !admitsNew)) continue;
        const [name, read] = [
          this.nameOf(file),
          `the ${counted(segment.records, 'record')} that the run in ${database} has read`,
        ];
        if (kind === 'completed')
          throw new UsageError(
            `${name} seems to have been read while its last line was half written: it differs towards the end of ${read} from ${segment.file ?? 'a pipe'}. Other input has followed that line, so it cannot be taken back. Leave this file out, and give its later lines in a new one with --append.`,
          );
        throw new UsageError(
          kind === 'edited'
            ? `${name} has been edited: ${agreed > 0 ? `somewhere after record ${agreed} ` : 'in its first record '}it differs from ${read} from it. Restore them or, if all of the file is new, give it another name and add --append.`
            : `${name} is only the beginning of ${read} from ${segment.file ?? 'a pipe'}, so the run cannot tell whether it is new. Give all of them, or leave it out.`,
        );
      }
    }
  }

  /** All that was read, or all since the last `--append`, has to come first. */
  private async checkAllIsGiven(): Promise<void> {
    const { segments, source, database, matcher } = this.parts;
    const required = segments.slice(
      Math.max(
        0,
        segments.findLastIndex(({ isAppended }) => isAppended),
      ),
    );
    const isComplete = [segments, required].some(
      (all) => all.length === this.found.size && all.every((segment) => this.found.has(segment)),
    );
    const lastKnown = this.fates.findLastIndex((fate) => fate !== 'new');
    let isInOrder = true;
    for (let file = 0; file < lastKnown && isInOrder; file++) {
      if (this.fates[file] !== 'new') continue;
      isInOrder = await matcher.isAtEnd({ file, record: 0 });
      matcher.close(file);
    }
    if (isComplete && isInOrder) return;
    throw new OptionError(
      'append',
      `${source.name} does not begin with the ${counted(recordsIn(segments), 'record')} that the run in ${database} has read. Give the same input again, or add --append to read only what is new.`,
    );
  }

  private nameOf(file: number): string {
    return displayName((this.parts.matcher.files[file] as InputFile).path);
  }
}

export function recordsIn(segments: readonly Segment[]): number {
  return segments.reduce((sum, { records }) => sum + records, 0);
}
