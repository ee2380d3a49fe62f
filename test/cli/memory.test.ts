import { describe, test } from 'vitest';
import { klaim } from '../support/command.js';
import { scratch } from '../support/files.js';

function runIn(megabytes, { onTestFinished }, text, options = [], { files, stdin } = {}) {
  const cwd = scratch({ 'a.klaim': text, ...files }, onTestFinished);
  const env = { NODE_OPTIONS: `--max-old-space-size=${megabytes}` };
  return klaim(['run', 'a.klaim', ...options], { cwd, env, stdin });
}

const stopped = (megabytes, cause) => ({
  status: 4,
  stderr: `Stopped at the memory limit of ${megabytes} MB. ${cause} NODE_OPTIONS=--max-old-space-size=MB raises the limit.\n`,
});
const withoutCounts = ({ status, stderr }) => ({ status, stderr: stderr.replace(/by [\d,]+/, 'by N') });

describe.concurrent('a full memory ends the run, and says what fills it', () => {
  test.for([
    ['newloc(log) out(0)@self while true { out(1)@log }', [], 'tuples at log'],
    ['newloc(log) while true { out("some text", 1)@log }', ['--db', 'run.db'], 'tuples at log'],
    ['while true { newloc(reply) out(1)@reply }', [], 'tuples at the locations of newloc(reply)'],
    [
      'proc Hold(xs) {\n in("go")@self }\nfor i in range(0, 200) { eval(Hold(range(0, 1000000)))@self } out("go")@self',
      [],
      'processes waiting on line 2',
    ],
    [
      'for _ in range(0, 3000) { } par i in range(0, 120) { xs = range(0, 400000) in("go")@self } out("go")@self',
      [],
      'processes running on line 1',
    ],
    ['xs = []\nwhile true { xs = xs + [range(0, 1000000)] }', [], 'process running on line 2'],
  ])('%s %j', async ([text, options, holder], context) => {
    context
      .expect(withoutCounts(await runIn(100, context, text, options)))
      .toEqual(stopped(100, `Most of it is held by N ${holder}.`));
  });

  test('one value that is larger than the limit', async (context) => {
    const ran = await runIn(40, context, 'xs = range(0, 10000000) print(len(xs))');
    context
      .expect(ran)
      .toMatchObject({ status: 4, stderr: context.expect.stringContaining('the present step') });
  });

  test('a service module that never returns', async (context) => {
    const files = {
      's.mjs': 'export default () => { for (const all = []; ; ) all.push(Array(1e5).fill(0)); };',
    };
    context
      .expect(await runIn(100, context, 'newloc(s:service "./s.mjs") out(1)@s', [], { files }))
      .toMatchObject(stopped(100, 'A single step, a service module or the stored run fills it.'));
  });

  test('a stored run goes on with more memory', async ({ expect, onTestFinished }) => {
    const text =
      'xs = [] for i in range(0, 40) { xs = xs + [upper(join(range(0, 300000), "x"))] } print(len(xs))';
    const cwd = scratch({ 'a.klaim': text }, onTestFinished);
    const run = (env) => klaim(['run', 'a.klaim', '--db', 'run.db'], { cwd, env });
    expect((await run({ NODE_OPTIONS: '--max-old-space-size=80' })).status).toBe(4);
    expect(await run({})).toMatchObject({ status: 0, stdout: '40\n' });
  });
});

describe.concurrent('memory follows the state, and not the input', () => {
  const KEYS = 6000;
  const lines = (format) =>
    Array.from({ length: KEYS }, (_, n) =>
      format(`key${String(n).padStart(13, '0')}`, 'x'.repeat(12_000)),
    ).join('\n');
  const count = (parameters, key) =>
    `on input(${parameters}) { update(${key}, !n from 0 to n + 1)@self } on end { all = readall(_, _)@self print(len(all)) }`;

  test.for([
    'split(line, " ")[0]',
    'words(line)[0]',
    'slice(line, 0, 16)',
    'match(line, "^(\\\\w+) ")[1]',
    'trim(slice(line, 0, 17))',
  ])('a key cut from a long line by %s', async (key, context) => {
    const stdin = lines((name, rest) => `${name} ${rest}`);
    context
      .expect(await runIn(64, context, count('line', key), ['--input', '-'], { stdin }))
      .toMatchObject({ status: 0, stdout: `${KEYS}\n` });
  });

  test.for(['key', 'key:string'])('a field of a table, read as %s', async (parameter, context) => {
    const stdin = `key,rest\n${lines((name, rest) => `${name},${rest}`)}`;
    context
      .expect(
        await runIn(64, context, count(parameter, 'key'), ['--input', '-', '--input-format', 'csv'], {
          stdin,
        }),
      )
      .toMatchObject({ status: 0, stdout: `${KEYS}\n` });
  });

  test('lines that are printed, however long', async (context) => {
    const text = 'r = {xs: range(0, 20000)} for i in range(0, 5000) { } for i in range(0, 1000) { print(r) }';
    const { status, stdout } = await runIn(64, context, text);
    context.expect([status, stdout.length]).toEqual([0, 108_899_000]);
  });

  test('fresh locations and timeouts', async (context) => {
    const text =
      'on input(line) { newloc(u) out(line)@u if inp(!x)@u within 1h { update(x, !n from 0 to n + 1)@self } } on end { in(_, !n)@self print(n) }';
    context
      .expect(await runIn(64, context, text, ['--input', '-'], { stdin: 'the same line\n'.repeat(700_000) }))
      .toMatchObject({ status: 0, stdout: '700000\n' });
  });
});
