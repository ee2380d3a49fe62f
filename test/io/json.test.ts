import { describe, expect, test } from 'vitest';
import { drain, open, readFiles } from './support.js';

const like = (text) => expect.stringContaining(text);

test.for([
  ['[{"a":1},\n{"a":"]}\\""}]', [[1], [']}"']]],
  ['{\n"a":1\n}{"a":2}\n[{"a":3}] []', [[1], [2], [3]]],
  ['', []],
  [
    '[\n7,\n[{"a":0}],\n"x,y"\n,{"a":},{"a":1}]',
    [
      like('2: this record is not a JSON object'),
      like('3: '),
      like('4: '),
      like('5: this record is not valid JSON'),
      [1],
    ],
  ],
  ['/* a\n*/\n{"a":1}', [like('--input-format text'), like('2: '), [1]]],
  ['[\n{"a":1},\n{"a":', [[1], 'a.json:3: a record begins here and is never closed.']],
  ['\n[{"a":1},', [[1], 'a.json:2: an array opens here and is never closed.']],
])('the .json file %j', async ([content, expected]) => {
  expect(await readFiles('(a)', { 'a.json': content })).toEqual(expected);
});

test('a number beyond the range is its text, also inside a whole record', async () => {
  expect(
    await readFiles('(a) as e', { 'a.jsonl': '{"a":6e24,"b":[-1E+400,1e3,12345678901234567.5]}' }),
  ).toEqual([['6e24', { a: '6e24', b: ['-1E+400', 1000, '12345678901234567.5'] }]]);
});

test('a key that objects inherit is missing like any other', async () => {
  expect(await readFiles('(constructor)', { 'a.jsonl': '{}' })).toEqual([[null]]);
});

test('a record that is nested too deeply is bad', async () => {
  const content = `{"a":${'['.repeat(50_000)}1e99${']'.repeat(50_000)}}\n{"a":1}`;
  expect(await readFiles('(a)', { 'a.jsonl': content })).toEqual([
    like('1: this record is nested too deeply'),
    [1],
  ]);
});

test.for([
  ['a.jsonl', '{"ts":"1970-01-01T00:00:01Z"}\n{"ts":" "}\n{"ts":1700000000}\n{"ts":"soon"}'],
  ['a.csv', 'ts,x\n 1970-01-01 00:00:01,x\n,x\n1700000000,x\nsoon,x'],
  ['a.txt', '1970-01-01T01:00:01+01:00\n\n1700000000\nsoon'],
])('a time in %s', async ([name, content]) => {
  expect(await readFiles('(ts:time)', { [name]: content })).toEqual([
    [1000],
    [null],
    expect.stringMatching(/could be seconds or milliseconds.*ts:number.*by ts \* 1s/),
    like('ts is "soon", which is not a time in ISO 8601'),
  ]);
});

describe('a key that no record has', () => {
  const program = 'on input(id, creatd_at) { }';
  const line = '{"ID":1,"created_at":2}\n';

  test('is named at the end, with a near one', async () => {
    const { sources, notices } = open(program, { 'a.jsonl': line });
    await drain(sources[0]);
    expect(notices).toEqual([
      "a.jsonl: no record has the key creatd_at, so it is null. Did you mean 'created_at'?",
    ]);
  });

  test('is named once, after 1,000 records', async () => {
    const { sources, notices } = open(program, { 'a.jsonl': line.repeat(2000) });
    await sources[0].batches.next();
    expect(notices).toEqual([like('among the first 1,000 records')]);
    await drain(sources[0]);
    expect(notices).toHaveLength(1);
  });

  test.for([{ 'a.jsonl': line, 'b.json': '{"creatd_at":null}' }, { 'a.jsonl': '' }])(
    'is not named for %j',
    async (files) => {
      const { sources, notices } = open(program, files);
      await drain(sources[0]);
      expect(notices).toEqual([]);
    },
  );
});
