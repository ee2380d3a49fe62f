import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { klaim } from '../support/command.js';
import { scratch } from '../support/files.js';

/** Runs the command in a folder where `a.klaim` holds the text. */
const withProgram = ({ onTestFinished }, text, args, { files, ...options } = {}) =>
  klaim(args, { cwd: scratch({ 'a.klaim': text, ...files }, onTestFinished), ...options });

describe.concurrent('what a person reads', () => {
  test('check shows a code frame, at the same place whatever the BOM and line endings', async (context) => {
    const text = 'newloc(main)\n\tout("数")@mian';
    for (const saved of [
      text,
      `\uFEFF${text.replace('\n', '\r\n')}\r\n`,
      Buffer.from(`\uFEFF${text}`, 'utf16le'),
    ]) {
      const { stdout, status } = await withProgram(context, saved, ['check', 'a.klaim']);
      context.expect(status).toBe(1);
      context
        .expect(stdout)
        .toContain(
          `a.klaim:2:11: error: There is no location 'mian'. Did you mean 'main'? [undeclared-location]\n  2 |   out("数")@mian\n    |             ^^^^\n`,
        );
    }
  });

  test('a run-time error names the place, the calls and the variables', async (context) => {
    const { stderr } = await withProgram(
      context,
      'proc Share(total, heads) {\n  return total / heads\n}\nx = Share(10, 0)',
      ['run', 'a.klaim'],
    );
    context
      .expect(stderr.split('\n'))
      .toEqual([
        'a.klaim:2:3: error: Division by zero.',
        '  2 |   return total / heads',
        '    |   ^^^^^^^^^^^^^^^^^^^^',
        '  in Share(10, 0), called on line 4',
        '  process: main',
        '  variables: total = 10, heads = 0',
        '',
      ]);
  });

  test('a deadlock names the line, the template and the nearest tuples', async (context) => {
    const text =
      'for n in range(0, 5) { out("other", n, n)@self }\nout("job", 1)@self\nk = 2\nin("job", k)@self';
    const { stderr } = await withProgram(context, text, ['run', 'a.klaim']);
    context
      .expect(stderr)
      .toContain(
        'a.klaim:4: main waits for in("job", 2)@self\n    self holds 6 tuples; the nearest are <"job", 1>, <"other", 2, 2>',
      );
  });

  test('the state is shown when nothing was printed, or with --state', async (context) => {
    const shown = async (text, ...options) =>
      (await withProgram(context, text, ['run', 'a.klaim', ...options])).stdout;
    const state = 'variables\n  x = [1]\nspaces\n  a: 1 tuple\n    <[1], "b">\n';
    const text = 'newloc(a) x = [1] out(x, "b")@a';
    context
      .expect([
        await shown(text),
        await shown(`${text} print(1)`),
        await shown(`${text} print(1)`, '--state'),
      ])
      .toEqual([state, '1\n', `1\n${state}`]);
  });

  test('topology lists each component with its line and where it leads', async (context) => {
    const { stdout } = await withProgram(context, 'out(1)@self\nwhile inp(!x)@self { print(x) }', [
      'topology',
      'a.klaim',
    ]);
    context
      .expect(stdout.split('\n'))
      .toEqual([
        'main',
        '  0  OUTspout(1, self)        line 1  → 1',
        '  1  WHILEbolt(inp(!x)@self)  line 2  → 2, else end',
        '  2  PRINTbolt(x)             line 2  → 1',
        '',
      ]);
  });

  test('--trace shows each step on stderr', async (context) => {
    const { stderr } = await withProgram(context, 'out(1)@self in(!x)@self', [
      'run',
      'a.klaim',
      '--trace',
      '--fail',
      '1',
    ]);
    context
      .expect(stderr.match(/\d\.\d|emitted|failed|acked/g).join(' '))
      .toBe('1.1 emitted 1.1 failed 1.2 emitted 1.2 acked');
  });
});

describe.concurrent('refusals', () => {
  test.for([
    ['nil', 'run gone.klaim', 2, 'Cannot read gone.klaim: there is no such file.'],
    ['nil', 'check . a.klaim', 2, 'Cannot read .: it is a folder.'],
    [Buffer.from('nil\nprint("ø")', 'latin1'), 'run a.klaim', 2, 'a.klaim:2: this line is not valid UTF-8'],
    ['nil', 'run a.klaim --sed 1', 2, 'Did you mean'],
    ['nil', 'run a.klaim --parallelism 0', 2, 'a whole number from 1 to 256'],
    ['param size = 1 print(size)', 'run a.klaim --set sise=2', 2, "Did you mean 'size'?"],
    [
      'param size = 1 print(size)',
      'run a.klaim --set size=big',
      2,
      '"big" is not a number, as the default on line 1 is.',
    ],
    ['param size = 1 print(size)', 'run a.klaim --set size', 2, 'as in --set x=Storm'],
    ['\nparam p = 1 / 0 print(p)', 'run a.klaim', 1, 'a.klaim:2:1: error: Division by zero.'],
    ['out(1)@self', 'run a.klaim --fail 0', 2, 'is a spout'],
    ['nil', 'run a.klaim --input a.klaim', 2, "the program has no 'on input'"],
    ['on input(a) { }', 'run a.klaim --input gone.csv', 2, 'Cannot read gone.csv'],
    ['on input(a, b) { }', 'run a.klaim --input -', 2, 'add --input-format'],
    ['on input rows(a) { }', 'run a.klaim --input a.klaim', 2, 'Write --input rows=FILE.'],
    ['while true { }', 'run a.klaim --max-steps 1000', 4, 'the limit of 1,000 steps'],
    ['proc P() { x = P() } P()', 'run a.klaim', 4, 'the limit of 10,000'],
    [' '.repeat(12 << 20), 'run a.klaim', 1, 'the limit of 5 MB'],
  ])('%#: $1', async ([text, command, status, words], context) => {
    const ran = await withProgram(context, text, command.split(' '));
    context.expect([ran.status, ran.stdout]).toEqual([status, '']);
    context.expect(ran.stderr).toContain(words);
    context.expect(ran.stderr).not.toMatch(/^\s+at /m);
  });
});

describe.concurrent('service modules', () => {
  const ask = (context, module) =>
    withProgram(context, 'newloc(s:service "./s.mjs")\nout(1)@s', ['run', 'a.klaim', '--json'], {
      files: { 's.mjs': module },
    });

  test('what one writes goes to stderr, and what it leaves open does not hold up the exit', async (context) => {
    const { stdout, stderr } = await ask(
      context,
      'console.log("loading"); setInterval(() => 1, 1e3); export default (t) => (process.stdout.write("called"), [t]);',
    );
    context.expect([JSON.parse(stdout).spaces, stderr]).toEqual([{ s: [[1]] }, 'loading\ncalled']);
  });

  test.for([
    ['export default {', 'does not load'],
    ['export const f = 1;', 'its default export is not a function'],
    ['export default () => new Promise(() => 1);', 'will never answer'],
    [
      'export default () => new Promise(() => setTimeout(() => { throw new Error("stray") }));',
      'threw outside a call: stray',
    ],
  ])('%s', async ([module, words], context) => {
    const { status, stdout } = await ask(context, module);
    context
      .expect([status, JSON.parse(stdout).error])
      .toEqual([1, { line: 1, message: context.expect.stringContaining(words) }]);
  });
});

test('format rewrites files in place, keeps their BOM and line ending, and leaves a broken one alone', async ({
  expect,
}) => {
  const files = { 'a.klaim': '\uFEFFx=1\r\ny=2', 'b.klaim': 'x = 1\n', 'c.klaim': 'x=(' };
  const cwd = scratch(files);
  const contents = () => Object.keys(files).map((name) => readFileSync(join(cwd, name), 'utf8'));
  expect(await klaim(['format', '--check', 'a.klaim', 'b.klaim'], { cwd })).toMatchObject({
    status: 1,
    stdout: 'a.klaim\n',
  });
  expect(contents()).toEqual(Object.values(files));
  expect(await klaim(['format', ...Object.keys(files)], { cwd })).toMatchObject({
    status: 1,
    stdout: 'a.klaim\n',
  });
  expect(contents()).toEqual(['\uFEFFx = 1\r\ny = 2\r\n', 'x = 1\n', 'x=(']);
  expect((await klaim(['format', '--check', 'a.klaim'], { cwd })).status).toBe(0);
});
