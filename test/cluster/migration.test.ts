import { expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../server/src/store/postgres/connection.js';
import { string } from '../../server/src/storm/thrift-data.js';
import { commandOf, schemaOf } from '../formats/cases.mjs';
import { formatOne } from '../store/format-one.js';
import { alive, fakeNimbus } from '../storm/fake-nimbus.js';
import { klaim, start } from '../support/command.js';
import { scratch } from '../support/files.js';
import { POSTGRES } from './cluster.js';
import { eventually, newName, sql } from './support.js';

/** A copy of a run that was stored in format 1. */
async function oldRun(sample) {
  const [storedRun, name] = [formatOne(sample), newName()];
  await sql(storedRun.stored[`${sample}.sql`].toString().replaceAll(schemaOf(1, sample), name));
  const cwd = scratch({ ...storedRun.files, 'other.klaim': 'nil' });
  const stored = [POSTGRES, '--name', name];
  const connect = (runName) => {
    const connection = new Connection({ url: POSTGRES, name: runName }, 'shared');
    onTestFinished(() => connection.close());
    return connection;
  };
  return {
    name,
    connect,
    begin: () => start(commandOf(storedRun, ...stored), { cwd }),
    run: (file = 'a.klaim') => klaim(['run', file, '--db', ...stored], { cwd }),
    submit: ({ address }) => klaim(['submit', 'a.klaim', '--db', ...stored, '--nimbus', address], { cwd }),
    state: async (key) =>
      JSON.parse((await sql(`SELECT value FROM ${name}.klaim_run WHERE key = $1`, [key]))[0][0]),
    views: () =>
      Promise.all(['tuples', 'printed'].map((view) => sql(`SELECT to_jsonb(${view}) FROM ${name}.${view}`))),
  };
}

const refusal = (words) => ({ status: 2, stderr: expect.stringContaining(words) });

test('a refused command leaves an older format as it is, and kill drops it', async () => {
  const { run, state, name } = await oldRun('journal');
  expect(await run('other.klaim')).toMatchObject(refusal('holds a run of another program'));
  expect(await state('format')).toBe(1);
  expect((await klaim(['kill', name, '--drop', '--db', POSTGRES])).status).toBe(0);
  expect(await sql('SELECT to_regnamespace($1)', [name])).toEqual([[null]]);
});

test('submit migrates a run only once no other session has it open, and the views stay as they were', async () => {
  const { submit, state, views, connect, name } = await oldRun('failed');
  const { nimbus } = await fakeNimbus({});
  const [before, olderClient] = [await views(), connect(name)];
  await olderClient.query('SELECT 1');
  expect(await submit(nimbus)).toMatchObject(refusal('An older sKLAIM is still running the schema'));
  expect(await state('format')).toBe(1);

  await olderClient.close();
  expect(await submit(nimbus)).toMatchObject({ status: 1, stdout: 'before\n' });
  expect([await state('format'), await views()]).toEqual([2, before]);
});

test('nor under a topology whose tasks are not connected at the moment', async () => {
  const { submit, state } = await oldRun('journal');
  const config = JSON.stringify({ 'klaim.run': await state('runId') });
  const { nimbus } = await fakeNimbus({
    getTopologyInfoByName: alive,
    getTopologyConf: () => ({ 0: string(config) }),
  });
  expect(await submit(nimbus)).toMatchObject(refusal('An older sKLAIM is still running the schema'));
  expect(await state('format')).toBe(1);
});

test('a kill in the middle of a migration loses nothing', async () => {
  const { begin, run, state, connect, name } = await oldRun('journal');
  // The migration changes the tables first, and then has to wait for this lock.
  const blocker = connect(newName());
  await blocker.transaction(async () => {
    await blocker.query(`SELECT FROM ${name}.klaim_run WHERE key = 'format' FOR UPDATE`);
    const { child, ended } = begin();
    await eventually(async () => (await sql('SELECT FROM pg_locks WHERE NOT granted')).length > 0);
    child.kill('SIGKILL');
    await ended;
  });
  expect(await state('format')).toBe(1);
  expect(await run()).toMatchObject({ status: 0, stdout: expect.stringMatching(/total 15\n$/) });
});
