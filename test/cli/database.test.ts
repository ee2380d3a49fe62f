import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { formatOne } from '../store/format-one.js';
import { TOP_WORDS } from '../store/manual.js';
import { busyDaemon } from '../support/busy-daemon.js';
import { BIN, klaim, start } from '../support/command.js';
import { debugging } from '../support/debug-client.js';
import { scratch } from '../support/files.js';
import { query, releaseReaders } from '../support/storage.js';

const COUNT =
  'param unit = 1 newloc(counts)\non input(word) at n { update(word, !c from 0 to c + unit)@counts print(n, word) }\non end { print("end") }';
const RUN = ['run', 'a.klaim', '--db', 'run.db'];

function project(text, files = {}) {
  const cwd = scratch({ 'a.klaim': text, ...files });
  const path = join(cwd, 'run.db');
  const begin = (...options) => {
    const running = start([...RUN, ...options], { cwd });
    onTestFinished(() => void running.child.kill('SIGKILL'));
    return running;
  };
  /** Feeds the words through a pipe and interrupts the run once it has shown the last. */
  const interruptAfter = async (words, ...options) => {
    const { child, until, ended } = begin('--input', '-', ...options);
    child.stdin.write(`${words.join('\n')}\n`);
    await until(({ stdout }) => stdout.endsWith(`${words.at(-1)}\n`));
    // As in a shell, where Ctrl-C also ends the command that feeds the pipe.
    child.kill('SIGINT');
    child.stdin.end();
    return ended;
  };
  const write = (name, content) => writeFileSync(join(cwd, name), content);
  return {
    cwd,
    path,
    begin,
    interruptAfter,
    write,
    run: (options = [], stdin = '') => klaim([...RUN, ...options], { cwd, stdin }),
  };
}

test('the views can be read during a run and after it, and afterwards there is just the one file', async () => {
  const { begin, path, cwd } = project(COUNT);
  const { child, until, ended } = begin('--input', '-');
  const hostile = "'); DROP TABLE klaim_tuples; --";
  child.stdin.write(`a\n${hostile}\na\n`);
  await until(({ stdout }) => stdout.includes('3 a'));
  const counts = () =>
    query(path, "SELECT fields ->> 0, fields ->> 1 FROM tuples WHERE location = 'counts' ORDER BY id");
  expect(counts()).toEqual([
    [hostile, 1],
    ['a', 2],
  ]);
  await releaseReaders();
  child.stdin.end();
  await ended;
  expect(readdirSync(cwd)).toEqual(['a.klaim', 'run.db']);
  expect([
    query(path, 'SELECT line FROM printed WHERE number = 4'),
    query(path, 'PRAGMA user_version'),
  ]).toEqual([[['end']], [[2]]]);
});

test("the manual's query sorts by number", async () => {
  const { run, path } = project(TOP_WORDS.program);
  await run();
  expect(query(path, TOP_WORDS.query).map(String)).toEqual(TOP_WORDS.rows);
});

test.for([
  ['done', 'newloc(s:service "./s.mjs") x = 1 out(x)@s print("once")', 0],
  ['a deadlock', 'print("once") out(2)@self in(1)@self', 3],
  ['an error', 'par { while true { update(!n from 0 to n + 1)@self } } print("once") x = 0 print(1 / x)', 1],
])('a run that has ended in %s shows its result again, and does nothing', async ([, text, status]) => {
  const { run, write } = project(text, { 's.mjs': 'export default () => [[1]];' });
  const first = await run(['--json']);
  write('s.mjs', 'export default () => { throw new Error("called again"); };');
  expect([await run(['--json']), first.status]).toEqual([first, status]);
  expect(await run()).toMatchObject({ stdout: 'once\n', status });
});

describe('carrying on', () => {
  test('after Ctrl-C, which does not end the input, the terminal goes on where it was', async () => {
    const { interruptAfter, run } = project(COUNT);
    expect(await interruptAfter(['a', 'b'])).toMatchObject({ status: 130, stdout: '1 a\n2 b\n' });
    expect(await run(['--input', '-'], 'a\r\nb\r\nc\r\n')).toMatchObject({ status: 0, stdout: '3 c\nend\n' });
  });

  test.for(['c\nd\n', 'a\nb\nc\nd\n'])(
    '--append takes all input as new, and %j then resumes it',
    async (input) => {
      const { interruptAfter, run } = project(COUNT);
      await interruptAfter(['a', 'b']);
      expect((await interruptAfter(['c'], '--append')).stdout).toBe('3 c\n');
      expect(JSON.parse((await run(['--input', '-', '--json'], input)).stdout).printed).toEqual([
        '1 a',
        '2 b',
        '3 c',
        '4 d',
        'end',
      ]);
    },
  );

  test('with jobs that ticks have put, which keep the run alive no more than before', async () => {
    const { begin, run } = project(
      busyDaemon({ feed: 'out("job", 1)@jobs print("fed")', begin: 'on input(_) { eval(Follow())@self }' }),
    );
    const { child, until, ended } = begin('--input', '-');
    await until(({ stdout }) => stdout !== '');
    child.kill('SIGKILL');
    await ended;
    expect(await run(['--input', '-'], 'go\n')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/end\n$/),
    });
  });

  test('while a reader is in the middle of a query', async () => {
    const { interruptAfter, run, path } = project(COUNT);
    await interruptAfter(['a', 'b']);
    const reader = new DatabaseSync(path);
    onTestFinished(() => reader.close());
    reader.exec('BEGIN; SELECT * FROM tuples');
    expect(await run(['--input', '-'], 'a\nb\nc\n')).toMatchObject({
      status: 0,
      stdout: '3 c\nend\n',
      stderr: '',
    });
    expect(reader.prepare('SELECT * FROM tuples').all()).toHaveLength(2);
  });

  test('after a bad record is mended', async () => {
    const { run, write } = project('on input(n:number) { print(n) }', { 'in.csv': 'n\n1\ntwo\n3\n' });
    expect(await run(['--input', 'in.csv'])).toMatchObject({ status: 2, stdout: '1\n' });
    write('in.csv', 'n\n1\n2\n3\n');
    expect(await run(['--input', 'in.csv'])).toMatchObject({ status: 0, stdout: '2\n3\n' });
  });

  test('after a service that gave up is mended, and the program has got a comment', async () => {
    const text = 'newloc(s:service "./s.mjs") print("before") out(1)@s in(!x)@s print(x)';
    const { run, write } = project(text, { 's.mjs': 'export default () => { throw new Error("down"); };' });
    expect(await run()).toMatchObject({ status: 1, stdout: 'before\n' });
    write('s.mjs', 'export default () => [["up"]];');
    write('a.klaim', `// mended\n${text}`);
    expect(await run(['--parallelism', '2'])).toMatchObject({ status: 0, stdout: 'up\n' });
  });

  test('after the disk was full', async () => {
    const { run, cwd, path } = project(
      'for i in range(0, 60000) { out(i, "some text to take up room")@self if i % 5000 == 0 { print(i) } }',
    );
    const full = spawnSync('sh', ['-c', 'ulimit -f 1000; exec "$@"', 'sh', process.execPath, BIN, ...RUN], {
      cwd,
      encoding: 'utf8',
    });
    expect([full.status, full.stderr]).toEqual([
      2,
      expect.stringContaining('Cannot write to run.db: the disk is full'),
    ]);
    expect((await run()).status).toBe(0);
    expect([
      query(path, 'SELECT count(*), count(DISTINCT fields) FROM tuples'),
      query(path, 'SELECT count(*) FROM printed'),
    ]).toEqual([[[60_000, 60_000]], [[12]]]);
  });

  test('from the debugger, which cannot step back then', async () => {
    const { run, cwd, path } = project('out(1)@self\nprint("a")\nprint("b")');
    const session = await debugging('', { program: join(cwd, 'a.klaim'), db: 'run.db', breakpoints: [3] });
    expect([session.printed(), query(path, 'SELECT fields FROM tuples')]).toEqual(['a\n', [['[1]']]]);
    await expect(session.request('stepBack', { threadId: 1 })).rejects.toThrow('cannot be taken back');
    await session.request('disconnect');
    expect((await run()).stdout).toBe('b\n');
  });
});

describe('a refusal says why, and leaves the file as it was', () => {
  async function expectRefusal({ run, path, cwd }, options, stdin, words) {
    await releaseReaders();
    const [before, files] = [readFileSync(path), readdirSync(cwd)];
    expect(await run(options, stdin)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(words),
    });
    expect([readFileSync(path).equals(before), readdirSync(cwd)]).toEqual([true, files]);
  }

  test('another program, other params, another delivery, and input that differs or is shorter', async () => {
    const stored = project(COUNT);
    await stored.interruptAfter(['a', 'b']);
    await expectRefusal(
      stored,
      ['--input', '-', '--set', 'unit=2'],
      'a\nb\n',
      'run.db holds a run with other params: unit.',
    );
    await expectRefusal(
      stored,
      ['--input', '-', '--delivery', 'at-least-once'],
      'a\nb\n',
      'with --delivery exactly-once',
    );
    await expectRefusal(stored, ['--input', '-'], 'a\n', 'stdin is only the beginning of the 2 records');
    for (const input of ['a\nB\nc\n', 'ab\n\n'])
      await expectRefusal(stored, ['--input', '-'], input, 'stdin does not begin with the 2 records');
    stored.write('a.klaim', COUNT.replace('"end"', '"fin"'));
    await expectRefusal(stored, ['--input', '-'], 'a\nb\n', 'run.db holds a run of another program.');
  });

  test('a pipe that repeats the last one under --append, and a newer format', async () => {
    const stored = project(COUNT);
    const words = Array.from({ length: 25 }, (_, n) => `w${n}\n`).join('');
    await stored.run(['--input', '-'], words);
    await expectRefusal(stored, ['--input', '-', '--append'], `${words}more\n`, 'the same 20 records');
    query(stored.path, 'PRAGMA user_version = 3');
    await expectRefusal(stored, ['--input', '-'], 'a\n', 'run.db has format 3, which is newer');
  });

  test.for(['x', 'city,temp\n'.repeat(500), 'sqlite'])('a file that is not ours: %#', async (content) => {
    const stored = project('nil');
    if (content === 'sqlite') query(stored.path, 'CREATE TABLE mine (x)');
    else stored.write('run.db', content);
    await expectRefusal(stored, [], '', 'run.db is not an sKLAIM database');
    expect(readdirSync(stored.cwd)).toEqual(['a.klaim', 'run.db']);
  });

  test('another program, where the file has an older format', async () => {
    const stored = project('nil', { 'run.db': formatOne('journal').stored['journal.db'] });
    await expectRefusal(stored, [], '', 'run.db holds a run of another program.');
  });

  test('one in use by another run', async () => {
    const { begin, run } = project(COUNT);
    const { child, until, ended } = begin('--input', '-');
    child.stdin.write('a\n');
    await until(({ stdout }) => stdout !== '');
    for (let attempt = 0; attempt < 2; attempt++) {
      expect(await run(['--input', '-'], 'a\n')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('run.db is in use by another run'),
      });
    }
    child.stdin.end('b\n');
    expect(await ended).toMatchObject({ status: 0, stdout: '1 a\n2 b\nend\n' });
  });
});
