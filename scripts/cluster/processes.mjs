// The processes of the cluster. Its PID namespace holds no others but the command's own.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { clusterHome } from './confinement.mjs';

const PATIENCE_MS = 90_000;

/** The living processes, as { pid, parent, words }. */
export function processes() {
  clusterHome();
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
        const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
        return words[0] ? [{ pid: Number(pid), parent: Number(parent), words }] : [];
      } catch {
        // It ended in the meantime.
        return [];
      }
    });
}

export const listens = (port) =>
  ['tcp', 'tcp6'].some((table) =>
    new RegExp(`:${port.toString(16).padStart(4, '0')} 0+:0000 0A`, 'i').test(
      readFileSync(`/proc/net/${table}`, 'utf8'),
    ),
  );

export async function stop(pids, signal) {
  const alive = () => processes().filter(({ pid }) => pids.includes(pid));
  for (const { pid } of alive()) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
  await until(() => alive().length === 0, `the end of process ${pids.join(', ')}`);
}

export async function until(condition, what) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(100);
  }
}
