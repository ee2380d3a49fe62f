// Anyone who can reach Nimbus can read an upload, and a file that a module reads may well be a key.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { contains } from './paths.js';

export const CODE = /\.([cm]?[jt]s|node)$/;

/** Whether a file that `user` imports, or else reads, belongs in the upload. All paths are real. */
export function mayTravel(file: string, user: string, isImported: boolean, programFolder: string): boolean {
  if (file.split(sep).includes('node_modules')) return true;
  const inHiddenFolder = /(^|[\\/])\.[^.\\/][^\\/]*[\\/]/.test(relative(user, file));
  if ((inHiddenFolder && !CODE.test(file)) || namesInFull(user, file)) return false;
  return isImported || [programFolder, packageFolderOf(user)].some((folder) => contains(folder, file));
}

/** A worker would look for such a path on its own disk. */
function namesInFull(user: string, file: string): boolean {
  const text = readFileSync(user, 'utf8');
  return [file, file.replaceAll('\\', '\\\\'), file.replaceAll('\\', '/')].some((path) =>
    text.includes(path),
  );
}

/** The file's own folder if it is in no package. A stray package.json does not make one of the home folder. */
function packageFolderOf(file: string): string {
  for (
    let folder = dirname(file);
    folder !== dirname(folder) && !contains(folder, homedir());
    folder = dirname(folder)
  )
    if (existsSync(join(folder, 'package.json'))) return folder;
  return dirname(file);
}
