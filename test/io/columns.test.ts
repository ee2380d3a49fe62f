import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sampleColumns } from '../../server/src/io/input/columns.js';
import { scratch } from '../support/files.js';

async function columns(name, content, options = {}, given = name) {
  const found = await sampleColumns(given, { cwd: scratch({ [name]: content }), ...options });
  return found.map((column) => Object.values(column).join(' '));
}

test('a table gives its columns below the titles, with types and examples', async () => {
  const content =
    'Prices, spring\nBy Ada;;;;;;\n\nItem;Price (EUR);Zip;Sold;Day;Tags;Note\ntea;NA;0150;TRUE;2027-01-05;[1];\nsalt;1,5;9000;false;;[];\n';
  expect(await columns('a.csv', content)).toEqual([
    'Item string tea',
    'Price (EUR) number 1,5',
    'Zip string 0150',
    'Sold boolean TRUE',
    'Day time 2027-01-05',
    'Tags list [1]',
    'Note string',
  ]);
});

test.for([
  ['a.csv', 'name\nAda\nBo;b\nCy\nDi\n', {}, ['name string Ada']],
  ['a.csv', ',city\n0,Oslo\n', {}, [' number 0', 'city string Oslo']],
  ['a.dat', '1\tAda\n', { inputFormat: 'tsv', columns: 'id,name' }, ['id number 1', 'name string Ada']],
  ['a.jsonl', '{"a":null,"b":"1"}\noops\n{"a":2,"c":{}}', {}, ['a number 2', 'b string 1', 'c record {}']],
  ['a.json', '[{"at":"2027-01-05T10:00:00Z"},{"cut', {}, ['at time 2027-01-05T10:00:00Z']],
  ['a.txt', 'a,b\n', {}, []],
  ['a.csv', 'a,b\n', { encoding: 'klingon' }, []],
  ['a.csv.gz', 'not packed', {}, []],
  ['a.csv', Buffer.from([0x50, 0x4b, 3, 4, 0, 0xff, 10]), {}, []],
])('%s %j', async ([name, content, options, expected]) => {
  expect(await columns(name, content, options)).toEqual(expected);
});

test("only the beginning of a glob's first file is read", async () => {
  const packed = gzipSync(`n\n${'1\n'.repeat(1e6)}many\n`);
  expect(await columns('a.csv.gz', packed, {}, '*.gz')).toEqual(['n number 1']);
  expect(await columns('a.csv', 'n\n', {}, '*.tsv')).toEqual([]);
  expect(await columns('a.csv', 'n\n', {}, 'b.csv')).toEqual([]);
});
