// Runs a command beside a throwaway Storm cluster and PostgreSQL, and stops them all when it ends.
//
//   node scripts/in-cluster.mjs [--postgres-only | --no-storm] [--tuned=false] COMMAND…
//
// The command finds them through KLAIM_NIMBUS and KLAIM_POSTGRES. Workers are tuned to start quickly, and
// topologies get defaults that they must override; --tuned=false gives Storm's and the JVM's own.
// A Kafka broker starts when cluster/kafka.mjs is asked for one, except with --postgres-only.
// KLAIM_KEEP_CLUSTER=1 keeps the logs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { confinement } from './cluster/confinement.mjs';
import { kafkaJars } from './cluster/jars.mjs';
import { postgresPrograms } from './cluster/programs.mjs';
import { writeStormHome } from './cluster/storm-home.mjs';

const USAGE = 'Usage: node scripts/in-cluster.mjs [--postgres-only | --no-storm] [--tuned=false] COMMAND…';

async function runInCluster(args) {
  const start = args.findIndex((arg) => !arg.startsWith('--'));
  const options = args.slice(0, start);
  if (start < 0 || !options.every((option) => /^--(postgres-only|no-storm|tuned=(true|false))$/.test(option)))
    throw new Error(USAGE);
  const [unshare, ...confined] = confinement();
  postgresPrograms();

  const home = mkdtempSync(join(tmpdir(), 'sklaim-cluster-'));
  try {
    // Under root, PostgreSQL runs as another user.
    chmodSync(home, 0o711);
    if (!options.includes('--postgres-only')) {
      // There is no network inside.
      symlinkSync(kafkaJars(), join(home, 'kafka-lib'));
      if (!options.includes('--no-storm')) writeStormHome(home, !options.includes('--tuned=false'));
    }
    const inside = [process.execPath, join(import.meta.dirname, 'cluster/inside.mjs'), ...args.slice(start)];
    const child = spawn(unshare, [...confined, ...inside], {
      stdio: 'inherit',
      env: { ...process.env, KLAIM_CLUSTER: home },
    });
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill('SIGKILL'));
    const [status] = await once(child, 'exit');
    return status ?? 1;
  } finally {
    if (process.env.KLAIM_KEEP_CLUSTER) console.error(`The cluster's files are kept in ${home}.`);
    else rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

process.exitCode = await runInCluster(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  return 2;
});
