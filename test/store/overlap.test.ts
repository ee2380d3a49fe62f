import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Overlaps } from '../../server/src/io/storage/input/overlap.js';
import { Tally } from '../../server/src/io/storage/input/tally.js';
import { KEEP, stored } from './stored-files.js';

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
  [500, 3000, 3000],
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

const idle = 'idle\n'.repeat(25);
const cycle = (from, to) => numbered(from, to).replace(/\d+/g, (n) => `host${n % 50}`);
const spaced = (from, to) => numbered(from, to).replaceAll('\n', '\n--\n');

test.for([
  ['ends in half a line', `${numbered(0, 999)}99x`, numbered(500, 1500), 499],
  ['has a line between all its records', spaced(0, 1000), spaced(500, 1500), 1000],
])('so is one that begins inside a file that %s', async ([, old, text, records]) => {
  const { run } = stored(KEEP, { 'old.txt': old, 'new.txt': text });
  await run('old.txt');
  await expect(run('new.txt', { append: true })).rejects.toThrow(
    `with ${records.toLocaleString('en')} records`,
  );
});

test('so is one that is still being copied, before any of it is read', async () => {
  const half = gzipSync(numbered(900, 1200)).subarray(0, -12);
  const { run } = stored(KEEP, { 'old.txt': numbered(0, 1000), 'new.gz': half });
  await run('old.txt');
  await expect(run('new.gz', { append: true })).rejects.toThrow('would count twice');
});

test('so is a followed file whose beginning has been cut off', async () => {
  const { path, run, follow } = stored(KEEP, { 'app.log': numbered(0, 500) });
  await follow(500);
  writeFileSync(path('app.log'), numbered(400, 500));
  await expect(run('app.log', { follow: true, append: true, maxSteps: 50 })).rejects.toThrow('a piece of');
  writeFileSync(path('app.log'), numbered(400, 600));
  await expect(run('app.log', { follow: true, append: true })).rejects.toThrow('begin with 100 records');
});

test.for([
  ['one line that repeats', numbered(0, 1000) + idle, idle + numbered(1000, 2000)],
  ['a cycle', cycle(0, 510), cycle(510, 1000)],
])('files that are cut within %s are no overlap', async ([, old, text]) => {
  const { run, seen } = stored(KEEP, { 'old.txt': old, 'new.txt': text });
  await run('old.txt');
  expect(await seen('new.txt', { append: true })).toBe((old + text).trim().replaceAll('\n', ' '));
});

test('nor is a followed log that has only its opening lines so far', async () => {
  const { path, follow } = stored(KEEP, { 'app.log': 'a\nstarting\nlistening\nb\n' });
  await follow(4);
  renameSync(path('app.log'), path('app.log.1'));
  writeFileSync(path('app.log'), 'starting\nlistening\n');
  expect(await follow(6)).toBe('a starting listening b starting listening');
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

const batchOf = (from, to) => ({
  records: Array.from({ length: to - from }, (_, n) => [from + n]),
  textOf: (n) => `record ${from + n}`,
});

async function* fileOf(...ranges) {
  for (const range of ranges) yield batchOf(...range);
}

/** Of a run that has read so many records, in batches of that size. */
function overlapsOf(records, size) {
  const tally = new Tally();
  for (let from = 0; from < records; from += size) {
    const batch = batchOf(from, Math.min(records, from + size));
    tally.add(batch, 0, batch.records.length);
  }
  return new Overlaps([{ ...tally.hashes, file: 'old' }], undefined);
}

const known = [fc.noBias(fc.integer({ min: 4, max: 6000 })), fc.integer({ min: 50, max: 3000 }), fc.nat()];

test('any twentieth of a known file is told, wherever it lies', () =>
  fc.assert(
    fc.asyncProperty(...known, async (records, size, where) => {
      const length = Math.max(3, Math.ceil(records / 20));
      const from = 1 + (where % (records - length));
      const overlap = await overlapsOf(records, size).find(fileOf([from, from + length]));
      expect(overlap).toEqual({ records: length, file: 'old', isWhole: true });
    }),
    { numRuns: 50 },
  ));

test('any end that new records follow is told, with its length, and the new ones alone are new', () =>
  fc.assert(
    fc.asyncProperty(...known, async (records, size, where) => {
      const length = 2 + (where % (records - 2));
      const [overlaps, news] = [overlapsOf(records, size), [records, records + 100]];
      const overlap = await overlaps.find(fileOf([records - length, records], news));
      expect(overlap).toEqual({ records: length, file: 'old', isWhole: false });
      expect(await overlaps.find(fileOf(news))).toBeUndefined();
    }),
    { numRuns: 50 },
  ));
