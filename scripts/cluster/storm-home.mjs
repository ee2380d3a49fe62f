// Lays out a folder as a Storm installation for one machine.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stormJars } from './jars.mjs';
import { programPath } from './programs.mjs';

export const PORTS = { zookeeper: 2181, nimbus: 6627, secureNimbus: 6637 };

/** These trade top speed for a quick start. */
export const QUICK_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData'];

/** What the supervisor runs, and where Debian has it. Node is kept apart, so that a test can take it away. */
const TOOLS = {
  java: 'openjdk-17-jdk-headless',
  bash: 'bash',
  id: 'coreutils',
  kill: 'procps',
  ps: 'procps',
};

const QUICK_WORKERS = {
  'worker.childopts': ['-Xmx%HEAP-MEM%m', ...QUICK_JVM].join(' '),
};

/** A cluster may have any of these as its default, so a topology must not rely on Storm's. */
const ADVERSE_DEFAULTS = {
  'topology.acker.executors': 0,
  'topology.enable.message.timeouts': false,
  'topology.max.task.parallelism': 1,
  'topology.tasks': 1,
  'topology.max.spout.pending': 1,
  'topology.tick.tuple.freq.secs': 1,
};

export function writeStormHome(home, tuned) {
  for (const folder of ['conf', 'log4j2', 'tools']) mkdirSync(join(home, folder));
  for (const [tool, debianPackage] of Object.entries(TOOLS))
    symlinkSync(programPath(tool, debianPackage), join(home, 'tools', tool));
  symlinkSync(stormJars('storm-server'), join(home, 'lib'));
  symlinkSync(stormJars('storm-client'), join(home, 'lib-worker'));

  const files = {
    'conf/storm.yaml': JSON.stringify(
      { ...stormConfig(home), ...(tuned && { ...QUICK_WORKERS, ...ADVERSE_DEFAULTS }) },
      null,
      2,
    ),
    'conf/secure.yaml': JSON.stringify({ ...stormConfig(home), ...secureNimbusConfig(home) }, null, 2),
    'conf/jaas.conf':
      'StormServer { org.apache.storm.shade.org.apache.zookeeper.server.auth.DigestLoginModule required; };',
    'conf/zoo.cfg': [
      `dataDir=${join(home, 'zookeeper')}`,
      `clientPort=${PORTS.zookeeper}`,
      'clientPortAddress=127.0.0.1',
      'admin.enableServer=false',
      'forceSync=no',
      'minSessionTimeout=1000',
    ].join('\n'),
    'log4j2/cluster.xml': logConfig('${sys:daemon.log}'),
    'log4j2/worker.xml': logConfig('${sys:workers.artifacts}/${sys:storm.id}/${sys:worker.port}/worker.log'),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, name), `${text}\n`);
}

function stormConfig(home) {
  return {
    'storm.zookeeper.servers': ['127.0.0.1'],
    'storm.zookeeper.port': PORTS.zookeeper,
    'storm.local.hostname': '127.0.0.1',
    'storm.local.dir': join(home, 'storm'),
    'nimbus.seeds': ['127.0.0.1'],
    'nimbus.thrift.port': PORTS.nimbus,
    'supervisor.slots.ports': [6700, 6701],
    'nimbus.monitor.freq.secs': 1,
    // Tests restart the one supervisor, which would get it blacklisted.
    'blacklist.scheduler.tolerance.count': 1_000_000,
    'supervisor.monitor.frequency.secs': 1,
    'supervisor.heartbeat.frequency.secs': 1,
    'supervisor.worker.shutdown.sleep.secs': 1,
    'task.refresh.poll.secs': 1,
    'topology.worker.logwriter.childopts': ['-Xmx64m', ...QUICK_JVM].join(' '),
  };
}

function secureNimbusConfig(home) {
  return {
    'storm.zookeeper.root': '/secure',
    'storm.local.dir': join(home, 'secure'),
    'nimbus.thrift.port': PORTS.secureNimbus,
    'storm.thrift.transport': 'org.apache.storm.security.auth.digest.DigestSaslTransportPlugin',
    'java.security.auth.login.config': join(home, 'conf/jaas.conf'),
  };
}

function logConfig(file) {
  return `<Configuration>
  <Appenders>
    <File name="file" fileName="${file}">
      <PatternLayout charset="UTF-8" pattern="%d{HH:mm:ss.SSS} %p %c{1} %m%n"/>
    </File>
  </Appenders>
  <Loggers><Root level="info"><AppenderRef ref="file"/></Root></Loggers>
</Configuration>`;
}
