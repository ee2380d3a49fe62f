// Starts and stops Storm's daemons. All that it knows is in the cluster's folder, so any process may call it.
import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { clusterHome } from './confinement.mjs';
import { listens, processes, stop, until } from './processes.mjs';
import { PORTS, QUICK_JVM } from './storm-home.mjs';

export const NIMBUS = `127.0.0.1:${PORTS.nimbus}`;
export const SECURE_NIMBUS = `127.0.0.1:${PORTS.secureNimbus}`;

const WORKER = 'org.apache.storm.daemon.worker.Worker';
const LOG_WRITER = 'org.apache.storm.LogWriter';

const inHome = (...names) => join(clusterHome(), ...names);

/** Each daemon's arguments to Java, and how to tell from its new log lines that it is ready. */
const DAEMONS = {
  zookeeper: {
    args: ['org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain', 'conf/zoo.cfg'],
    isReady: () => listens(PORTS.zookeeper),
  },
  nimbus: {
    args: ['org.apache.storm.daemon.nimbus.Nimbus'],
    isReady: (log) => listens(PORTS.nimbus) && log.includes('Accepting leadership'),
  },
  'secure-nimbus': {
    args: ['-Dstorm.conf.file=secure.yaml', 'org.apache.storm.daemon.nimbus.Nimbus'],
    isReady: () => listens(PORTS.secureNimbus),
  },
  supervisor: {
    args: ['org.apache.storm.daemon.supervisor.Supervisor'],
    isReady: (log) => log.includes('Starting supervisor with id'),
  },
};

export async function startStorm() {
  await startDaemon('zookeeper');
  await Promise.all([startDaemon('nimbus'), startSupervisor()]);
}

/** `changes` are laid over its usual environment, which workers inherit. `undefined` removes a variable. */
export function startSupervisor(changes = {}) {
  return startDaemon('supervisor', {
    PATH: `${dirname(process.execPath)}:${pathWithoutNode()}`,
    PGPASSWORD: new URL(process.env.KLAIM_POSTGRES).password,
    ...changes,
  });
}

export function pathWithoutNode() {
  return inHome('tools');
}

export async function startDaemon(name, env = {}) {
  const { args, isReady } = DAEMONS[name];
  const log = inHome('logs', `${name}.log`);
  mkdirSync(dirname(log), { recursive: true });
  const output = openSync(log, 'a');
  const earlier = statSync(log).size;
  const daemon = spawn(
    inHome('tools/java'),
    [
      ...[...QUICK_JVM, '-Xmx512m', '-cp', `${inHome('lib/*')}:${inHome('conf')}`],
      ...[`-Dstorm.home=${inHome()}`, `-Dstorm.log.dir=${inHome('logs')}`, `-Ddaemon.log=${log}`],
      `-Dlog4j.configurationFile=${inHome('log4j2/cluster.xml')}`,
      ...args,
    ],
    {
      cwd: inHome(),
      env: { PATH: pathWithoutNode(), HOME: inHome(), LANG: 'C', ...env },
      stdio: ['ignore', output, output],
      detached: true,
    },
  );
  closeSync(output);
  daemon.unref();
  writeFileSync(inHome(`${name}.pid`), String(daemon.pid));
  await until(() => {
    const lines = readFileSync(log).subarray(earlier).toString();
    if (daemon.exitCode !== null) throw new Error(`The ${name} did not start:\n${lines.slice(-4000)}`);
    return isReady(lines);
  }, `the ${name} to start`);
}

/** SIGTERM lets a daemon leave ZooKeeper, so that its successor need not wait for a timeout. */
export function stopDaemon(name) {
  return stop([Number(readFileSync(inHome(`${name}.pid`), 'utf8'))], 'SIGTERM');
}

/** A worker's JVM is the child of another that copies its output, and has the same words at its end. */
export function workerPids() {
  return processes()
    .filter(({ words }) => words.includes(WORKER) && !words.includes(LOG_WRITER))
    .map(({ pid }) => pid);
}

export function taskPids() {
  const workers = workerPids();
  return processes()
    .filter(({ parent, words }) => workers.includes(parent) && /(^|\/)node$/.test(words[0]))
    .map(({ pid }) => pid);
}
