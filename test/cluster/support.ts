import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { onTestFinished, vi } from 'vitest';
import { startPgBouncer } from '../../scripts/cluster/postgres.mjs';
import { Nimbus } from '../../server/src/storm/nimbus.js';
import { klaim, start } from '../support/command.js';
import { scratch } from '../support/files.js';
import { NIMBUS, POSTGRES } from './cluster.js';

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
    submit: (options = [], stdin = '') => klaim(submission(options), { cwd, stdin }),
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
