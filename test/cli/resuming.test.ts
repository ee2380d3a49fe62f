import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, klaim } from '../support/command.js';
import { scratch } from '../support/files.js';
import { query } from '../support/storage.js';

const RUN = ['run', 'a.klaim', '--db', 'run.db'];

test.concurrent.for([
  ['a slice', 'slice(range(0, 1000000), 1, 1000000)'],
  ['a joined list', '[0] + range(1, 500000) + range(500000, 999999)'],
])('a waiter keeps %s however often the run is stopped', async ([, list], { expect, onTestFinished }) => {
  const text = `proc Hold(xs) { in("go")@self print(len(xs)) }
    eval(Hold(${list}))@self i = 0 while i < 20000 { i = i + 1 } out("go")@self`;
  const cwd = scratch({ 'a.klaim': text }, onTestFinished);
  for (let time = 0; time < 3; time++)
    expect((await klaim([...RUN, '--max-steps', '5000'], { cwd })).stderr).toContain('5,000 steps');
  expect(await klaim(RUN, { cwd })).toMatchObject({ status: 0, stdout: '999999\n' });
});

test('large values that nothing holds any more leave the database', async () => {
  const text = `for i in range(0, 12) { xs = range(i * 1000000, i * 1000000 + 300000) if inp(0)@self within 1 { } print(i) }`;
  const cwd = scratch({ 'a.klaim': text });
  for (let status; status !== 0;) ({ status } = await klaim([...RUN, '--max-steps', '16'], { cwd }));
  // Each list takes over 2 million characters.
  expect(query(join(cwd, 'run.db'), 'SELECT sum(length(content)) FROM klaim_blobs')[0][0]).toBeLessThan(7e6);
});

test.for(['> /dev/full', '| head -3', '--json --max-steps 100000 > /dev/full'])(
  'lines that could not be written %s are shown the next time',
  async (redirection) => {
    const padding = 'x'.repeat(50);
    const cwd = scratch({
      'a.klaim': `for i in range(0, 20000) { print(i, "${padding}") } i = 0 while i < 500000 { i = i + 1 }`,
    });
    spawnSync('sh', ['-c', `"$@" ${redirection}`, 'sh', process.execPath, BIN, ...RUN], { cwd });
    const { stdout, status } = await klaim(RUN, { cwd });
    const shown = stdout.trimEnd().split('\n');
    expect([status, shown.at(-1)]).toEqual([0, `19999 ${padding}`]);
    // What a pipe has taken counts as written.
    expect(shown.length).toBeGreaterThanOrEqual(redirection.includes('head') ? 17_000 : 20_000);
  },
);
