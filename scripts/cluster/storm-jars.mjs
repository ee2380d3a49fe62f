import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { programPath } from './programs.mjs';

const VERSION = '2.8.3';

/** Fetches `storm-server` or `storm-client` into the user's cache, once, and gives the folder of jars. */
export function stormJars(part) {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
  const folder = join(cache, 'sklaim', `storm-${VERSION}`, part);
  if (!existsSync(folder)) fetchJars(part, folder);
  return folder;
}

function fetchJars(part, folder) {
  const maven = programPath('mvn', 'maven');
  console.error(`Fetching ${part} ${VERSION} into ${folder}…`);
  mkdirSync(dirname(folder), { recursive: true });
  // An interrupted fetch must not look like a finished one.
  const partial = mkdtempSync(`${folder}-`);
  try {
    const { status } = spawnSync(
      maven,
      [
        ...['--quiet', '--batch-mode', '--file', join(import.meta.dirname, 'pom.xml')],
        'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies',
        ...[`-Dstorm.part=${part}`, `-Dstorm.version=${VERSION}`],
        ...['-DincludeScope=runtime', `-DoutputDirectory=${partial}`],
      ],
      { stdio: ['ignore', 2, 2] },
    );
    if (status !== 0) throw new Error(`Maven could not fetch ${part} ${VERSION}.`);
    if (!existsSync(folder)) renameSync(partial, folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}
