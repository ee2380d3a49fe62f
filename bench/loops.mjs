// Computation as whole processes, against CPython, and the start-up time against Node's own.
import { join } from 'node:path';
import { heading, klaim, node, ratio, scratchFile, timed, timesOfEqual } from './measure.mjs';

const PROGRAMS = {
  loop: 'param n = 0 total = 0 i = 0 while i < n { total = (total + i * i) % 1000003 i = i + 1 } print(total)',
  fibonacci: `param n = 0 proc Fibonacci(k) { if k < 2 { return k } a = Fibonacci(k - 1) b = Fibonacci(k - 2) return a + b }
    result = Fibonacci(n) print(result)`,
};
// The interpreter itself, since a version manager's wrapper would add its own time.
const python = timed('python3', '-c', 'import sys; print(sys.executable)').stdout.trim();

heading(`Loops and calls, against ${timed(python, '--version').stdout.trim()}`);
for (const [work, name, n, bound] of [
  ['an arithmetic loop of 10,000,000 turns', 'loop', 10_000_000, 1],
  ['the same of 100,000', 'loop', 100_000],
  ['recursive Fibonacci of 33', 'fibonacci', 33, 3],
  ['the same of 20', 'fibonacci', 20],
]) {
  const program = scratchFile(`${name}.klaim`, PROGRAMS[name]);
  const commands = [
    () => klaim('run', program, '--set', `n=${n}`),
    () => timed(python, join(import.meta.dirname, 'peers/loops.py'), name, String(n)),
  ];
  ratio(work, await timesOfEqual(commands), bound);
}
const one = scratchFile('one.klaim', 'print(1)');
ratio(
  '`klaim run` of one `print`, against `node -e 0`',
  await timesOfEqual([() => ({ ...klaim('run', one), stdout: '' }), () => node('-e', '0')], 9),
);
