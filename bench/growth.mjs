// Ten times the job against the job, without the start of the process where that can be left out.
import { join } from 'node:path';
import { corpus, WORD_COUNT } from './corpus.mjs';
import { heading, klaim, medians, ratio, SCRATCH, scratchFile } from './measure.mjs';
import { repeat, timeWithin } from './stopwatch.mjs';

let databases = 0;
const withDb = () => ['--db', join(SCRATCH, `growth-${databases++}.db`)];
scratchFile('echo.mjs', 'export default () => [];');

const JOBS = [
  [
    'tuples put and then drained',
    100_000,
    (n) => timeWithin('', `${repeat(n, 'out(i)@a')} ${repeat(n, 'in(_)@a')}`),
  ],
  [
    'waiters parked and then woken',
    50_000,
    (n) =>
      timeWithin(
        '',
        `par k in range(0, ${n}) { out("here")@self in(k)@a } ${repeat(n, 'in("here")@self')} ${repeat(n, 'out(i)@a')}`,
      ),
  ],
  ['loop turns', 1_000_000, (n) => timeWithin('', repeat(n, ''))],
  ['list appends', 300_000, (n) => timeWithin('xs = []', repeat(n, 'xs = xs + [i]'))],
  ['list prepends', 100_000, (n) => timeWithin('xs = []', repeat(n, 'xs = [i] + xs'))],
  [
    'a text grown and measured',
    300_000,
    (n) => timeWithin('s = "😀"', `while len(s) < ${n} { s = s + "x" }`),
  ],
  [
    'list appends, each with a service call and so a commit to `--db`',
    2000,
    (n) =>
      timeWithin(
        'newloc(echo:service "./echo.mjs") xs = []',
        repeat(n, 'xs = xs + [i] out()@echo'),
        ...withDb(),
      ),
  ],
];

heading('Ten times the job');
for (const [work, size, measure] of JOBS) {
  const label = `${work}: ${(size * 10).toLocaleString('en')}, against ${size.toLocaleString('en')}`;
  ratio(label, await medians([size * 10, size].map((n) => () => measure(n))), 15);
}
const inputs = [corpus(10_000_000), corpus(1_000_000)];
ratio(
  'input, whole process: 10 million words, against 1 million',
  await medians(inputs.map((text) => () => klaim('run', WORD_COUNT, '--input', text).time)),
  15,
);
