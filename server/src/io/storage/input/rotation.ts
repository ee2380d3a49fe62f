import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { UsageError } from '../../../model/errors.js';
import type { Segment } from '../../../store/rows.js';
import type { FileSource } from '../../input/file-source.js';
import { inputFile, type InputFile } from '../../input/files.js';
import { OpenFile } from './open-file.js';
import { headOf } from './tally.js';

/** What rotation adds to a name: a number or a date, and perhaps the ending of a packed file. */
const [COUNT, PACKED] = [/^[-._][\d._T:-]*\d$/, /\.gz$/i];

/** A counter rises with age, and a date falls. */
const LONGEST_COUNTER = 4;
/** A file's time can lag behind the clock by this much. */
const FILE_TIME_GRAIN_MS = 2000;

interface Rotation {
  readonly file: InputFile;
  readonly modified: number;
  /** By its name. */
  readonly age: number;
}

/**
 * What a followed file has become while no one was following it, oldest first: the files beside it that are named
 * as its rotations, back to the oldest that begins as the segment does. Without one, those changed since `began`.
 */
export async function rotationsSince(
  source: FileSource,
  segment: Segment | undefined,
  began = Infinity,
): Promise<InputFile[]> {
  const { files, followed } = source.input;
  if (!followed) return [];
  const [folder, own] = [dirname(followed.path), basename(followed.path)];
  const given = new Set(files.map(({ stamp }) => stamp));
  const byName = readdirSync(folder)
    .flatMap((name): Rotation | [] => {
      const [count, path] = [countOf(own, name), join(folder, name)];
      const stats = count === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
      const age = Number(count) * (String(count).length > LONGEST_COUNTER ? -1 : 1);
      return stats?.isFile() ? { file: inputFile(path, followed), modified: stats.mtimeMs, age } : [];
    })
    .filter(({ file }) => !given.has(file.stamp))
    .sort((a, b) => b.age - a.age);
  const byTime = byName.toSorted((a, b) => a.modified - b.modified);
  if (!segment)
    return byName.filter(({ modified }) => modified > began - FILE_TIME_GRAIN_MS).map(({ file }) => file);

  for (const rotation of byTime) {
    const open = new OpenFile(source.read(rotation.file));
    // One that cannot be read is not the one that was.
    const batch = await open.peek().catch(() => undefined);
    open.close();
    if (!batch || headOf(batch, 0) !== segment.head) continue;
    const [named, timed] = [byName, byTime].map((all) =>
      all.slice(all.indexOf(rotation)).map(({ file }) => file),
    ) as [InputFile[], InputFile[]];
    if (named.length === timed.length && named.every((file, position) => file === timed[position]))
      return named;
    throw new UsageError(
      `The names and the times of the files beside ${followed.path} do not agree on which follow ${rotation.file.path}, where the run has stopped. Give them in their order, each with an --input before this one.`,
    );
  }
  return [];
}

/** The digits that rotation has added, if it has. `app.log.1`, `app.log-20270101.gz` and `app-2027-01-01.log` are all of `app.log`. */
function countOf(name: string, other: string): string | undefined {
  const [plain, ending] = [other.replace(PACKED, ''), extname(name)];
  const stem = basename(name, ending);
  const added = [
    plain.startsWith(name) ? plain.slice(name.length) : '',
    plain.startsWith(stem) && plain.endsWith(ending)
      ? plain.slice(stem.length, plain.length - ending.length)
      : '',
  ];
  return added.find((part) => COUNT.test(part))?.replace(/\D/g, '');
}
