import { basename, dirname } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DurableStore } from '../../server/src/store/durable/durable-store.js';
import { openPostgres } from '../../server/src/store/postgres/database.js';
import { expectResult, runs } from '../conformance/expectations.js';
import { openDurable, storeContract } from '../store/contract.js';
import { TOP_WORDS } from '../store/manual.js';
import { klaim, start } from '../support/command.js';
import { POSTGRES } from './cluster.js';
import { newName, postgresWith, project, sql } from './support.js';

describe('the store contract', () => {
  storeContract(() => {
    const address = { url: POSTGRES, name: newName() };
    const catalogue = (_, length) => ({ keyed: ['='.repeat(length)], waiting: [] });
    return openDurable(DurableStore, () => openPostgres(address, catalogue), onTestFinished);
  });
});

test.concurrent.for(runs)('klaim run: $name', async ({ path, expected }, context) => {
  const args = [
    'run',
    basename(path),
    ...(expected.args ?? []),
    '--db',
    POSTGRES,
    '--name',
    newName(),
    '--json',
  ];
  expectResult(context.expect, await klaim(args, { cwd: dirname(path) }), expected);
});

test('the views show tuples and lines, also those with characters that PostgreSQL cannot hold', async () => {
  const text = String.raw`newloc(a) out("'; DROP TABLE klaim_run; --", 1.5, a)@a out("x\u0000\ud800", "\\u0000")@a print("é\u0000")`;
  const { run, name } = project({ 'a.klaim': text });
  await run();
  expect(await sql(`SELECT fields FROM ${name}.tuples WHERE location = 'a' ORDER BY id`)).toEqual([
    [["'; DROP TABLE klaim_run; --", 1.5, { $location: 'a' }]],
    [['x\ufffd\ufffd', '\\u0000']],
  ]);
  expect(await sql(`SELECT line FROM ${name}.printed`)).toEqual([['é\ufffd']]);
});

test("the manual's query sorts by number", async () => {
  const { run, name } = project({ 'a.klaim': TOP_WORDS.program });
  await run();
  const inSchema = postgresWith({ search: `options=-csearch_path=${name}` });
  expect((await sql(TOP_WORDS.query, [], inSchema)).map(String)).toEqual(TOP_WORDS.rows);
});

test('another program, a run in use, a newer format and a schema that is not ours are refused', async () => {
  const { run, name, cwd } = project({ 'a.klaim': 'on input(line) { print(line) }', 'b.klaim': 'print(1)' });
  const refusal = (words) => ({ status: 2, stderr: expect.stringContaining(words) });
  const other = (schema) => klaim(['run', 'b.klaim', '--db', POSTGRES, '--name', schema], { cwd });
  const going = start(['run', 'a.klaim', '--db', POSTGRES, '--name', name, '--input', '-'], { cwd });
  going.child.stdin.write('one\n');
  await going.until(({ stdout }) => stdout !== '');
  expect(await run(['--input', '-'], 'one\n')).toMatchObject(refusal('is in use by another run'));
  going.child.kill('SIGKILL');
  await going.ended;

  expect(await other(name)).toMatchObject(refusal('holds a run of another program'));
  expect(await other('public')).toMatchObject(refusal('is not an sKLAIM database'));
  expect(await other('a"; DROP SCHEMA public')).toMatchObject(refusal("A run's name takes"));
  expect(JSON.parse((await run(['--input', '-', '--json'], 'one\ntwo\n')).stdout).printed).toEqual([
    'one',
    'two',
  ]);
  await sql(`UPDATE ${name}.klaim_run SET value = '3' WHERE key = 'format'`);
  expect(await run(['--input', '-'])).toMatchObject(refusal('has format 3'));
});
