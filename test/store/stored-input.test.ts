import { appendFileSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { klaim } from '../support/command.js';
import { query } from '../support/storage.js';
import { command } from '../support/stored.js';
import { KEEP, stored } from './stored-files.js';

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
