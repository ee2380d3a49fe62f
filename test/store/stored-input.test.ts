import { appendFileSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { klaim } from '../support/command.js';
import { scratch } from '../support/files.js';
import { query } from '../support/storage.js';
import { command } from '../support/stored.js';

const KEEP = 'newloc(seen) on input(line) { out(line)@seen }';

function stored(text, files) {
  const folder = scratch(files);
  const path = (name) => join(folder, name);
  const store = { db: path('run.db') };
  const run = (inputs, options) =>
    command(text, {
      folder,
      store,
      inputs: typeof inputs === 'string' ? { '': inputs } : inputs,
      ...options,
    });
  const seen = async (inputs, options) => (await run(inputs, options)).spaces.seen.flat().join(' ');
  /** Until that many lines have been seen. */
  const follow = (count) =>
    seen('app.log', {
      follow: true,
      onRun: (run) =>
        void vi
          .waitFor(() => expect(run.store.tuplesAt('seen')).toHaveLength(count), {
            timeout: 30_000,
            interval: 5,
          })
          .finally(() => run.stop({ status: 'interrupted' })),
    });
  return { folder, path, store, run, seen, follow };
}

test('a followed file is read on where the run stopped, across rotations while it was down', async () => {
  const { path, follow } = stored(KEEP, { 'app.log': 'a\nb\n' });
  expect(await follow(2)).toBe('a b');
  appendFileSync(path('app.log'), 'c\n');
  writeFileSync(path('app.log.2.gz'), gzipSync(readFileSync(path('app.log'))));
  writeFileSync(path('app.log.1'), 'd\n');
  writeFileSync(path('app.log'), 'e\n');
  utimesSync(path('app.log.1'), 1000, 1000);
  await expect(follow(5)).rejects.toThrow('do not agree');
  utimesSync(path('app.log.2.gz'), 1000, 1000);
  expect(await follow(5)).toBe('a b c d e');

  renameSync(path('app.log'), path('elsewhere'));
  writeFileSync(path('app.log'), 'f\n');
  await expect(follow(6)).rejects.toThrow('neither');
});

test('so it is if it was empty then, but the rotations from before the run are not read', async () => {
  const { path, follow } = stored(KEEP, { 'app.log': '', 'app.log.2': 'old\n' });
  utimesSync(path('app.log.2'), 1000, 1000);
  await follow(0);
  writeFileSync(path('app.log.1'), 'a\n');
  writeFileSync(path('app.log'), 'b\n');
  expect(await follow(2)).toBe('a b');
});

test('known files are known when joined in any order, and a copy of one that has grown is refused', async () => {
  const { path, seen } = stored(KEEP, { 'a.log': '1\n2\n', 'b.log': '3\n', 'c.log': '4\n5\n' });
  const append = (input) => seen(input, { append: true });
  await append('*.log');
  writeFileSync(path('all.log'), '4\n5\n1\n2\n');
  expect([await append('*.log'), await append('all.log')]).toEqual(['1 2 3 4 5', '1 2 3 4 5']);
  writeFileSync(path('b.log'), '3\n6\n7\n');
  writeFileSync(path('b.log.1'), '3\n6\n');
  await expect(append('b.*')).rejects.toThrow('one may be a copy');
});

test('half a last line counts until its file has grown, also when that file is not given again', async () => {
  const { path, seen } = stored(KEEP, { '1.txt': 'one\ntw', '2.txt': 'four\n' });
  expect(await seen('1.txt')).toBe('one tw');
  appendFileSync(path('1.txt'), 'o\nthree');
  expect(await seen('1.txt')).toBe('one two three');
  rmSync(path('1.txt'));
  expect(await seen('2.txt', { append: true })).toBe('one two three four');
});

test('half a line that other input has followed is refused once it is whole, under any name', async () => {
  const { path, seen } = stored(KEEP, { 'a.log': '1\n2\n3', 'b.log': '7\n' });
  await seen('*.log');
  appendFileSync(path('a.log'), '0\n4\n');
  await expect(seen('*.log', { append: true })).rejects.toThrow('half written');
  renameSync(path('a.log'), path('c.log'));
  await expect(seen('*.log', { append: true })).rejects.toThrow('half written');
});

test('a file that begins like a known one is an edit under its name, and new under another', async () => {
  const { path, seen } = stored(KEEP, { '1.txt': 'a\nb\nc\nd\n', '2.txt': 'a\nb\nc\nX\n' });
  await seen('1.txt');
  expect(await seen('2.txt', { append: true })).toBe('a b c d a b c X');
  writeFileSync(path('1.txt'), 'a\nb\nc\nY\ne\n');
  await expect(seen('1.txt', { append: true })).rejects.toThrow(
    '1.txt has been edited: somewhere after record 3',
  );
});

const numbered = (from, to) => Array.from({ length: to - from }, (_, n) => `${from + n}\n`).join('');

test.for([
  ['its second half', numbered(0, 30_000), numbered(15_000, 30_000)],
  ['its last two records', numbered(0, 4), numbered(2, 4)],
  ['a twentieth from its middle', numbered(0, 16_420), numbered(7001, 7822)],
  ['two records from its middle', numbered(0, 100), numbered(40, 42)],
  ['its end, without a line end', numbered(0, 99).trim(), numbered(50, 99).trim()],
  ['its end, which has got a line end', numbered(0, 99).trim(), numbered(50, 99)],
])('a known file is not read again as %s', async ([, whole, piece]) => {
  const { run } = stored(KEEP, { 'whole.txt': whole, 'piece.txt': piece });
  const { spaces } = await run('whole.txt');
  await expect(run('piece.txt', { append: true })).rejects.toThrow(
    /piece.txt seems to be a piece of .*whole.txt/,
  );
  expect((await run('whole.txt', { append: true })).spaces).toEqual(spaces);
});

test('nor is an end that spans two files, or that a file has grown by', async () => {
  const files = { 'a.log': numbered(0, 50), 'b.log': numbered(50, 60), piece: numbered(30, 200) };
  const { path, run } = stored(KEEP, files);
  await run('*.log');
  appendFileSync(path('b.log'), numbered(60, 200));
  await run('*.log');
  await expect(run('piece', { append: true })).rejects.toThrow(/a piece of .*a\.log/);
});

/** Lines of so many different words, the same for one seed. */
const words = (seed, count, different) =>
  fc.sample(fc.noBias(fc.nat(different - 1)), { seed, numRuns: count }).map((n) => `word${n}\n`);

test.for([
  [2, 5, 1e9],
  [3, 30_000, 1e9],
  [20_000, 30_000, 1e9],
  [500, 3000, 30],
])(
  'a file that begins with the last %i of %i known records is refused',
  async ([shared, known, different]) => {
    const lines = words(1, known + 1000, different);
    const { run, seen, path } = stored(KEEP, {
      'old.txt': lines.slice(0, known).join(''),
      'new.txt': lines.slice(known - shared).join(''),
    });
    await run('old.txt');
    await expect(run('new.txt', { append: true })).rejects.toThrow(
      `new.txt seems to begin with ${shared.toLocaleString('en')} records that`,
    );
    writeFileSync(path('new.txt'), lines.slice(known).join(''));
    expect(await seen('new.txt', { append: true })).toBe(lines.map((line) => line.trim()).join(' '));
  },
);

test('so is a followed file whose beginning has been cut off', async () => {
  const { path, run, follow } = stored(KEEP, { 'app.log': numbered(0, 500) });
  await follow(500);
  writeFileSync(path('app.log'), numbered(400, 600));
  await expect(run('app.log', { follow: true, append: true })).rejects.toThrow('begin with 100 records');
});

test.for([2, 12, 100, 3000])('new files of the same %i words are no overlap', async (different) => {
  const sizes = [20_000, 3, 300, 7, 600, 5, 2000, 40, 500, 900];
  const { run, path } = stored('on input(word) {}', {});
  for (const [day, size] of sizes.entries()) {
    writeFileSync(path(`${day}.txt`), `day${day}\n`.repeat(day % 2) + words(day, size, different).join(''));
    expect((await run(`${day}.txt`, { append: true })).status).toBe('done');
  }
});

test.for([
  ['has the same long footer', numbered(1000, 1400) + numbered(900, 1000)],
  ['has only its last record', numbered(999, 1000)],
  ['differs in one of the last records', `${numbered(990, 995)}x\n${numbered(996, 1000)}`],
  ['has all of it after other records', `x\n${numbered(0, 1000)}`],
])('a file that is like a known one is still new if it %s', async ([, text]) => {
  const { seen } = stored(KEEP, { 'old.txt': numbered(0, 1000), 'new.txt': text });
  const before = await seen('old.txt');
  expect(await seen('new.txt', { append: true })).toBe(`${before} ${text.trim().replaceAll('\n', ' ')}`);
});

test('what is due before the last record is no part of the end, and is not done again', async () => {
  const { path, run } = stored('on input(t:number) by t { sleep(5) print(t) }', { 'a.txt': '1\n2\n30\n' });
  expect((await run('a.txt')).printed).toEqual(['1', '2', '30']);
  appendFileSync(path('a.txt'), '31\n');
  expect((await run('a.txt')).printed).toEqual(['30', '31']);
});

test('a record that the kept clock has passed stays late, and the advice for it works', async () => {
  const job = (late) => `on input(t:number) by t late ${late} { print(t) }`;
  const { folder, store, path, run } = stored(job(0), { 'a.txt': '1\n20\n30\n' });
  await run('a.txt');
  appendFileSync(path('a.txt'), '5\n');
  const upgrade = (text) => command(text, { folder, store, inputs: { '': 'a.txt' }, upgrade: true });
  expect((await upgrade(job(100))).error.message).toMatch(/a.txt:4: .* add an 'on error' with --upgrade/);
  expect((await upgrade(`${job(100)} on error(e) { print("bad", e["text"]) }`)).printed).toContain('bad 5');
});

test('an input takes no more once a record has started after it', async () => {
  const { path, run } = stored('on input a(x) {} on input b(x) after a {}', {
    'a.txt': '1\n',
    'b.txt': '1\n',
  });
  await run({ a: 'a.txt', b: 'b.txt' });
  appendFileSync(path('a.txt'), '2\n');
  await expect(run({ a: 'a.txt', b: 'b.txt' })).rejects.toThrow('has started records after that input');
});

test("an output is a view with its own columns, without the rows that were taken back and with an upgrade's", async () => {
  const text = (column, value) =>
    `newloc(tuples:output("a ""b"${column})) on input(x) { out(x${value})@tuples } on end { out(null${value})@tuples }`.replace(
      '""',
      '\\"',
    );
  const { folder, store, run } = stored(text('', ''), { '1.txt': 'x\n', '2.txt': 'y\n' });
  await run('1.txt');
  const { files } = await command(text(', n', ', 7'), {
    folder,
    store,
    inputs: { '': '*.txt' },
    upgrade: true,
  });
  expect(query(store.db, 'SELECT "a ""b", n FROM output_tuples')).toEqual([
    ['x', null],
    ['y', 7],
    [null, 7],
  ]);
  expect(files.tuples).toBe('"a ""b",n\nx,\ny,7\n,7\n');
});

test('status names the input that holds the clock back, and the lines at which processes wait', async () => {
  const text =
    'newloc(l)\non input a(t:number) by t { out(t)@l }\non input b(t:number) by t late 5 {\nsleep(99) }';
  const { folder, run } = stored(text, { 'a.txt': '1\n20\n30\n', 'b.txt': '2\n10\n12\n40\n' });
  await run({ a: 'a.txt', b: 'b.txt' }, { maxSteps: 4 });
  const { stdout } = await klaim(['status', '--db', 'run.db', '--json'], { cwd: folder });
  expect(JSON.parse(stdout)).toEqual({
    phase: 'input',
    isProvisional: false,
    error: null,
    inputs: [
      { name: 'a', records: 2 },
      { name: 'b', records: 4 },
    ],
    clock: { time: 10, heldBackBy: 'a' },
    spaces: { l: 1 },
    moving: 1,
    waiting: [
      { line: 2, statement: 'on input a(t:number) by t', processes: 1 },
      { line: 3, statement: 'on input b(t:number) by t late 5', processes: 2 },
      { line: 4, statement: 'sleep(99)', processes: 1 },
    ],
  });
  expect(await klaim(['status', '--db', 'none.db'], { cwd: folder })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('none.db'),
  });
});
