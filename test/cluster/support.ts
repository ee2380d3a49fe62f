import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, vi } from 'vitest';
import { clusterHome } from '../../scripts/cluster/confinement.mjs';
import { startPgBouncer } from '../../scripts/cluster/postgres.mjs';
import { Nimbus } from '../../server/src/storm/nimbus.js';
import { klaim, start } from '../support/command.js';
import { scratch } from '../support/files.js';
import { daemonLogs, NIMBUS, POSTGRES, taskPids, workerLogs } from './cluster.js';

export const newName = () => `test_${randomBytes(4).toString('hex')}`;

/** Rows as arrays, read as any user could. */
export async function sql(text, values, url = POSTGRES) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query({ text, values, rowMode: 'array' })).rows;
  } finally {
    await client.end();
  }
}

/** `POSTGRES` with some parts of the URL changed. */
export const postgresWith = (parts) => Object.assign(new URL(POSTGRES), parts).href;

/** The URL of a new PgBouncer in transaction mode. */
export async function pooledAt(port) {
  const url = postgresWith({ port });
  await startPgBouncer(POSTGRES, port);
  await eventually(() => sql('SELECT 1', [], url).catch(() => false));
  return url;
}

export const isAlive = async (name) => (await new Nimbus(NIMBUS).topology(name)) !== undefined;

export const eventually = (isThere) => vi.waitUntil(isThere, { timeout: 120_000, interval: 100 });

/** A folder with `a.klaim` and a name for its run. Whatever of it is still going when the test ends is stopped. */
export function project(files) {
  const [cwd, name] = [scratch(files), newName()];
  const stored = ['a.klaim', '--db', POSTGRES, '--name', name];
  const submission = (options) => ['submit', ...stored, '--nimbus', NIMBUS, '--workers', '2', ...options];
  if (process.env.KLAIM_NIMBUS) onTestFinished(() => new Nimbus(NIMBUS).kill(name));
  return {
    cwd,
    name,
    run: (options = [], stdin = '') => klaim(['run', ...stored, ...options], { cwd, stdin }),
    submit: (options = [], stdin = '', env = {}) => klaim(submission(options), { cwd, stdin, env }),
    status: (...options) => klaim(['status', ...stored.slice(1), ...options]),
    kill: (...options) => klaim(['kill', name, '--nimbus', NIMBUS, ...options]),
    begin: (...options) => {
      const running = start(submission(options), { cwd });
      onTestFinished(() => void running.child.kill('SIGKILL'));
      return running;
    },
  };
}

/** Every row of a run's tables. */
export async function contentsOf(name) {
  const tables = await sql('SELECT tablename FROM pg_tables WHERE schemaname = $1 ORDER BY 1', [name]);
  const rows = tables.map(([table]) => `SELECT '${table}', stored::text FROM ${name}.${table} AS stored`);
  return sql(`${rows.join(' UNION ALL ')} ORDER BY 1, 2`);
}

/** All that Storm holds or shows of a topology that is going: config, upload, command lines and logs. */
export async function exposedBy(name) {
  const nimbus = new Nimbus(NIMBUS);
  const stored = readdirSync(clusterHome(), { recursive: true, encoding: 'utf8' }).filter(
    (path) => path.includes(name) && path.endsWith('job.json'),
  );
  expect(stored.length).toBeGreaterThan(0);
  return [
    JSON.stringify(await nimbus.configOf((await nimbus.topology(name)).id)),
    ...stored.map((path) => readFileSync(join(clusterHome(), path), 'utf8')),
    execFileSync('ps', ['-ww', '-o', 'args=', '-p', taskPids().join()], { encoding: 'utf8' }),
    workerLogs(),
    daemonLogs(),
  ].join();
}
