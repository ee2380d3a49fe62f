import { isAbsolute, relative, sep } from 'node:path';

/** A folder also contains itself. */
export function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
