import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { clusterHome } from './confinement.mjs';
import { postgresPrograms, programPath } from './programs.mjs';

/** Also where its socket is. */
export const postgresFolder = () => join(clusterHome(), 'postgres');

export const postgresLog = () => join(postgresFolder(), 'postgres.log');

export function newPostgresUrl() {
  return `postgres://klaim:${randomBytes(12).toString('hex')}@127.0.0.1:5432/postgres`;
}

export async function startPostgres(url) {
  await create(postgresFolder(), url);
  await control(postgresFolder(), 'start');
}

/** As after a crash: connections break, and the server recovers from its log. */
export async function restartPostgres() {
  await control(postgresFolder(), 'restart', '--mode=immediate');
}

/** A second server, with a certificate of its own for `localhost`. `postgres` is reached only with TLS, `plain` only without. */
export async function startSecurePostgres(url) {
  const folder = join(clusterHome(), 'secure-postgres');
  await create(folder, url, 'ssl = on');
  await runIn(folder, programPath('openssl', 'openssl'), [
    ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'],
    ...['-subj', '/CN=localhost', '-keyout', 'data/server.key', '-out', 'data/server.crt'],
  ]);
  writeFileSync(
    join(folder, 'data/pg_hba.conf'),
    'hostnossl plain all all scram-sha-256\nhostssl postgres all all scram-sha-256\n',
  );
  await control(folder, 'start');
  return { certificate: join(folder, 'data/server.crt'), stop: () => control(folder, 'stop') };
}

/** PgBouncer in transaction mode at `port`, before the server at `url`. It ends with the cluster. */
export async function startPgBouncer(url, port) {
  const { username, password, hostname, port: serverPort } = new URL(url);
  const folder = join(clusterHome(), `pgbouncer-${port}`);
  ownedFolder(folder, {
    users: `"${username}" "${password}"\n`,
    'pgbouncer.ini': [
      ...['[databases]', `* = host=${hostname} port=${serverPort}`, '[pgbouncer]', 'pool_mode = transaction'],
      ...[`listen_addr = ${hostname}`, `listen_port = ${port}`, 'unix_socket_dir ='],
      ...['auth_type = scram-sha-256', 'auth_file = users', 'logfile = log', 'pidfile = pid', ''],
    ].join('\n'),
  });
  await runIn(folder, programPath('pgbouncer', 'pgbouncer', ['/usr/sbin']), ['--daemon', 'pgbouncer.ini']);
}

async function create(folder, url, settings = '') {
  const { username, password, hostname, port } = new URL(url);
  ownedFolder(folder, { password });
  await runIn(folder, postgresPrograms().initdb, [
    ...['--pgdata=data', `--username=${username}`, '--pwfile=password', '--auth=scram-sha-256'],
    ...['--encoding=UTF8', '--locale=C', '--no-sync'],
  ]);
  appendFileSync(
    join(folder, 'data/postgresql.conf'),
    `listen_addresses = '${hostname}'\nport = ${port}\nunix_socket_directories = '${folder}'\n${settings}\n`,
  );
}

function ownedFolder(folder, files) {
  const { uid = -1, gid = -1 } = owner();
  mkdirSync(folder, { mode: 0o700 });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  for (const name of ['.', ...Object.keys(files)]) chownSync(join(folder, name), uid, gid);
}

function control(folder, ...args) {
  return runIn(folder, postgresPrograms().pgCtl, [...args, '--pgdata=data', '--log=postgres.log', '--wait']);
}

function runIn(cwd, program, args) {
  return promisify(execFile)(program, args, { cwd, env: { PATH: process.env.PATH }, ...owner() });
}

/** PostgreSQL and PgBouncer refuse to run as root. */
function owner() {
  if (process.getuid() !== 0) return {};
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: idOf('-u'), gid: idOf('-g') };
}
