import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXAMPLES, scratch } from './support/files.js';
import { essence, run } from './support/run.js';
import { command } from './support/stored.js';

const MINUTE = 60_000;
const iso = (time) => new Date(time).toISOString();
const apacheTime = (time) => iso(time).replace(/^(\d+)-01-(\d+)T(.{8}).*/, '$2/Jan/$1:$3 +0000');

/** For each input: its `late`, the grain of its times, the file's ending, its header, and a record's line. */
const JOBS = {
  'error-rates': {
    '': [
      MINUTE,
      5000,
      'log',
      '',
      (time, n) => `h - - [${apacheTime(time)}] "GET / HTTP/1.1" ${n % 2 ? 200 : 503} 1 "-" "-"`,
    ],
  },
  sessions: { '': [5 * MINUTE, MINUTE, 'csv', 'user,ts\n', (time, n) => `u${n},${iso(time)}`] },
  'interval-join': {
    orders: [MINUTE, MINUTE, 'csv', 'id,ts\n', (time, n) => `o${n},${iso(time)}`],
    payments: [
      10 * MINUTE,
      MINUTE,
      'jsonl',
      '',
      (time, n) => JSON.stringify({ order: `o${n}`, amount: n, ts: iso(time) }),
    ],
  },
  dedupe: { '': [2 * MINUTE, MINUTE, 'jsonl', '', (time, n) => JSON.stringify({ id: n, ts: iso(time) })] },
  'rolling-words': {
    '': [
      5 * MINUTE,
      MINUTE,
      'jsonl',
      '',
      (time, n) => JSON.stringify({ ts: iso(time), text: `w${n} w${n % 2}` }),
    ],
  },
};

/** A record comes at its time plus a share of `late`, and some begin a new file. Many have one time. */
const anyRecords = fc.array(
  fc.record({
    gap: fc.constantFrom(0, 0, 1, 1, 2, 15, 30),
    key: fc.nat(3),
    delay: fc.constantFrom(0, 0.3, 0.7, 1),
    cuts: fc.constantFrom(false, false, false, true),
  }),
  { minLength: 1, maxLength: 40, size: 'max' },
);

function inputsOf(job, recordsByInput, isDisturbed) {
  return Object.fromEntries(
    Object.entries(JOBS[job]).map(([name, [late, grain, ending, header, line]], position) => {
      let time = Date.UTC(2027, 0, 1);
      const records = recordsByInput[position].map((record) => ({
        ...record,
        time: (time += record.gap * grain),
      }));
      if (isDisturbed) records.sort((a, b) => a.time + a.delay * late - (b.time + b.delay * late));
      const texts = [header];
      for (const record of records) {
        if (isDisturbed && record.cuts) texts.push(header);
        texts[texts.length - 1] += `${line(record.time, record.key)}\n`;
      }
      const files = texts.map((text, part) => [
        `${100 + part}.${ending}${part % 2 ? '.gz' : ''}`,
        part % 2 ? gzipSync(text) : text,
      ]);
      return [name, join(scratch(Object.fromEntries(files)), '*')];
    }),
  );
}

const textOf = (job) => readFileSync(join(EXAMPLES, `${job}.klaim`), 'utf8');

test.for(Object.keys(JOBS))(
  '%s: shuffling the records within late, or cutting them into files, changes no result',
  async (job) => {
    await fc.assert(
      fc.asyncProperty(fc.tuple(anyRecords, anyRecords), async (records) => {
        const inOrder = await run(textOf(job), { inputs: inputsOf(job, records, false) });
        expect(inOrder.status).toBe('done');
        expect(Object.values(inOrder.outputs).flat()).not.toEqual([]);
        expect(essence(await run(textOf(job), { inputs: inputsOf(job, records, true) }))).toEqual(
          essence(inOrder),
        );
      }),
      { numRuns: 15 },
    );
  },
);

test.for(Object.keys(JOBS))(
  '%s: a stored run that is stopped again and again writes the files of one that is not',
  async (job) => {
    await fc.assert(
      fc.asyncProperty(
        fc.tuple(anyRecords, anyRecords),
        fc.integer({ min: 20, max: 60 }),
        async (records, steps) => {
          const [inputs, folder] = [inputsOf(job, records, true), scratch()];
          const store = { db: join(folder, 'run.db') };
          let result;
          do result = await command(textOf(job), { folder, store, inputs, maxSteps: steps });
          while (result.status === 'limit');
          const { status, files } = await command(textOf(job), { folder: scratch(), inputs });
          expect(result).toMatchObject({ status, files });
        },
      ),
      { numRuns: 2 },
    );
  },
);
