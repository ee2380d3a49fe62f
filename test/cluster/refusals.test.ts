import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { NIMBUS, PATH_WITHOUT_NODE, POSTGRES, restartSupervisor, withSecureNimbus } from './cluster.js';
import { eventually, isAlive, postgresWith, project, sql } from './support.js';

const HELLO = { 'a.klaim': 'print("hello")' };

async function expectRefusal({ submit, name }, options, words, status = 2) {
  const ran = await submit(options);
  expect(ran).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(words) });
  expect(ran.stderr).not.toMatch(/^\s+at /m);
  expect(ran.stderr).not.toContain(new URL(POSTGRES).password);
  await eventually(async () => !(await isAlive(name)));
}

test('what can be seen from here is refused before anything is stored or submitted', async () => {
  const hello = project({ ...HELLO });
  await expectRefusal(hello, ['--nimbus', '127.0.0.1:1'], /Nimbus.*127\.0\.0\.1:1/);
  await expectRefusal(hello, ['--db', postgresWith({ port: 1 })], /Cannot use the schema .*ECONNREFUSED/);
  await expectRefusal(hello, ['--db', postgresWith({ password: 'wrong' })], /password authentication failed/);
  await expectRefusal(hello, ['--workers', '3'], /has 2 free slots of 2, and the run needs 3/);
  await withSecureNimbus((address) => expectRefusal(hello, ['--nimbus', address], /authenticat/));
  writeFileSync(join(hello.cwd, 'a.klaim'), 'newloc(s:service "./gone.mjs") out(1)@s');
  await expectRefusal(hello, [], /does not load/, 1);
  expect(await sql('SELECT to_regnamespace($1)', [hello.name])).toEqual([[null]]);
});

test('a name in use by another program is refused, and that one goes on', async () => {
  const first = project({ 'a.klaim': 'on input(line) { print(line) }' });
  const { child, until, ended } = first.begin('--input', '-');
  child.stdin.write('one\n');
  await until(({ stdout }) => stdout !== '');

  const { submit } = project(HELLO);
  await sql('CREATE DATABASE elsewhere');
  const elsewhere = postgresWith({ pathname: '/elsewhere' });
  expect((await submit(['--name', first.name])).stderr).toContain('holds a run of another program');
  expect((await submit(['--name', first.name, '--db', elsewhere])).stderr).toContain(
    `On ${NIMBUS} the name ${first.name} is in use by another topology`,
  );
  expect((await first.run(['--input', '-'], 'one\n')).stderr).toContain('is in use by another run');
  child.stdin.end('two\n');
  expect(await ended).toMatchObject({ status: 0, stdout: 'one\ntwo\n' });
});

test('a module that does not load on a worker, and then a bad record, stop the run until they are mended', async () => {
  const job = project({
    'a.klaim': 'newloc(s:service "./s.mjs") on input(n:number) { out(n)@s }',
    's.mjs': 'if (process.env.PGPASSWORD) throw new Error("only here"); export default (tuple) => [tuple];',
    'in.csv': 'n\n1\ntwo\n',
  });
  const options = ['--input', 'in.csv'];
  await expectRefusal(job, options, /On a worker: .* does not load: only here/, 1);
  writeFileSync(join(job.cwd, 's.mjs'), 'export default (tuple) => [tuple];');
  await expectRefusal(job, options, /in\.csv:3: n is "two"/);
  // A run can also be carried on without a cluster.
  writeFileSync(join(job.cwd, 'in.csv'), 'n\n1\n2\n');
  expect(JSON.parse((await job.run([...options, '--json'])).stdout).spaces.s).toEqual([[1], [2]]);
});

test('a worker without node, or without the database, is reported, and the same command works afterwards', async () => {
  const hello = project(HELLO);
  onTestFinished(() => restartSupervisor());
  await restartSupervisor({ env: { PATH: PATH_WITHOUT_NODE } });
  await expectRefusal(hello, [], /A worker cannot start 'node'/);
  await restartSupervisor({ env: { PGPASSWORD: undefined } });
  await expectRefusal(hello, [], /A worker reports: Cannot use the schema .* wants a password/);
  await restartSupervisor();
  expect(await hello.submit()).toMatchObject({ status: 0, stdout: 'hello\n' });
});
