import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { npm } from './npm.mjs';

/** VS Code 1.100: the oldest that the extension supports, and the last that runs on Node 20. */
const VERSION = '4.100.3';
const ENTRY = 'out/node/entry.js';
const QUIETLY = '--ignore-scripts --no-audit --no-fund --loglevel=error';

/** Installs code-server into the user's cache, once, and gives its entry script and a Node to run it. */
export function installCodeServer() {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
  const folder = join(cache, 'sklaim', `code-server-${VERSION}`);
  const stamp = join(folder, 'installed');
  if (!existsSync(stamp)) {
    console.error(`Installing code-server ${VERSION} into ${folder}…`);
    install(folder);
    writeFileSync(stamp, '');
  }
  return { node: process.execPath, entry: join(folder, 'node_modules/code-server', ENTRY) };
}

/** The same for the code-server in a conda environment, whose own launcher needs a PATH that the tests leave empty. */
export function codeServerIn(folder) {
  const server = { node: resolve(folder, 'bin/node'), entry: resolve(folder, 'share/code-server', ENTRY) };
  const missing = Object.values(server).find((path) => !existsSync(path));
  if (missing)
    throw new Error(
      `KLAIM_CODE_SERVER must be a conda environment with code-server. There is no ${missing}.`,
    );
  return server;
}

export function programOnPath(name) {
  try {
    return execSync(`command -v ${name}`, { encoding: 'utf8' }).trim();
  } catch {
    throw new Error(`The editor tests need '${name}' on the PATH when they run through code-server.`);
  }
}

/** The package's own install script downloads binaries from outside npm, so its steps are done here. */
function install(folder) {
  const ripgrep = programOnPath('rg');
  const vscode = join(folder, 'node_modules/code-server/lib/vscode');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }\n');
  npm(`install ${QUIETLY} code-server@${VERSION}`, folder);
  npm(`install ${QUIETLY} --omit=dev`, vscode);
  npm(`install ${QUIETLY} --omit=dev`, join(vscode, 'extensions'));
  // The one native module that it cannot start without.
  npm('rebuild argon2 --build-from-source --loglevel=error', folder);
  symlinkSync('node_modules', join(vscode, 'node_modules.asar'));
  mkdirSync(join(vscode, 'node_modules/@vscode/ripgrep/bin'), { recursive: true });
  symlinkSync(ripgrep, join(vscode, 'node_modules/@vscode/ripgrep/bin/rg'));
}
