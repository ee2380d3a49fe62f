import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export function programPath(name, debianPackage, otherFolders = []) {
  const folder = [...(process.env.PATH ?? '').split(delimiter), ...otherFolders].find((candidate) =>
    existsSync(join(candidate, name)),
  );
  if (!folder) throw new Error(`The test cluster needs '${name}'. On Debian it is in ${debianPackage}.`);
  return join(folder, name);
}

/** Debian keeps the server's programs off the PATH. */
export function postgresPrograms() {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = versions.sort((a, b) => b - a).map((version) => join(DEBIAN_POSTGRES, version, 'bin'));
  return {
    initdb: programPath('initdb', 'postgresql', folders),
    pgCtl: programPath('pg_ctl', 'postgresql', folders),
  };
}
