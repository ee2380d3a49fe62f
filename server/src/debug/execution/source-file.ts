import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';

/** Whether two paths name one file, through any symlink and whatever the case of a drive letter. */
export function isSameFile(a: string, b: string): boolean {
  return comparable(a) === comparable(b);
}

function comparable(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // An untitled buffer, or a file that is gone.
    return path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  }
}

/** As the program's tab is called. */
export function fileName(path: string): string {
  return basename(path).replace(/^untitled:/, '');
}

export function sourceAt(path: string): DebugProtocol.Source {
  return { name: fileName(path), path };
}
