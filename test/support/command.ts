import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from './files.js';

export const BIN = join(ROOT, 'dist/klaim.cjs');

/** The built command, still running. */
export function start(args, { cwd = ROOT, env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...process.env, ...env } });
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
  // A command that refuses its input closes the pipe.
  child.stdin.on('error', () => undefined);
  const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, ...seen }));
  const until = async (isThere) => {
    while (!isThere(seen)) {
      const next = await Promise.race([once(child.stdout, 'data'), once(child.stderr, 'data'), ended]);
      if (!Array.isArray(next) && !isThere(seen)) throw new Error(`It ended first: ${JSON.stringify(next)}`);
    }
  };
  return { child, seen, ended, until };
}

export function klaim(args, { stdin = '', ...options } = {}) {
  const { child, ended } = start(args, options);
  child.stdin.end(stdin);
  return ended;
}
