import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import type { Segment } from '../../../store/rows.js';
import type { FileSource } from '../../input/file-source.js';
import { inputFile, type InputFile } from '../../input/files.js';
import { OpenFile } from './open-file.js';
import { headOf } from './tally.js';

/** What rotation adds to a name: a number or a date, and perhaps the ending of a packed file. */
const [COUNT, PACKED] = [/^[-._][\d._T:-]*\d$/, /\.gz$/i];

/**
 * What a followed file has become while no one was following it, oldest first: the files beside it that are
 * named as its rotations, back to the oldest that begins as the segment does.
 */
export async function rotationsSince(source: FileSource, segment: Segment): Promise<InputFile[]> {
  const { files, followed } = source.input;
  if (!followed) return [];
  const folder = dirname(followed.path);
  const given = new Set(files.map(({ stamp }) => stamp));
  const rotations = readdirSync(folder)
    .filter((name) => isRotationOf(basename(followed.path), name))
    .map((name) => join(folder, name))
    .flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? { file: inputFile(path, followed), modified: stats.mtimeMs } : [];
    })
    .filter(({ file }) => !given.has(file.stamp))
    .sort((a, b) => a.modified - b.modified)
    .map(({ file }) => file);
  for (const [position, file] of rotations.entries()) {
    const open = new OpenFile(source.read(file));
    // One that cannot be read is not the one that was.
    const batch = await open.peek().catch(() => undefined);
    open.close();
    if (batch && headOf(batch, 0) === segment.head) return rotations.slice(position);
  }
  return [];
}

/** `app.log.1`, `app.log-20270101.gz` and `app-2027-01-01.log` are all of `app.log`. */
function isRotationOf(name: string, other: string): boolean {
  const [plain, ending] = [other.replace(PACKED, ''), extname(name)];
  const stem = basename(name, ending);
  if (plain.startsWith(name) && COUNT.test(plain.slice(name.length))) return true;
  return (
    plain.startsWith(stem) &&
    plain.endsWith(ending) &&
    COUNT.test(plain.slice(stem.length, plain.length - ending.length))
  );
}
