import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Overlaps } from '../../server/src/io/storage/input/overlap.js';
import { Tally } from '../../server/src/io/storage/input/tally.js';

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
