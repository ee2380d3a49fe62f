import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { clusterHome } from './confinement.mjs';
import { postgresPrograms } from './programs.mjs';

const folder = () => join(clusterHome(), 'postgres');

export const postgresLog = () => join(folder(), 'postgres.log');

export function newPostgresUrl() {
  return `postgres://klaim:${randomBytes(12).toString('hex')}@127.0.0.1:5432/postgres`;
}

export async function startPostgres(url) {
  const { username, password, hostname, port } = new URL(url);
  const { uid = -1, gid = -1 } = owner();
  mkdirSync(folder());
  chownSync(folder(), uid, gid);
  writeFileSync(join(folder(), 'password'), password, { mode: 0o600 });
  chownSync(join(folder(), 'password'), uid, gid);
  await run(postgresPrograms().initdb, [
    ...['--pgdata=data', `--username=${username}`, '--pwfile=password', '--auth=scram-sha-256'],
    ...['--encoding=UTF8', '--locale=C', '--no-sync'],
  ]);
  appendFileSync(
    join(folder(), 'data/postgresql.conf'),
    `listen_addresses = '${hostname}'\nport = ${port}\nunix_socket_directories = ''\n`,
  );
  await control('start');
}

/** As after a crash: connections break, and the server recovers from its log. */
export async function restartPostgres() {
  await control('restart', '--mode=immediate');
}

function control(...args) {
  return run(postgresPrograms().pgCtl, [...args, '--pgdata=data', `--log=${postgresLog()}`, '--wait']);
}

function run(program, args) {
  return promisify(execFile)(program, args, { cwd: folder(), env: { PATH: process.env.PATH }, ...owner() });
}

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid() !== 0) return {};
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: idOf('-u'), gid: idOf('-g') };
}
