import { fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { BIN, klaim } from '../support/command.js';
import { debugging } from '../support/debug-client.js';
import { scratch } from '../support/files.js';
import { verdictOf } from './support.js';

const RACE = `param want = 1
par { out(2)@self }
out(1)@self
in(!x)@self
assert(x == want)
`;

test('a counterexample is told in source lines, saved, and replayed', async () => {
  const cwd = scratch({ 'a.klaim': RACE });
  expect((await klaim(['run', 'a.klaim', '--set', 'want=2'], { cwd })).status).toBe(0);
  const found = await klaim(['verify', 'a.klaim', '--set', 'want=2', '--schedule', 'bad.json'], { cwd });
  expect(found).toMatchObject({ status: 1, stderr: expect.stringContaining('a.klaim:5') });
  expect(found.stdout).toMatch(/4 \| in\(!x\)@self +takes <1> at self/);

  const replay = (...args) => klaim(['run', 'a.klaim', '--schedule', ...args], { cwd });
  expect(await replay('bad.json', '--set', 'want=2')).toMatchObject({ status: 1, stderr: found.stderr });
  for (const [args, message] of [
    [['bad.json'], 'made for another program, or for other params'],
    [['a.klaim'], 'a.klaim holds no schedule'],
    [['none.json'], 'none.json'],
    [['bad.json', '--seed', '1'], 'cannot be used with'],
  ]) {
    expect(await replay(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
});

test.for([
  ['verified', 0, 'out(1)@self'],
  ['failed', 1, 'assert(false)'],
  ['failed', 1, 'out(1)@nowhere'],
  ['deadlock', 3, 'out(0)@self in(1)@self'],
  ['limit', 4, 'while true { out(1)@self read(1)@self }'],
  ['failed', 1, 'newloc(s:service "./silent.mjs") out(1)@s'],
])('--json says %s, with exit status %i, for %s', async ([status, exit, program]) => {
  const cwd = scratch({ 'a.klaim': program, 'silent.mjs': 'export default () => new Promise(() => {});' });
  const result = await klaim(['verify', 'a.klaim', '--json', '--max-states', '100'], { cwd });
  expect(result.status).toBe(exit);
  expect(JSON.parse(result.stdout)).toMatchObject({
    status,
    states: expect.any(Number),
    trace: expect.any(Array),
  });
});

test.for(['run', 'verify'])(
  '%s takes each answer as it was when a module that reuses its arrays gave it',
  async (command) => {
    const cwd = scratch({
      'a.klaim':
        'newloc(s:service "./s.mjs") par n in [1, 2, 1] { out(n)@s } on end { ones = readall(1)@s assert(len(ones) == 2) }',
      's.mjs': 'const answer = [[0]]; export default ([n]) => ((answer[0][0] = n), answer);',
    });
    expect(await klaim([command, 'a.klaim'], { cwd })).toMatchObject({ status: 0, stderr: '' });
  },
);

test('a bad record is refused as in a run', async () => {
  const cwd = scratch({ 'a.klaim': 'on input(a, b) { }', 'in.jsonl': '{"a": 1, "b": 2}\n{oops\n' });
  const [verified, ran] = await Promise.all(
    ['verify', 'run'].map((command) => klaim([command, 'a.klaim', '--input', 'in.jsonl'], { cwd })),
  );
  expect(verified).toMatchObject({ status: ran.status, stderr: ran.stderr });
  expect(verified.stderr).toContain('in.jsonl:2');
});

test('a search reports its progress, and Ctrl-C cancels it', async () => {
  const cwd = scratch({ 'a.klaim': 'n = 0 while true { out(n)@self in(n)@self n = n + 1 }' });
  const child = fork(BIN, ['verify', 'a.klaim', '--json'], { cwd, silent: true, execArgv: [] });
  const [{ states }] = await once(child, 'message');
  expect(states).toBeGreaterThan(0);
  child.kill('SIGINT');
  const [json, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  expect([status, JSON.parse(json)]).toMatchObject([
    130,
    { status: 'limit', reason: 'The search was cancelled.' },
  ]);
});

test('the debugger steps through a counterexample from process to process, forward and back', async () => {
  const { schedule, trace } = await verdictOf(RACE);
  const session = await debugging(RACE, { schedule });
  const walk = async () => {
    const lines = [];
    for (; session.stop.reason !== 'exception'; await session.go('next')) lines.push(await session.line());
    return lines;
  };
  expect(await walk()).toEqual(trace.map(({ line }) => line));
  expect(await session.values('Variables')).toMatchObject({ x: '2' });
  await session.go('reverseContinue');
  expect(await walk()).toEqual(trace.map(({ line }) => line));
});

test('a change in the debugger leaves the counterexample, and going back returns to it', async () => {
  const session = await debugging(RACE, { schedule: (await verdictOf(RACE)).schedule, breakpoints: [4] });
  await session.evaluate('out(1)@self');
  await session.breakAt(5);
  await session.go('continue');
  expect(await session.values('Variables')).toMatchObject({ x: '1' });
  await session.breakAt();
  await session.go('reverseContinue');
  expect((await session.go('continue')).reason).toBe('exception');
});
