import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { programPath } from './programs.mjs';

/** `storm-server` or `storm-client`. */
export const stormJars = (part) => jars('storm', part, '2.8.3');

export const kafkaJars = () => jars('kafka', 'kafka_2.13', '4.1.1');

/** Fetches a part of an Apache project into the user's cache, once, and gives the folder of jars. */
function jars(project, part, version) {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');
  const folder = join(cache, 'sklaim', `${project}-${version}`, part);
  if (!existsSync(folder)) fetchJars(project, part, version, folder);
  return folder;
}

function fetchJars(project, part, version, folder) {
  const maven = programPath('mvn', 'maven');
  console.error(`Fetching ${part} ${version} into ${folder}…`);
  mkdirSync(dirname(folder), { recursive: true });
  // An interrupted fetch must not look like a finished one.
  const partial = mkdtempSync(`${folder}-`);
  try {
    const { status } = spawnSync(
      maven,
      [
        ...['--quiet', '--batch-mode', '--file', join(import.meta.dirname, 'pom.xml')],
        'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies',
        ...[`-Dwanted.project=${project}`, `-Dwanted.part=${part}`, `-Dwanted.version=${version}`],
        ...['-DincludeScope=runtime', `-DoutputDirectory=${partial}`],
      ],
      { stdio: ['ignore', 2, 2] },
    );
    if (status !== 0) throw new Error(`Maven could not fetch ${part} ${version}.`);
    if (!existsSync(folder)) renameSync(partial, folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}
