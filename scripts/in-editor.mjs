// Finds a real VS Code, and runs a project of test/editor/vitest.config.ts in it.
//
//   node scripts/in-editor.mjs tests|cluster|screenshots [vitest's filters]
//
// The project cluster runs beside the Storm and PostgreSQL of scripts/in-cluster.mjs.
// KLAIM_EDITOR=desktop or KLAIM_EDITOR=code-server overrides the choice of host.
// KLAIM_CODE_SERVER=DIR takes the code-server of a conda environment, such as a newer one from
//
//   micromamba create -y -p DIR -c conda-forge code-server
import { spawnSync } from 'node:child_process';
import { codeServerIn, installCodeServer, programOnPath } from './code-server.mjs';
import { downloadDesktop, hasDisplay } from './desktop.mjs';

const OLDEST_SUPPORTED = '1.100.3';
const LOOPBACK_ONLY = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const IN_CLUSTER = [process.execPath, 'scripts/in-cluster.mjs'];

async function findHost({ KLAIM_EDITOR: choice, KLAIM_CODE_SERVER: folder }) {
  if (choice && !['desktop', 'code-server'].includes(choice))
    throw new Error(`KLAIM_EDITOR must be desktop or code-server, not '${choice}'.`);
  if (choice ? choice === 'desktop' : !folder && hasDisplay()) {
    try {
      return { kind: 'desktop', executable: await downloadDesktop(OLDEST_SUPPORTED) };
    } catch (error) {
      if (choice) throw error;
      console.error(`Desktop VS Code cannot be had: ${error.message}`);
    }
  }
  const browser = programOnPath('chromium');
  return { kind: 'code-server', browser, server: folder ? codeServerIn(folder) : installCodeServer() };
}

function run([command, ...args], options) {
  return spawnSync(command, args, options).status ?? 1;
}

/** Chromium probes the network whatever its flags say, so it is cut off where we have the right to. */
function isolation(host, project) {
  if (project === 'cluster') return IN_CLUSTER;
  if (host.kind !== 'code-server') return [];
  if (run([...LOOPBACK_ONLY, 'true']) === 0) return LOOPBACK_ONLY;
  console.error('The browser keeps its network: cutting it off takes Linux, root and iproute2.');
  return [];
}

const [project, ...filters] = process.argv.slice(2);
// A desktop's display may be out of reach from inside the cluster's network.
const host = await findHost(
  project === 'cluster' ? { ...process.env, KLAIM_EDITOR: 'code-server' } : process.env,
);
console.error(`The editor's host is ${host.kind}.`);
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'];
process.exitCode = run(
  [
    ...isolation(host, project),
    ...vitest,
    '--config=test/editor/vitest.config.ts',
    `--project=${project}`,
    ...filters,
  ],
  { stdio: 'inherit', env: { ...process.env, KLAIM_EDITOR_HOST: JSON.stringify(host) } },
);
