import { resolve } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
}

/** Downloads desktop VS Code into .cache/, once, and gives the path of its executable. */
export function downloadDesktop(version) {
  return downloadAndUnzipVSCode({ version, cachePath: resolve('.cache/vscode') });
}
