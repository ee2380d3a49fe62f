import { crc32 } from 'node:zlib';
import type { RecordBatch } from '../../input/source.js';

/** So many of the last records are sampled, and at most so many of the others, evenly spaced. */
const LAST = 20;
const SPACED = 128;
/** Of a sample, in characters of five bits. */
const SHORT = 5;

/** Short hashes of the text of some records, by their position. */
export type Samples = ReadonlyMap<number, string>;

export function sampleOf(text: string): string {
  return (crc32(text) % 32 ** SHORT).toString(32).padStart(SHORT, '0');
}

/** The samples of `before` records, and of those that follow them in a batch. */
export function extended(
  samples: Samples,
  before: number,
  batch: RecordBatch,
  from: number,
  to: number,
): Samples {
  return new Map(
    positionsAmong(before + to - from).map((position) => [
      position,
      samples.get(position) ?? sampleOf(batch.textOf(from + position - before)),
    ]),
  );
}

/** Their positions follow from the number of records. */
export function samplesText(samples: Samples): string {
  return [...samples.values()].join('');
}

export function samplesIn(text: string, records: number): Samples {
  return new Map(
    positionsAmong(records).map((position, n) => [position, text.slice(n * SHORT, (n + 1) * SHORT)]),
  );
}

/** The spacing only ever doubles, so more records never ask for a sample that fewer have dropped. */
function positionsAmong(records: number): number[] {
  const firstOfLast = Math.max(0, records - LAST);
  const spacing = 2 ** Math.ceil(Math.log2(Math.max(1, firstOfLast / SPACED)));
  const positions: number[] = [];
  for (let position = 0; position < firstOfLast; position += spacing) positions.push(position);
  for (let position = firstOfLast; position < records; position++) positions.push(position);
  return positions;
}
