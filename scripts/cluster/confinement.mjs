// Storm listens on every interface, asks for no password, and runs whatever is submitted. So it gets a
// network with nothing but loopback, and a process tree that ends with the command.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';

const MARK = 'sklaim-cluster';

// The shell stays as the first process, which has to collect the orphans.
const FIRST_PROCESS = `PATH="$PATH:/usr/sbin:/sbin" ip link set lo up &&
  { hostname localhost; mount -t tmpfs tmpfs /dev/shm; "$@"; }; exit $?`;

/** The words to put before a command to confine it. Throws where that cannot be done. */
export function confinement() {
  const asUser = process.getuid?.() === 0 ? [] : ['--map-current-user', '--keep-caps'];
  const words = [
    ...['setpriv', '--pdeathsig=KILL', 'unshare', ...asUser],
    ...['--net', '--pid', '--ipc', '--uts', '--fork', '--mount-proc', '--kill-child'],
    ...['bash', '-c', FIRST_PROCESS, MARK],
  ];
  const trial = spawnSync(words[0], [...words.slice(1), 'true'], { encoding: 'utf8' });
  if (trial.status === 0) return words;
  throw new Error(
    'Refusing to start the cluster: Storm runs whatever anyone sends it, and it cannot be cut off from the network here.\n' +
      'That takes Linux, util-linux, iproute2, and either root or user namespaces.\n' +
      (trial.error?.message ?? trial.stderr.trim()),
  );
}

/** The cluster's folder. Throws outside the confinement, so that nothing is started or stopped there. */
export function clusterHome() {
  const home = process.env.KLAIM_CLUSTER;
  const isConfined = () =>
    readFileSync('/proc/1/cmdline', 'utf8').split('\0').includes(MARK) &&
    Object.keys(networkInterfaces()).join() === 'lo';
  if (!home || !isConfined())
    throw new Error('This needs the test cluster: use `npm run test:storm` or scripts/in-cluster.mjs.');
  return home;
}
