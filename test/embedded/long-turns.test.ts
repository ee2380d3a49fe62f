import { join } from 'node:path';
import { expect, test } from 'vitest';
import { klaim } from '../support/command.js';
import { scratch } from '../support/files.js';
import { run } from '../support/run.js';

const inputOf = (lines) => ({ '': join(scratch({ 'in.txt': lines.join('\n') }), 'in.txt') });
/** Takes a run past its short turns. */
const WARM_UP = 'for _ in range(0, 20000) { }';

test.for(['', WARM_UP])('records keep their order whatever their size, after %j', async (start) => {
  const sizes = [3000, 1, 200_000, 0, 700, 2];
  const text = `${start} on input(n:number) { par k in range(0, n % 1000) { } for k in range(0, n) { } print(n) }`;
  expect((await run(text, { inputs: inputOf(sizes) })).printed).toEqual(sizes.map(String));
});

test('a record gets in after a million steps without one', async () => {
  const text = `on input(word) {
    if word == "poll" { while true { if inp("stop")@self { print("stopped") nil } } } else { out(word)@self } }`;
  const { printed, components } = await run(text, { inputs: inputOf(['poll', 'stop']) });
  const steps = components.reduce((sum, { acked }) => sum + acked, 0);
  expect([printed, Math.round(steps / 1e5)]).toEqual([['stopped'], 10]);
});

test('a process that never waits leaves the others their turns', async () => {
  const text = `${WARM_UP} par { while true { if readp("done")@self { print("seen") nil } } } ${WARM_UP} out("done")@self`;
  expect((await run(text)).printed).toEqual(['seen']);
});

test.for([
  'out(big)@self',
  'if inp(big)@self { }',
  'all = readall(big)@self',
  'update(big, !n from 0 to n + 1)@self',
  'less = big < big',
  'same = big == big',
])('a step on a large value lets the others move, and the run breathe: %s', async (step) => {
  const text = `${WARM_UP} big = join(range(0, 100000), "") newloc(a)
    par { for i in range(0, 5) { ${step} out(i)@a } } par { seen = readall(_)@a print(len(seen)) }`;
  expect((await run(text)).printed).toEqual(['1']);
});

test('steps are counted exactly, and --max-steps stops at its number', async () => {
  const text = 'i = 0 while i < 30000 { i = i + 1 }';
  const counts = async (maxSteps) =>
    (await run(text, { maxSteps })).components.map(({ acked }) => acked).slice(1);
  expect([await counts(), await counts(50_002)]).toEqual([
    [1, 30_001, 30_000],
    [1, 25_000, 25_000],
  ]);
});

test('an error far into a run has the variables as they were before its step', async () => {
  const text = 'i = 30000 while true { i = i - 1\nq = 1 / i }';
  expect(await run(text)).toMatchObject({ status: 'failed', variables: { i: 0, q: 1 }, error: { line: 2 } });
});

test('a scope with more statements and variables than one function holds', async () => {
  const names = Array.from({ length: 120 }, (_, n) => `v${n}`);
  const text = `proc P(${names.join()}) { for i in range(0, 300) { ${names.map((name) => `${name} = ${name} + i`).join(' ')} }
    if v0 < 100000 { x = P(${names.join()}) return x + v119 } return 0 }
    x = P(${names.map((_, n) => n).join()}) print(x)`;
  expect((await run(text)).printed).toEqual([String(2 * 119 + 3 * 44_850)]);
});

test("a program's texts and names never become code", async () => {
  const hostile = JSON.stringify('"; throw 1; // ${x} `*/ $hashmap $& \u2028');
  const text = `newloc(constructor) param context = ${hostile} t = context stack = {${hostile}: t}
    out(stack[t])@constructor in(!answer)@constructor print(answer == ${hostile})`;
  expect((await run(text)).printed).toEqual(['true']);
});

test.concurrent.for([[[]], [['--trace']]])(
  'a stored run that is stopped in long turns has each effect once: %j',
  async ([options], { expect, onTestFinished }) => {
    const cwd = scratch(
      {
        'a.klaim': `for i in range(0, 1500) { par k in [1, 2, 3] { update("n", !n from 0 to n + k)@self }
          update("n", !n from 0 to n + len(range(0, i % 500 == 0 ? 5000 : 1)))@self for _ in range(0, 20) { } }
          on end { in("n", !n)@self print(n) }`,
      },
      onTestFinished,
    );
    const command = ['run', 'a.klaim', '--db', 'run.db'];
    for (const steps of ['12001', '15555'])
      expect((await klaim([...command, ...options, '--max-steps', steps], { cwd })).status).toBe(4);
    expect((await klaim(command, { cwd })).stdout).toBe(`${1500 * 7 + 3 * 4999}\n`);
  },
);
