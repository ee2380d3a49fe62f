// One stored run, passed between `klaim run` and `klaim submit`.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SharedRun } from '../../server/src/cluster/shared-run.js';
import { Connection } from '../../server/src/store/postgres/connection.js';
import { programOf } from '../support/run.js';
import { command } from '../support/stored.js';
import { POSTGRES } from './cluster.js';
import { contentsOf, eventually, isAlive, project, sql } from './support.js';

const COUNT = `newloc(counts) newloc(report:output(word, n))
on input(word) { update(word, !n from 0 to n + 1)@counts }
on end { while inp(!word, !n)@counts { out(word, n)@report } }`;
const FILES = ['--input', 'in.txt', '--output', 'report.csv'];

const refusal = (words) => ({ status: 2, stderr: expect.stringContaining(words) });

function counting(input) {
  const job = project({ 'a.klaim': COUNT, 'in.txt': input });
  const { cwd, name } = job;
  return {
    ...job,
    add: (text) => appendFileSync(join(cwd, 'in.txt'), text),
    report: () => readFileSync(join(cwd, 'report.csv'), 'utf8').split('\n').slice(1, -1).sort(),
    runHere: (text = COUNT, options = {}) =>
      command(text, { folder: cwd, store: { db: POSTGRES, name }, inputs: { '': 'in.txt' }, ...options }),
  };
}

test('each command takes back the end that the other has come to, and a finished run needs no topology', async () => {
  const { runHere, submit, status, add, report, cwd } = counting('a\nb');
  await runHere();
  expect(await submit([...FILES, '--nimbus', '127.0.0.1:1'])).toMatchObject({ status: 0 });
  expect(report()).toEqual(['a,1', 'b,1']);

  add('c\na\nd');
  expect(await submit(FILES)).toMatchObject({ status: 0 });
  expect(report()).toEqual(['a,2', 'bc,1', 'd,1']);
  expect(JSON.parse((await status('--json')).stdout)).toMatchObject({ phase: 'end', isProvisional: true });
  add('e\n');
  await runHere();
  expect(report()).toEqual(['a,2', 'bc,1', 'de,1']);

  add('a\n');
  writeFileSync(join(cwd, 'a.klaim'), COUNT.replace('n + 1', 'n + 10'));
  expect(await submit(FILES)).toMatchObject(refusal('add --upgrade'));
  expect(await submit([...FILES, '--upgrade'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Upgraded'),
  });
  expect(report()).toEqual(['a,12', 'bc,1', 'de,1']);
});

test('a file whose first record is bad leaves the result as it was', async () => {
  const { run, submit, name } = project({
    'a.klaim': 'on input(n:number) { } on end { print("end") }',
    '1.txt': '1\n',
    '2.txt': 'x\n',
  });
  await run(['--input', '1.txt']);
  const before = await contentsOf(name);
  expect(await submit(['--input', '2.txt', '--append'])).toMatchObject(refusal('2.txt:1: '));
  expect(await contentsOf(name)).toEqual(before);
});

test('a cluster finishes an end that run has begun, and that stays provisional', async () => {
  const { runHere, submit, add, report } = counting('a\nb\nc\nd\ne\na');
  await runHere(COUNT, { maxSteps: 22 });
  expect(report().length).toBeLessThan(5);
  expect(await submit(FILES)).toMatchObject({ status: 0 });
  expect(report()).toEqual(['a,2', 'b,1', 'c,1', 'd,1', 'e,1']);
  add('\nb\n');
  await runHere();
  expect(report()).toEqual(['a,2', 'b,2', 'c,1', 'd,1', 'e,1']);
});

test("a topology finds an upgraded run's tuples and waiters by the new templates, and holds the run until it is killed", async () => {
  const text = (waits, body) => `newloc(l) out("a", 1)@l out("b", 2)@l par { ${waits} }
    on input(line) { ${body} }`;
  const old = text('in("c", !n)@l print(n)', 'read(line, _)@l');
  const changed = text(
    'in(!k, 3)@l print(k)',
    'read(!k, len(line))@l print(k) out("woken", len(line) + 1)@l',
  );
  const { runHere, run, begin, kill, status, add, cwd, name } = counting('a\n');
  await runHere(old);
  add('z\n');
  await runHere(changed, { upgrade: true, maxSteps: 1 });

  writeFileSync(join(cwd, 'a.klaim'), changed);
  const { child, until, ended } = begin('--input', '-', '--append');
  child.stdin.write('xx\n');
  await until(({ stdout }) => stdout.split('\n').length > 3);
  child.kill('SIGKILL');
  expect((await ended).stdout.trim().split('\n').sort()).toEqual(['a', 'b', 'woken']);
  expect((await status()).stdout).toMatch(/^phase: input\ninput: 3 records read\n.*space l: 3 tuples\n/s);
  await expect(runHere(old, { upgrade: true })).rejects.toThrow('is in use by another run');

  await kill();
  await eventually(async () => !(await isAlive(name)));
  expect(await run(['--input', '-', '--append'], 'y\n')).toMatchObject({ status: 0 });
  expect(await sql(`SELECT line FROM ${name}.printed WHERE number > 3`)).toEqual([['a']]);
});

test('a run that an error has stopped on a cluster is mended by an upgrade, and repeats nothing', async () => {
  const text = (share) => `newloc(seen) newloc(shares:output(n, share))
    on input(n:number) { out(n)@seen out(n, ${share})@shares }`;
  const { submit, runHere, cwd } = counting('3\n0\n4\n');
  writeFileSync(join(cwd, 'a.klaim'), text('12 / n'));
  expect(await submit(['--input', 'in.txt', '--workers', '1'])).toMatchObject({ status: 1 });
  const { spaces, files } = await runHere(text('n == 0 ? 0 : 12 / n'), { upgrade: true });
  expect(spaces.seen.sort()).toEqual([[0], [3], [4]]);
  expect(files.shares.trim().split('\n').sort()).toEqual(['0,0', '3,4', '4,3', 'n,share']);
});

function connect(name) {
  const connection = new Connection({ url: POSTGRES, name }, 'shared');
  onTestFinished(() => connection.close());
  return connection;
}

test('an end is not taken back while another client holds the run', async () => {
  const { runHere, add, name } = counting('a\n');
  await runHere();
  add('b\n');
  const before = await contentsOf(name);
  await connect(name).query('SELECT 1');
  await expect(runHere()).rejects.toThrow('is in use by another run');
  expect(await contentsOf(name)).toEqual(before);
});

test.for([
  ['a provisional end', { maxSteps: 1 }, (job) => job.runHere()],
  ['taking back', {}, (job) => (job.add('c\nd\n'), job.runHere(COUNT, { maxSteps: 2 }))],
  ['an upgrade', {}, (job) => job.runHere(COUNT.replace('n + 1', 'n + 2'), { upgrade: true, maxSteps: 0 })],
])('a writer that was away during %s writes nothing more', async ([, first, meanwhile]) => {
  const job = counting('a\nb\n');
  await job.runHere(COUNT, first);
  const connection = connect(job.name);
  const writer = await SharedRun.join(connection, programOf(COUNT), 'exactly-once', 1);
  const setTime = (time) => writer.transact(({ newState }) => (newState.time = time));
  expect(await setTime(1)).toBe(1);
  await connection.close();

  await meanwhile(job);
  const before = await contentsOf(job.name);
  expect(await setTime(2)).toBe('stopped');
  expect(await contentsOf(job.name)).toEqual(before);
});
