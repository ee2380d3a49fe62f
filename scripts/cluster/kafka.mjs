// One Kafka broker, which starts when it is first needed. All that is known of it is in the cluster's folder, so any
// process may call these. It ends with the cluster.
import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { clusterHome } from './confinement.mjs';
import { listens, processes, stop, until } from './processes.mjs';
import { programPath } from './programs.mjs';
import { QUICK_JVM } from './storm-home.mjs';

const CONTROLLER = '127.0.0.1:9093';
const MAIN_CLASS = 'kafka.Kafka';

/** By what each listener asks for. Those with a login take PLAIN and both SCRAMs. */
export const BROKER = {
  plain: '127.0.0.1:9092',
  tls: 'localhost:9094',
  login: '127.0.0.1:9095',
  tlsAndLogin: 'localhost:9096',
};
const PROTOCOLS = { plain: 'PLAINTEXT', tls: 'SSL', login: 'SASL_PLAINTEXT', tlsAndLogin: 'SASL_SSL' };

const inFolder = (...names) => join(clusterHome(), 'kafka', ...names);
const run = (program, args) => promisify(execFile)(program, args, { cwd: inFolder() });
const brokerPids = () =>
  processes()
    .filter(({ words }) => words.includes(MAIN_CLASS))
    .map(({ pid }) => pid);

/** The program and the first arguments for running a class with Kafka's jars. */
export function java() {
  const jars = join(clusterHome(), 'kafka-lib');
  if (!existsSync(jars)) throw new Error('There is no Kafka with --postgres-only. Use --no-storm.');
  return [programPath('java', 'openjdk-17-jdk-headless'), [...QUICK_JVM, '-Xmx512m', '-cp', `${jars}/*`]];
}

/** The environment in which `klaim` trusts the broker and logs in. The broker must have been started. */
export function kafkaLogin() {
  return {
    KLAIM_KAFKA_USER: 'klaim',
    KLAIM_KAFKA_PASSWORD: readFileSync(inFolder('password'), 'utf8'),
    KLAIM_KAFKA_CA: inFolder('broker.crt'),
  };
}

/** Resolves once the broker takes connections. After `killKafka` it comes back with its topics. */
export async function startKafka() {
  const [program, args] = java();
  // Of several callers at once, only one makes a folder.
  if (mkdirSync(inFolder(), { recursive: true })) await create();
  await until(() => existsSync(inFolder('created')), 'Kafka to be set up');
  const turn = readFileSync(inFolder('created'), 'utf8');
  if (mkdirSync(inFolder(`start-${turn}`), { recursive: true })) {
    const output = openSync(inFolder('kafka.log'), 'a');
    const options = { cwd: inFolder(), env: {}, stdio: ['ignore', output, output], detached: true };
    spawn(program, [...args, MAIN_CLASS, 'server.properties'], options).unref();
    closeSync(output);
  }
  const ports = Object.values(BROKER).map((address) => Number(address.split(':')[1]));
  await until(() => ports.every(listens), `Kafka to start (see ${inFolder('kafka.log')})`);
}

/** As `kill -9` does. */
export async function killKafka() {
  await stop(brokerPids(), 'SIGKILL');
  writeFileSync(inFolder('created'), String(Number(readFileSync(inFolder('created'), 'utf8')) + 1));
}

export async function restartKafka() {
  await killKafka();
  await startKafka();
}

async function create() {
  const password = randomBytes(12).toString('hex');
  writeFileSync(inFolder('password'), password);
  await run(programPath('openssl', 'openssl'), [
    ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'],
    ...['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'],
    ...['-keyout', 'broker.key', '-out', 'broker.crt'],
  ]);
  const pem = ['broker.key', 'broker.crt'].map((name) => readFileSync(inFolder(name), 'utf8'));
  writeFileSync(inFolder('broker.pem'), pem.join(''));
  const lines = Object.entries(settings(password)).map(([key, value]) => `${key}=${value}\n`);
  writeFileSync(inFolder('server.properties'), lines.join(''));
  const [program, args] = java();
  await run(program, [
    ...[...args, 'kafka.tools.StorageTool', 'format', '--config', 'server.properties'],
    `--cluster-id=${randomBytes(16).toString('base64url')}`,
    ...[256, 512].flatMap((bits) => ['--add-scram', `SCRAM-SHA-${bits}=[name=klaim,password=${password}]`]),
  ]);
  writeFileSync(inFolder('created'), '0');
}

function settings(password) {
  const listeners = Object.entries(BROKER).map(([name, address]) => `${PROTOCOLS[name]}://${address}`);
  const modules = 'org.apache.kafka.common.security';
  const logins = ['sasl_plaintext', 'sasl_ssl'].flatMap((listener) =>
    Object.entries({
      plain: `${modules}.plain.PlainLoginModule required user_klaim="${password}";`,
      'scram-sha-256': `${modules}.scram.ScramLoginModule required;`,
      'scram-sha-512': `${modules}.scram.ScramLoginModule required;`,
    }).map(([mechanism, module]) => [`listener.name.${listener}.${mechanism}.sasl.jaas.config`, module]),
  );
  return {
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@${CONTROLLER}`,
    'controller.listener.names': 'CONTROLLER',
    listeners: [...listeners, `CONTROLLER://${CONTROLLER}`].join(),
    'listener.security.protocol.map': [
      'CONTROLLER:PLAINTEXT',
      ...Object.values(PROTOCOLS).map((name) => `${name}:${name}`),
    ].join(),
    'log.dirs': 'data',
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': 'broker.pem',
    'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
    ...Object.fromEntries(logins),
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    // These make it start, and come back after a kill, in a few seconds.
    'transaction.state.log.num.partitions': 1,
    'num.network.threads': 1,
    'log.cleaner.dedupe.buffer.size': 4 << 20,
    'broker.heartbeat.interval.ms': 300,
    'broker.session.timeout.ms': 4000,
  };
}
