// What scripts/in-cluster.mjs runs in the confinement. When it exits, the kernel ends every daemon and worker.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { clusterHome } from './confinement.mjs';
import { newPostgresUrl, startPostgres } from './postgres.mjs';
import { NIMBUS, startStorm } from './storm.mjs';

const [command, ...args] = process.argv.slice(2);
const hasStorm = existsSync(join(clusterHome(), 'lib'));

process.env.KLAIM_POSTGRES = newPostgresUrl();
if (hasStorm) process.env.KLAIM_NIMBUS = NIMBUS;
else delete process.env.KLAIM_NIMBUS;

try {
  await Promise.all([startPostgres(process.env.KLAIM_POSTGRES), hasStorm && startStorm()]);
  const [status] = await once(spawn(command, args, { stdio: 'inherit' }), 'exit');
  process.exit(status ?? 1);
} catch (error) {
  console.error(error.message);
  process.exit(2);
}
