import { execFileSync } from 'node:child_process';
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gunzipSync, gzipSync, constants } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/files.js';
import { drain, open, readFiles, recordsIn } from './support.js';

const like = (text) => expect.stringContaining(text);

test('files follow one another, each in its own format, and a glob is sorted', async () => {
  const files = {
    'p/2.jsonl.GZ': gzipSync('{"a":"2"}'),
    'p/1.csv': 'b,a\n0,1',
    'p/3.tsv': 'A\n3',
    'z.txt': '0',
  };
  expect(await readFiles('(a)', files, { input: ['z.txt', 'p/*', 'z.txt'] })).toEqual([
    ['0'],
    ['1'],
    ['2'],
    ['3'],
    ['0'],
  ]);
});

test("an existing file's name is no glob", async () => {
  expect(await readFiles('(a)', { 'a[1].txt': 'x', 'a1.txt': 'y' }, { input: ['a[1].txt'] })).toEqual([
    ['x'],
  ]);
});

test('a line is the whole record, with or without a parameter', async () => {
  expect(await readFiles('() as e', { 'a.txt': 'x\n\n' })).toEqual([['x'], ['']]);
  expect(await readFiles('(n:number) as e', { 'a.txt': ' 07' })).toEqual([[7, ' 07']]);
});

test('a packed file that is cut short gives its whole lines first, however slowly they are taken', async () => {
  const packed = gzipSync(Array.from({ length: 30_000 }, (_, n) => `${n}\n`).join('')).subarray(0, -100);
  const whole = gunzipSync(packed, { finishFlush: constants.Z_SYNC_FLUSH }).toString().split('\n').length - 1;
  const { sources, local } = open('on input(a) { }', { 'a.gz': packed });
  const { value: first } = await sources[0].batches.next();
  await setTimeout(30);
  const rest = await drain(sources[0], local);
  expect(rest.pop()).toBe('Cannot read a.gz: it is not a whole gzip file (unexpected end of file).');
  expect(first.records.length + rest.length).toBe(whole);
});

test.for([
  ['windows-1252', Buffer.from([0x61, 10, 0x80]), '€'],
  ['shift_jis', Buffer.from([0x61, 10, 0x82, 0xa0]), 'あ'],
  ['utf-16le', Buffer.from('a\nø', 'utf16le'), 'ø'],
])('%s is read with --encoding, which the refusal names', async ([encoding, bytes, text]) => {
  expect(await readFiles('(a)', { 'a.csv': bytes }, { encoding })).toEqual([[text]]);
  expect(await readFiles('(a)', { 'a.csv': bytes })).toEqual([like('--encoding')]);
});

test('U+FFFD in a valid file is a character', async () => {
  expect(await readFiles('(a)', { 'a.txt': '\uFFFD' })).toEqual([['\uFFFD']]);
});

test('an option with a name wins over one without', async () => {
  const options = { input: ['x=a', 'y=a'], inputFormat: ['y=text', 'csv'] };
  const { sources } = open('on input x(n) { } on input y(n) { }', { a: 'n\n1' }, options);
  expect(await Promise.all(sources.map((source) => drain(source)))).toEqual([[['1']], [['n'], ['1']]]);
});

test.for([
  ['input', ['rows=*.tsv'], 'No file matches *.tsv.'],
  ['inputFormat', 'xml', '--input-format xml: write text, csv, tsv, jsonl or json.'],
  ['encoding', 'klingon', '--encoding klingon: write the label'],
  ['decimal', 'dot', '--decimal dot: write point or comma.'],
  ['decimal', 'row=comma', "no input named 'row'. Did you mean 'rows'?"],
  ['columns', 'id,nmae', "--columns has no column for name in a.csv. Did you mean 'nmae'?"],
  ['columns', 'name', 'Add --input-format csv or tsv', 'text'],
])('%s %j is refused', ([option, value, message, inputFormat]) => {
  expect(() =>
    open('on input rows(name) { }', { 'a.csv': '' }, { input: ['rows=a.csv'], inputFormat, [option]: value }),
  ).toThrow(expect.objectContaining({ option, message: like(message) }));
});

test.skipIf(process.platform === 'win32')(
  'one trigger may read a pipe far ahead of another, and none makes it wait',
  async () => {
    const pipe = join(scratch(), 'pipe');
    execFileSync('mkfifo', [pipe]);
    const { sources } = open('on input(a) { } on input(b) { }', {}, { input: [pipe] });
    const written = writeFile(pipe, `${'x'.repeat(999)}\n`.repeat(2000));
    const { value: first } = await sources[0].batches.next();
    expect(await Promise.race([written, setTimeout(100, 'waiting')])).toBe('waiting');
    expect(await drain(sources[0])).toHaveLength(2000 - first.records.length);
    expect(await drain(sources[1])).toHaveLength(2000);
  },
);

describe('--follow', () => {
  function follow(head, files) {
    const { cwd, sources } = open(`on input${head} { }`, files, { follow: true });
    const take = async (count) => {
      const records = [];
      while (records.length < count) records.push(...recordsIn((await sources[0].batches.next()).value));
      return records.flat();
    };
    return { path: join(cwd, Object.keys(files).at(-1)), take };
  }

  test('reads on in the last file, and waits for the rest of a line', async () => {
    const { path, take } = follow('(line)', { 'old.log': '0', 'a.log': '1\n2' });
    expect(await take(2)).toEqual(['0', '1']);
    const next = take(1);
    await setTimeout(150);
    appendFileSync(path, '2\n');
    expect(await next).toEqual(['22']);
  });

  test('loses no line of renamed files, though nobody reads meanwhile', async () => {
    const { path, take } = follow('(line)', { 'a.log': '1\n' });
    await take(1);
    renameSync(path, `${path}.1`);
    writeFileSync(path, '3\n');
    await setTimeout(150);
    appendFileSync(`${path}.1`, '2');
    renameSync(path, `${path}.2`);
    writeFileSync(path, '4\n');
    expect(await take(3)).toEqual(['2', '3', '4']);
  });

  test('starts anew in a file that was emptied and has outgrown its old size, with or without a header', async () => {
    const { path, take } = follow('(a:number)', { 'a.csv': 'a,b\n1,x\n' });
    await take(1);
    writeFileSync(path, '2,xxxxxxxxxxxx\n');
    expect(await take(1)).toEqual([2]);
    writeFileSync(path, 'b,a\nx,3\n');
    expect(await take(1)).toEqual([3]);
  });

  test.for([
    ['on input a(x) { } on input b(x) { }', [true, true]],
    ['on input a(x) { } on input b(x) after a { }', [false, true]],
    ['on input a(x) { } on input b(x:number) by x { }', [false, true]],
  ])('leaves out an input that another waits for: %s', ([text, followed]) => {
    const { sources } = open(text, { f: '' }, { input: ['a=f', 'b=f'], follow: true });
    expect(sources.map(({ size }) => size === undefined)).toEqual(followed);
  });
});
