// The cluster that scripts/in-cluster.mjs has started around the tests.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clusterHome } from '../../scripts/cluster/confinement.mjs';
import { postgresFolder, postgresLog, restartPostgres } from '../../scripts/cluster/postgres.mjs';
import { processes, stop, until } from '../../scripts/cluster/processes.mjs';
import * as storm from '../../scripts/cluster/storm.mjs';

export { restartPostgres };
export { NIMBUS, taskPids, workerPids } from '../../scripts/cluster/storm.mjs';

const LOGS = join(clusterHome(), 'logs');

/** With the password. */
export const POSTGRES = process.env.KLAIM_POSTGRES as string;

/** A PATH on which a supervisor finds all that it needs, except `node`. */
export const PATH_WITHOUT_NODE: string = storm.pathWithoutNode();

/** As `kill -9` does, to the server and all its children. Then it is started again. */
export async function crashPostgres() {
  const server = Number.parseInt(readFileSync(join(postgresFolder(), 'data/postmaster.pid'), 'utf8'));
  const family = processes().filter(({ pid, parent }) => pid === server || parent === server);
  await stop(
    family.map(({ pid }) => pid),
    'SIGKILL',
  );
  await until(
    () =>
      restartPostgres().then(
        () => true,
        () => false,
      ),
    'PostgreSQL to start',
  );
}

export async function restartNimbus() {
  await storm.stopDaemon('nimbus');
  await storm.startDaemon('nimbus');
}

/**
 * `env` is laid over the usual environment, and `undefined` removes a variable. The workers are killed too,
 * or they would keep the old one.
 */
export async function restartSupervisor({ env = {} }: { env?: Record<string, string | undefined> } = {}) {
  await storm.stopDaemon('supervisor');
  await stop(storm.workerPids(), 'SIGKILL');
  await storm.startSupervisor(env);
}

/** Runs `use` while a second Nimbus, which wants SASL, listens at `address`. */
export async function withSecureNimbus(use: (address: string) => unknown) {
  await storm.startDaemon('secure-nimbus');
  try {
    await use(storm.SECURE_NIMBUS);
  } finally {
    await storm.stopDaemon('secure-nimbus');
  }
}

/** Of every worker so far, with what its subprocesses logged. */
export function workerLogs() {
  return logsIn(join(LOGS, 'workers-artifacts'), true);
}

/** Of ZooKeeper, Nimbus, the supervisor and PostgreSQL. */
export function daemonLogs() {
  return logsIn(LOGS, false) + readFileSync(postgresLog(), 'utf8');
}

function logsIn(folder: string, recursive: boolean) {
  if (!existsSync(folder)) return '';
  return readdirSync(folder, { recursive, encoding: 'utf8' })
    .filter((name) => /\.(log|out|err)$/.test(name))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('');
}
