// Finds a real VS Code, and runs a project of test/editor/vitest.config.ts in it.
//
//   node scripts/in-editor.mjs tests|screenshots [vitest's filters]
//
// KLAIM_EDITOR=desktop or KLAIM_EDITOR=code-server overrides the choice of host.
import { spawnSync } from 'node:child_process';
import { installCodeServer, programOnPath } from './code-server.mjs';
import { downloadDesktop, hasDisplay } from './desktop.mjs';

const OLDEST_SUPPORTED = '1.100.3';
const LOOPBACK_ONLY = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

async function findHost(choice = process.env.KLAIM_EDITOR) {
  if (choice && !['desktop', 'code-server'].includes(choice))
    throw new Error(`KLAIM_EDITOR must be desktop or code-server, not '${choice}'.`);
  if (choice ? choice === 'desktop' : hasDisplay()) {
    try {
      return { kind: 'desktop', executable: await downloadDesktop(OLDEST_SUPPORTED) };
    } catch (error) {
      if (choice) throw error;
      console.error(`Desktop VS Code cannot be had: ${error.message}`);
    }
  }
  return { kind: 'code-server', browser: programOnPath('chromium'), entry: installCodeServer() };
}

function run([command, ...args], options) {
  return spawnSync(command, args, options).status ?? 1;
}

/** Chromium probes the network whatever its flags say, so it is cut off where we have the right to. */
function isolation(host) {
  if (host.kind !== 'code-server') return [];
  if (run([...LOOPBACK_ONLY, 'true']) === 0) return LOOPBACK_ONLY;
  console.error('The browser keeps its network: cutting it off takes Linux, root and iproute2.');
  return [];
}

const [project, ...filters] = process.argv.slice(2);
const host = await findHost();
console.error(`The editor's host is ${host.kind}.`);
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'];
process.exitCode = run(
  [
    ...isolation(host),
    ...vitest,
    '--config=test/editor/vitest.config.ts',
    `--project=${project}`,
    ...filters,
  ],
  { stdio: 'inherit', env: { ...process.env, KLAIM_EDITOR_HOST: JSON.stringify(host) } },
);
