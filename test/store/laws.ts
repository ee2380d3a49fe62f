import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXAMPLES, scratch } from '../support/files.js';
import { essence } from '../support/run.js';
import { command } from '../support/stored.js';

const MINUTE = 60_000;
const iso = (time) => new Date(time).toISOString();
const example = (name) => readFileSync(join(EXAMPLES, `${name}.klaim`), 'utf8');
const clicks = ['csv', 'user,ts\n', (time, key) => `u${key},${iso(time)}`];

/** For each input: the ending of its files, their header, and a record's line. */
const JOBS = {
  sessions: [example('sessions'), { '': clicks }],
  'a join': [
    example('interval-join'),
    {
      orders: ['csv', 'id,ts\n', (time, key) => `o${key},${iso(time)}`],
      payments: [
        'jsonl',
        '',
        (time, key) => JSON.stringify({ order: `o${key}`, amount: key, ts: iso(time) }),
      ],
    },
  ],
  'a service': [
    `newloc(size:service "./size.mjs") newloc(sums) newloc(rows:output(user, sum))
    on input(user, ts:time) by ts late 5m per user {
      out(user, ts)@size
      in(user, ts, !n)@size
      update(user, !sum from 0 to sum + n)@sums
      out(user, sum)@rows
    }`,
    { '': clicks },
  ],
  'an end that drains a space': [
    `newloc(counts) newloc(report:output(word, count, last))
    on input(line) at n { update(split(line, " ")[0], !count from 0 to count + 1, !last from "" to str([n, line]))@counts }
    on end { while inp(!word, !count, !last)@counts { out(word, count, last)@report } }`,
    { '': ['log', '', (time, key) => `w${key} ${time}`] },
  ],
};
const SERVICE = { 'size.mjs': 'export default async ([user, ts]) => [[user, ts, ts % 7]];' };

/** No two have one time, since a new file that says the same as an old one is that one. */
const anyRecords = fc.array(
  fc.record({ gap: fc.constantFrom(0, 0, 1, 2, 15, 40), key: fc.nat(3), delay: fc.constantFrom(0, 0, 0.9) }),
  { minLength: 1, maxLength: 30, size: 'max' },
);

function linesOf(records, line) {
  let time = Date.UTC(2027, 0, 1);
  return records
    .map((record) => ({ ...record, time: (time += record.gap * MINUTE + 1) }))
    .sort((a, b) => a.time + a.delay * MINUTE - (b.time + b.delay * MINUTE))
    .map(({ time, key }) => `${line(time, key)}\n`);
}

/** What happens to an input's files before a command, and to the attempts at that command. */
const anyDay = fc.record({
  pieces: fc.array(
    fc.record({
      records: fc.nat(8),
      startsFile: fc.boolean(),
      lacksLineEnd: fc.boolean(),
      older: fc.constantFrom('keep', 'rename', 'compress', 'delete'),
    }),
    { minLength: 2, maxLength: 2 },
  ),
  attempts: fc.array(
    fc.oneof(
      fc.record({
        kill: fc.record({
          after: fc.integer({ min: 1, max: 50 }),
          commitsEvery: fc.integer({ min: 1, max: 9 }),
        }),
      }),
      fc.record({ maxSteps: fc.integer({ min: 1, max: 40 }) }),
      fc.constant({}),
    ),
    { maxLength: 3 },
  ),
  output: fc.constantFrom('keep', 'keep', 'delete', 'cut'),
});

/** A folder of files that gets an input's lines piece by piece. Their names keep their order. */
class Feed {
  files = [];
  owed = '';

  constructor(folder, name, [ending, header, line], records) {
    Object.assign(this, {
      folder: join(folder, `in-${name}`),
      ending,
      header,
      lines: linesOf(records, line),
    });
    mkdirSync(this.folder);
  }

  add({ records, startsFile, lacksLineEnd, older }, mayDelete) {
    if (startsFile || this.files.length === 0) {
      if (this.files.length > 0)
        this.retire(this.files.at(-1), older === 'delete' && !mayDelete ? 'keep' : older);
      this.files.push(join(this.folder, `${100 + this.files.length}.${this.ending}`));
      this.owed = this.header;
    }
    const text = this.owed + this.lines.splice(0, records).join('');
    this.owed = lacksLineEnd ? text.slice(-1) : '';
    appendFileSync(this.files.at(-1), lacksLineEnd ? text.slice(0, -1) : text);
  }

  retire(file, how) {
    if (how === 'rename') renameSync(file, file.replace(/\.\w+$/, '-old$&'));
    if (how === 'compress') writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
    if (how === 'compress' || how === 'delete') rmSync(file);
  }
}

const outcomeOf = ({ files, ...result }) => ({ ...essence({ ...result, printed: [] }), files });

/** `newStore` gives `{ db, name }` for a run of its own. */
export function storedLaws(newStore, numRuns) {
  test.for(Object.keys(JOBS))(
    '%s: pieces, kills, repeats and moved files end as one undisturbed run',
    async (job) => {
      const [text, formats] = JOBS[job];
      const inputs = Object.fromEntries(Object.keys(formats).map((name) => [name, `in-${name}/*`]));
      const days = fc.array(anyDay, { minLength: 2, maxLength: 5 });
      await fc.assert(
        fc.asyncProperty(
          fc.tuple(anyRecords, anyRecords),
          days,
          fc.boolean(),
          async (records, days, append) => {
            const feedsIn = (folder) =>
              Object.entries(formats).map(
                ([name, format], at) => new Feed(folder, name, format, records[at]),
              );
            const [whole, folder, store] = [scratch(SERVICE), scratch(SERVICE), await newStore()];
            for (const feed of feedsIn(whole)) feed.add({ records: Infinity });
            const expected = outcomeOf(await command(text, { folder: whole, inputs }));

            const feeds = feedsIn(folder);
            let result;
            for (const day of days) {
              feeds.forEach((feed, at) =>
                feed.add({ ...day.pieces[at], ...(day === days.at(-1) && { records: Infinity }) }, append),
              );
              for (const attempt of [...day.attempts, {}])
                result = await command(text, { folder, store, inputs, append, ...attempt });
              const output = join(folder, `${Object.keys(expected.files)[0]}.csv`);
              if (day.output === 'delete') rmSync(output);
              if (day.output === 'cut') truncateSync(output, statSync(output).size >> 1);
            }
            expect(outcomeOf(result)).toEqual(expected);
            expect(outcomeOf(await command(text, { folder, store, inputs, append }))).toEqual(expected);
          },
        ),
        { numRuns },
      );
    },
  );
}
