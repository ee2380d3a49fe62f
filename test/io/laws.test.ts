import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBatches } from '../../server/src/io/input/batches.js';
import { JsonReader } from '../../server/src/io/input/json-reader.js';
import { jsonLinesReader, JsonRecords } from '../../server/src/io/input/json-records.js';
import { Lines } from '../../server/src/io/input/lines.js';
import { splitRow } from '../../server/src/io/input/split-row.js';
import { TableReader } from '../../server/src/io/input/table-reader.js';
import { textReader } from '../../server/src/io/input/text-reader.js';
import { recordsIn } from './support.js';

const whole = { parameters: [], isWhole: true, names: [], reading: {} };
const READERS = {
  text: () => new Lines(textReader(whole)),
  csv: () => new Lines(new TableReader(whole, ',', () => undefined)),
  tsv: () => new Lines(new TableReader(whole, '\t', () => undefined)),
  jsonl: () => new Lines(jsonLinesReader(new JsonRecords(whole, 'jsonl'))),
  json: () => new JsonReader(new JsonRecords(whole, 'json')),
};

/** Each record with its line and text, and then what ended the reading. */
async function read(format, text, size = Infinity) {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let start = 0; start < bytes.length; start += size) chunks.push(bytes.subarray(start, start + size));
  const found = [];
  try {
    for await (const batch of readBatches('in', chunks, undefined, READERS[format]()))
      found.push(
        ...recordsIn(batch).map((record, at) => ({ record, line: batch.lineOf(at), text: batch.textOf(at) })),
      );
  } catch ({ line, message }) {
    found.push({ line, message });
  }
  return found;
}

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));
const LINE_ENDS = ['\n', '\r\n', '\r'];
const chunkSize = fc.integer({ min: 1, max: 7 });
const JSON_PIECES = [...'{}[],"\\/* 1', '{"a":"ø"}', '"a":', '\\u0', ...LINE_ENDS];

test.for([
  ['text', '', ['a', 'ø', '😀', ...LINE_ENDS]],
  ['csv', 'a,b\n', [...'aø",, ', ...LINE_ENDS]],
  ['tsv', 'a\tb\n', [...'aø"\t\t ', ...LINE_ENDS]],
  ['jsonl', '', JSON_PIECES],
  ['json', '', JSON_PIECES],
])(
  'any %s gives the same records wherever it is cut, each with the text at its line',
  async ([format, head, pieces]) => {
    await fc.assert(
      fc.asyncProperty(textOf(pieces, 24), chunkSize, async (body, size) => {
        const content = head + body;
        const found = await read(format, content);
        expect(await read(format, content, size)).toEqual(found);
        const lines = content.split(/(?<=\n|\r(?!\n))/);
        for (const { line, text } of found.filter((record) => 'text' in record)) {
          const offset = lines
            .slice(line - 1)
            .join('')
            .indexOf(text);
          expect(offset).toBeGreaterThanOrEqual(0);
          expect(offset).toBeLessThan(format === 'json' ? lines[line - 1].length : 1);
        }
      }),
      { numRuns: 400 },
    );
  },
);

test.for([
  ['csv', ',', [...'aø", ;\t\n']],
  // A line break beside tabs can look like two rows, which are never joined.
  ['tsv', '\t', [...'aø", \n']],
  ['tsv', '\t', [...'aø", \t']],
])('what a writer of %s writes is read back', async ([format, delimiter, pieces]) => {
  const field = textOf(pieces, 5);
  const row = fc.record({ a: field, b: field, c: field.map((text) => `${text}x`) });
  await fc.assert(
    fc.asyncProperty(fc.array(row), fc.constantFrom(...LINE_ENDS), chunkSize, async (rows, end, size) => {
      const options = {
        delimiter,
        header: true,
        columns: ['a', 'b', 'c'],
        record_delimiter: end,
        quoted_match: '\n',
      };
      const found = await read(format, stringify(rows, options), size);
      expect(found.map(({ record }) => record[0])).toEqual(rows);
    }),
  );
});

test('JSON is read back, as an array or in sequence, indented or not', async () => {
  const text = textOf([...'aø"\\{]\n/'], 4);
  const object = fc.dictionary(
    text,
    fc.oneof(text, fc.integer(), fc.array(fc.dictionary(text, text, { maxKeys: 2 }), { maxLength: 2 })),
    { maxKeys: 3 },
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(object),
      fc.boolean(),
      fc.nat(2),
      chunkSize,
      async (objects, isArray, indent, size) => {
        const content = (isArray ? [objects] : objects)
          .map((value) => JSON.stringify(value, null, indent))
          .join('');
        expect((await read('json', content, size)).map(({ record }) => record[0])).toEqual(objects);
      },
    ),
  );
});

test('a row is split as csv-parse splits it, where that reads it', () => {
  fc.assert(
    fc.property(textOf(['a', ',', '"', '""', ' ', '\n', ';'], 8), fc.boolean(), (text, isPadded) => {
      const row = `${text},z`;
      let expected;
      try {
        [expected] = parse(row, { ltrim: isPadded, record_delimiter: '\r' });
      } catch ({ code }) {
        fc.pre(code === 'CSV_QUOTE_NOT_CLOSED');
        expected = 'open';
      }
      expect(splitRow(row, { delimiter: ',', isPadded })).toEqual(expected);
    }),
    { numRuns: 1500 },
  );
});
