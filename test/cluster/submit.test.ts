import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { expectResult, runs } from '../conformance/expectations.js';
import { busyDaemon } from '../support/busy-daemon.js';
import { klaim } from '../support/command.js';
import { essence } from '../support/run.js';
import { NIMBUS, POSTGRES, workerLogs } from './cluster.js';
import { eventually, exposedBy, isAlive, newName, pooledAt, project, sql } from './support.js';

test.for([
  ['core/service-run.klaim', '--no-chain'],
  ['language/phases.klaim'],
  ['language/ticks.klaim'],
  ['language/deadlock.klaim'],
  ['language/error-in-a-proc.klaim'],
  ['language/service-recovers.klaim'],
  ['programs/order-payment-join.klaim'],
  ['coordination/choose.klaim', '--no-chain'],
  ['coordination/mobile-code.klaim'],
  ['streams/interval-join.klaim'],
  ['streams/after.klaim'],
  ['streams/on-error.klaim'],
  ['inputs/many-files.klaim'],
])('%j', async ([name, ...options]) => {
  const { path, expected } = runs.find((each) => each.name === name);
  const run = newName();
  const cluster = [
    '--db',
    POSTGRES,
    '--name',
    run,
    '--nimbus',
    NIMBUS,
    '--workers',
    '2',
    '--parallelism',
    options.length > 0 ? '1' : '2',
    ...options,
  ];
  const submit = () =>
    klaim(['submit', basename(path), ...(expected.args ?? []), ...cluster, '--json'], { cwd: dirname(path) });
  const first = await submit();
  expectResult(expect, first, expected);
  await eventually(async () => !(await isAlive(run)));
  expect(await submit()).toEqual(first);
});

test('without chaining, values cross two workers unchanged, through a call, an update, a wait and a module that imports and logs', async () => {
  const { submit, cwd } = project({
    'a.klaim': String.raw`newloc(s:service "./lib/s.mjs")
      proc Bump(key) { update(key, !n from 0.1 to n + 0.2)@self return n }
      x = Bump("中文😀\u0000\u007f\nend\n")
      par { out(x, range(0, 500))@s }
      in(!y, !_:list)@s`,
    'lib/s.mjs':
      'import { echo } from "echo"; export default (tuple) => (console.log("said\\nend\\n"), [echo(tuple)]);',
    'node_modules/echo/package.json': '{"type": "module", "exports": "./index.js"}',
    'node_modules/echo/index.js': 'export const echo = (value) => value;',
  });
  const { stdout } = await submit(['--no-chain', '--parallelism', '1', '--json']);
  expect(essence(JSON.parse(stdout))).toEqual(
    essence(JSON.parse((await klaim(['run', 'a.klaim', '--json'], { cwd })).stdout)),
  );
  expect(JSON.parse(stdout).variables.y).toBe(0.1 + 0.2);
  expect(workerLogs()).toContain('said');
});

test('a choice that waits at two locations gets each tuple once, while other tasks put at both', async () => {
  const { submit } = project({
    'a.klaim': `newloc(a) newloc(b) newloc(sums)
      daemon proc Take() {
        choose { in(!n)@a } or { in(!n, _)@b } or { sleep(20ms) n = 0 }
        if n > 0 { update(!sum from 0 to sum + n, !count from 0 to count + 1)@sums }
        Take()
      }
      for _ in range(0, 4) { eval(Take())@self }
      par { for n in range(1, 101) { out(n)@a sleep(2) } }
      par { for n in range(101, 201) { out(n, 0)@b sleep(2) } }`,
  });
  const { stdout } = await submit(['--parallelism', '3', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'done',
    spaces: { a: [], b: [], sums: [[20_100, 200]] },
  });
});

test('a run ends although ticks keep a daemon busy, also through PgBouncer and with one Nimbus of two down', async () => {
  const options = ['--db', await pooledAt(6433), '--nimbus', `127.0.0.1:1,${NIMBUS}`];
  expect(await project({ 'a.klaim': busyDaemon() }).submit(options)).toMatchObject({
    status: 0,
    stdout: 'end\n',
  });
});

test('a step that outlasts the message timeout and the heartbeat limit is called once, and its worker lives', async () => {
  const { submit } = project({
    'a.klaim': 'newloc(s:service "./s.mjs") out()@s in(!calls)@s print(calls)',
    's.mjs': `let calls = 0;
      export default () => { calls++; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 35_000); return [[calls]]; };`,
  });
  expect(await submit()).toMatchObject({ status: 0, stdout: '1\n' });
});

test('a loop that starts more than it ends does not jam, and each of a million processes that end in nil runs once', async () => {
  const { submit } = project({
    'a.klaim': `proc Split(n) { if n == 0 { update(!c from 0 to c + 1)@self } else { par { Split(n - 1) } Split(n - 1) } }
      par _ in range(0, 1000000) { last = true nil }
      Split(14)`,
  });
  const { spaces, components } = JSON.parse((await submit(['--json'])).stdout);
  expect([spaces.self, components[2]]).toEqual([
    [[2 ** 14]],
    { label: 'SETbolt(last, true)', acked: 1_000_000, failed: 0 },
  ]);
});

test('Ctrl-C and --detach leave it going, the password stays here, and a finished topology removes itself', async () => {
  const { begin, submit, kill, name } = project({
    'a.klaim':
      'param note on input(line) { print(line, note) } on end { if inp(1)@self within 2s { } print("end") }',
  });
  const options = ['--input', '-', '--set', 'note=${secret-param}'];
  const { child, until, ended } = begin(...options);
  child.stdin.write('one\n');
  await until(({ stdout }) => stdout !== '');

  const exposed = await exposedBy(name);
  for (const secret of [new URL(POSTGRES).password, 'secret-param'])
    expect(exposed.includes(secret), secret).toBe(false);

  child.kill('SIGINT');
  child.stdin.end();
  expect(await ended).toMatchObject({
    status: 130,
    stdout: 'one ${secret-param}\n',
    stderr: expect.stringContaining(`klaim kill ${name} --nimbus`),
  });
  expect(await isAlive(name)).toBe(true);

  expect(await submit([...options, '--detach'], 'one\ntwo\n')).toMatchObject({ status: 0, stdout: '' });
  await eventually(async () => !(await isAlive(name)));
  expect((await submit(options, 'one\ntwo\n')).stdout).toBe(
    'one ${secret-param}\ntwo ${secret-param}\nend\n',
  );

  expect((await kill('--drop', '--db', POSTGRES)).status).toBe(0);
  expect(await sql('SELECT to_regnamespace($1)', [name])).toEqual([[null]]);
});
