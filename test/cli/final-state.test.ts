import { expect, test } from 'vitest';
import { klaim } from '../support/command.js';
import { scratch } from '../support/files.js';

test('a filter that lets nothing through writes nothing, unless its state is asked for', async () => {
  const cwd = scratch({ 'a.klaim': 'on input(l) { out(l)@self if l == "b" { print(l) } }' });
  const run = (...options) => klaim(['run', 'a.klaim', '--input', '-', ...options], { cwd, stdin: 'a\n' });
  expect(await run()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect((await run('--state')).stdout).toBe('spaces\n  self: 1 tuple\n    <"a">\n');
});
