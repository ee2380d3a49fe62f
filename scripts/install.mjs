// Installs the dependencies, unless node_modules already matches the lock file.
import { existsSync, readFileSync } from 'node:fs';
import { npm } from './npm.mjs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function isCurrent() {
  // npm writes this record last, so an interrupted install has none.
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

if (!isCurrent()) {
  console.error('Installing the dependencies…');
  // No dependency needs its install script, and our own `prepare` would come back here.
  npm('ci --include=dev --ignore-scripts --no-audit --no-fund');
}
