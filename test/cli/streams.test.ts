import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { klaim, start } from '../support/command.js';
import { scratch } from '../support/files.js';

function piped(text, options = [], { files, env } = {}) {
  const running = start(['run', 'a.klaim', '--input', '-', ...options], {
    cwd: scratch({ 'a.klaim': text, ...files }),
    env,
  });
  onTestFinished(() => void running.child.kill('SIGKILL'));
  return running;
}

/** Writes until the command stops reading, or has taken far more than any buffer holds. Returns the bytes taken. */
async function flood(stdin) {
  const chunk = 'a line of input\n'.repeat(4096);
  let taken = 0;
  for (; taken < 20e6; taken += chunk.length) {
    if (!stdin.write(chunk) && !(await Promise.race([once(stdin, 'drain'), setTimeout(1500)]))) break;
  }
  return taken;
}

test.for([
  ['text', 'one\n'],
  ['csv', 'word\n"one"\n'],
  ['jsonl', '{"word": "one"}\n'],
  ['json', '[{"word":\n"one"}]'],
])(
  'a %s record on a pipe is handled as soon as its line ends, and ticks go on meanwhile',
  async ([format, text]) => {
    const { child, until, ended } = piped(
      'on input(word) { print(word) } on every(20ms) { print("tick") } on end { print("end") }',
      ['--input-format', format],
    );
    child.stdin.write(text);
    await until(({ stdout }) => /one\n[^]*tick\n/.test(stdout));
    child.stdin.end();
    expect(await ended).toMatchObject({ status: 0, stdout: expect.stringMatching(/end\n$/) });
  },
);

test('two triggers on stdin each get every record', async () => {
  const cwd = scratch({ 'a.klaim': 'on input(a) { print("a", a) } on input(b) { print("b", b) }' });
  const { stdout } = await klaim(['run', 'a.klaim', '--input', '-'], { cwd, stdin: '1\n2\n' });
  expect(stdout.trim().split('\n').sort()).toEqual(['a 1', 'a 2', 'b 1', 'b 2']);
});

test('input pauses while stdout is full', async () => {
  const { child, until } = piped('print("ready") on input(line) { print(line) }');
  await until(({ stdout }) => stdout !== '');
  child.stdout.pause();
  expect(await flood(child.stdin)).toBeLessThan(5e6);
});

test('input pauses while a service is behind', async () => {
  const files = { 's.mjs': 'export default () => new Promise((resolve) => setTimeout(resolve, 1e6));' };
  const { child, until } = piped(
    'newloc(s:service "./s.mjs") print("ready") on input(line) { out(line)@s }',
    [],
    { files },
  );
  await until(({ stdout }) => stdout !== '');
  expect(await flood(child.stdin)).toBeLessThan(5e6);
});

test.for(['while true { }', 'nil'])('Ctrl-C ends %j cleanly, without the end phase', async (rest) => {
  const { child, until, ended } = piped(`print("ready") ${rest} on input(line) { } on end { print("end") }`);
  await until(({ stdout }) => stdout !== '');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 130, stdout: 'ready\n', stderr: 'Interrupted.\n' });
});

test('a closed pipe ends the run quietly', async () => {
  const { child, until, ended } = piped('while true { print("yes") } on input(line) { }');
  await until(({ stdout }) => stdout !== '');
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});

test('a followed file is read on until Ctrl-C, without the end phase', async () => {
  const cwd = scratch({
    'a.klaim': 'on input(line) { print(line) } on end { print("end") }',
    'a.log': '1\n',
  });
  const { child, until, ended } = start(['run', 'a.klaim', '--input', '*.log', '--follow'], { cwd });
  onTestFinished(() => void child.kill('SIGKILL'));
  await until(({ stdout }) => stdout === '1\n');
  appendFileSync(join(cwd, 'a.log'), '2\n');
  await until(({ stdout }) => stdout === '1\n2\n');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 130, stdout: '1\n2\n', stderr: 'Interrupted.\n' });
});
