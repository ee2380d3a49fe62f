import { resolve } from 'node:path';
import { OptionError, UsageError } from '../../../model/errors.js';
import { counted } from '../../../model/prose.js';
import type { Trigger } from '../../../semantics/program.js';
import type { LastLine, Segment } from '../../../store/rows.js';
import { FileSource } from '../../input/file-source.js';
import type { InputFile } from '../../input/files.js';
import { displayName, type RecordBatch } from '../../input/source.js';
import type { Part } from './cursor.js';
import { Matcher, type Match } from './matcher.js';
import type { OpenFile } from './open-file.js';
import { Overlaps } from './overlap.js';
import { Recognition } from './recognition.js';
import { rotationsSince } from './rotation.js';
import { FIRST_RECORDS, headOf, Tally } from './tally.js';

/** How far a trigger has come. */
export interface Position {
  readonly segments: readonly Segment[];
  readonly lastLine: LastLine | undefined;
}

export interface PlanOptions {
  readonly database: string;
  readonly append: boolean;
  readonly hasFields: boolean;
  readonly trigger: Trigger<'input'>;
  /** Of the run, in milliseconds since 1970. */
  readonly began?: number;
}

/** A file of which something may be new. */
export interface Unread extends Part {
  readonly file: InputFile;
  readonly skip: number;
  /** Present if it is open at that place already. */
  readonly open: OpenFile | undefined;
}

export interface Plan {
  /** With the names that their files have now. */
  readonly segments: Segment[];
  /** In the order of reading. */
  readonly unread: readonly Unread[];
}

/** Decides what there is to read. Throws a `UsageError` where it cannot tell. */
export async function planReading(
  source: FileSource,
  position: Position,
  options: PlanOptions,
): Promise<Plan> {
  const { segments, lastLine } = position;
  const { files: given, followed } = source.input;
  const latest = segments.findLast(({ isRest }) => !isRest);
  source.watch();
  const rotations = await rotationsSince(source, latest, options.began);
  const matcher = new Matcher(source, [
    ...given.filter((file) => file !== followed),
    ...rotations,
    ...(followed ? [followed] : []),
  ]);
  const admitsNew = options.append || followed !== undefined;
  const recognition = new Recognition({
    ...options,
    source,
    matcher,
    segments,
    admitsNew,
  });
  await recognition.run();
  const { fates, found, opening } = recognition;
  if (followed && latest && !found.has(latest) && !options.append) throw lostTrack(followed, options);

  const unread: Unread[] = [];
  for (const [index, file] of matcher.files.entries()) {
    const fate = fates[index];
    const isStale =
      latest !== undefined && rotations.includes(file) && index < (found.get(latest) ?? Infinity);
    const isEmpty = file.size === 0 && file !== followed;
    if (fate === 'known' || (fate === 'new' && (isStale || isEmpty))) continue;
    const match = fate === 'new' ? undefined : fate;
    const [isPipe, skip] = [matcher.isPipe(index), match?.end.record ?? 0];
    const open = isPipe || match ? await matcher.at({ file: index, record: skip }) : undefined;
    if (isPipe && !open)
      throw new OptionError(
        'append',
        `${displayName(file.path)} cannot be read twice. Add --append if all of it is new.`,
      );
    if (isPipe && options.append) await refuseRepeatedPipe(open as OpenFile, file, position, options);
    const isAlone = !isPipe && file !== followed && skip === (match?.segment.records ?? 0);
    unread.push({
      file,
      skip,
      open,
      tally: match?.tally ?? new Tally(),
      position: match && segments.indexOf(match.segment),
      fields: isPipe ? { isPipe } : { file: resolve(file.path), stamp: isAlone ? file.stamp : undefined },
      hasLastLine: await holdsLastLine(matcher, index, match, position, options.append),
    });
  }
  const unknown = unread.filter(({ skip, hasLastLine }) => skip === 0 && !hasLastLine);
  if (admitsNew && unknown.length > 0) await refuseOverlaps(unknown, source, position, options);
  const renamed = segments.map((segment) => {
    const index = opening.has(segment) ? (found.get(segment) as number) : -1;
    const file = matcher.isPipe(index) ? undefined : matcher.files[index];
    const isWhole =
      fates[index] === 'known' && [...found.values()].filter((other) => other === index).length === 1;
    return file ? { ...segment, file: resolve(file.path), stamp: isWhole ? file.stamp : undefined } : segment;
  });
  // What has been added to an older file is older than any new file. The followed one never ends.
  const rank = ({ file, skip, hasLastLine }: Unread): number =>
    file === followed ? 3 : hasLastLine ? 0 : skip > 0 ? 1 : 2;
  const inOrder = options.append || lastLine ? unread.sort((a, b) => rank(a) - rank(b)) : unread;
  return {
    segments: renamed,
    unread: options.append ? await withoutCopies(inOrder, source, matcher) : inOrder,
  };
}

function lostTrack({ path }: InputFile, { database }: PlanOptions): OptionError {
  return new OptionError(
    'append',
    `The file that the run in ${database} has stopped in is neither ${path} nor beside it under a rotated name. Give it with another --input before this one, or add --append to go on without its rest.`,
  );
}

async function holdsLastLine(
  matcher: Matcher,
  file: number,
  match: Match | undefined,
  { segments, lastLine }: Position,
  append: boolean,
): Promise<boolean> {
  if (!lastLine) return false;
  if (lastLine.segment !== undefined || match)
    return match !== undefined && match.segment === segments[lastLine.segment ?? -1];
  if (matcher.isPipe(file) && append) return false;
  const text = (await firstBatchOf(matcher, file))?.textOf(0);
  const hasName = matcher.isPipe(file)
    ? lastLine.file === undefined
    : lastLine.file === resolve(matcher.files[file]?.path ?? '');
  return text === lastLine.text || (hasName && text?.startsWith(lastLine.text) === true);
}

/** What cannot be read is refused when its turn comes. */
async function firstBatchOf(matcher: Matcher, file: number): Promise<RecordBatch | undefined> {
  const batch = await (await matcher.at({ file, record: 0 }))?.peek().catch((error: unknown) => {
    if (matcher.isPipe(file)) throw error;
    return undefined;
  });
  matcher.close(file);
  return batch;
}

/** Samples prove nothing, so such a file is not skipped. */
async function refuseOverlaps(
  parts: readonly Unread[],
  { key, input }: FileSource,
  { segments, lastLine }: Position,
  { database, trigger, append }: PlanOptions,
): Promise<void> {
  const overlaps = new Overlaps(segments, lastLine);
  // What is odd about a file is pointed out when it is read for good.
  const quiet = new FileSource(trigger, key, { ...input, pipes: new Map(), notify: () => {} });
  for (const { file } of parts) {
    if (input.pipes.has(file)) continue;
    const overlap = await overlaps.find(quiet.read(file));
    // Without --append the run has found the log that went before, and the next may hold only its usual opening lines.
    if (!overlap || (overlap.isWhole && file === input.followed && !append)) continue;
    const [what, cure] = overlap.isWhole
      ? ['be a piece of what', 'Leave it out']
      : [`begin with ${counted(overlap.records, 'record')} that`, 'Take them out'];
    throw new UsageError(
      `${file.path} seems to ${what} the run in ${database} has read from ${overlap.file ?? 'a pipe'}, so those records would count twice. ${cure} or, if they are new, give them through a pipe, with --append and the file's --input-format.`,
    );
  }
}

/** A pipe has no name, and may be a command that is repeated after an interruption. */
async function refuseRepeatedPipe(
  pipe: OpenFile,
  { path }: InputFile,
  { segments, lastLine }: Position,
  { database }: PlanOptions,
): Promise<void> {
  const isOnlyLine = lastLine !== undefined && lastLine.file === undefined && lastLine.segment === undefined;
  const last = isOnlyLine ? undefined : segments.findLast(({ isPipe, isRest }) => isPipe && !isRest);
  const tally = new Tally();
  if (isOnlyLine ? (await pipe.peek())?.textOf(0) !== lastLine.text : !last) return;
  for (let later = 0; last && tally.records < Math.min(last.records, FIRST_RECORDS); later++) {
    const batch = await pipe.peek(later);
    if (!batch) return;
    tally.add(
      batch,
      0,
      Math.min(batch.records.length, Math.min(last.records, FIRST_RECORDS) - tally.records),
    );
    const agreement = tally.agreementWith(last);
    if (!agreement?.inHead || !agreement.inText) return;
  }
  throw new UsageError(
    `${displayName(path)} begins with the same ${counted(Math.max(1, tally.records), 'record')} as the last pipe that the run in ${database} has read. If it is the same again, leave out --append, and the run reads on where it stopped.`,
  );
}

/** A file that is being packed is there twice for a while. */
async function withoutCopies(
  unread: readonly Unread[],
  source: FileSource,
  matcher: Matcher,
): Promise<Unread[]> {
  const indexes = new Map(matcher.files.map((file, index) => [file, index]));
  const wholes = new Map<Unread, string>();
  const wholeOf = async (part: Unread): Promise<string> => {
    const tally = new Tally();
    if (wholes.has(part)) return wholes.get(part) as string;
    for await (const batch of source.read(part.file)) tally.add(batch, 0, batch.records.length);
    return wholes.set(part, tally.hashes.text as string).get(part) as string;
  };
  const [kept, byHead] = [[] as Unread[], new Map<string, Unread[]>()];
  for (const part of unread) {
    const file = indexes.get(part.file) as number;
    const first =
      unread.length > 1 && !matcher.isPipe(file) && part.skip === 0
        ? await firstBatchOf(matcher, file)
        : undefined;
    const head = first ? headOf(first, 0) : part.tally.head;
    const alike = (head !== '' && byHead.get(head)) || [];
    let isCopy = false;
    for (const other of part.skip === 0 && part.fields.stamp !== undefined ? alike : [])
      isCopy ||= (await wholeOf(other)) === (await wholeOf(part));
    if (isCopy) continue;
    kept.push(part);
    if (!matcher.isPipe(file)) byHead.set(head, [...alike, part]);
  }
  return kept;
}
