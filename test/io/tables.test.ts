import { describe, expect, test } from 'vitest';
import { drain, open, readFiles } from './support.js';

const like = (text) => expect.stringContaining(text);

describe('a name finds its column', () => {
  test.for([
    ['by letters and digits', 'x,Price (EUR)\n1,2\n', [['2']]],
    ['by the stricter rule first', 'Price (EUR),Price-EUR\n1,2\n', [['2']]],
    ['exactly before that', 'Price EUR,price_eur\n1,2\n', [['2']]],
    ['or is refused', 'Price (EUR),price.eur\n', [like('columns 1 and 2 could each be price_eur')]],
  ])('%s', async ([, content, expected]) => {
    expect(await readFiles('(price_eur)', { 'a.csv': content })).toEqual(expected);
  });

  test('names without letters are not alike', async () => {
    expect(await readFiles('("%" as share)', { 'a.csv': '#,,% \n1,2,3\n' })).toEqual([['3']]);
  });
});

describe('numbers', () => {
  const ambiguous = like('could be for decimals or for thousands. Add --decimal');
  test.for([
    [';', '1,500.25 | 1.250,5 | 1.234.567 | 1 500,5 | −1’000', [1500.25, 1250.5, 1234567, 1500.5, -1000]],
    [';', '1.500 | 950 | 2,5 | 1.500 | 1,500', [ambiguous, 950, 2.5, 1500, 1.5]],
    [';', '0.125 | 1.500 | 1,500', [0.125, 1.5, 1500]],
    [';', '2,5 | 2.5 | 1.500', [2.5, 2.5, ambiguous]],
    [';', '2.5 | 1.500 | 2,5 | 1.500', [2.5, 1.5, like('does not fit the decimal point'), ambiguous]],
    [';', '1,50.5 | 1,2,3 | 1.50,5', Array(3).fill(like('which is not a number'))],
    ['\t', '1.500 | 2.5 | 1,500', [1.5, 2.5, 1500]],
    ['\t', '1.500 | 1,500', [1.5, ambiguous]],
    ['\t', '3,25 | 1.500', [like('add --decimal comma'), ambiguous]],
    ['\t', '1.500 | 1.250,5', [1.5, like('add --decimal comma')]],
    ['\t', '1.250,5 | 3,25 | 1.500', [1250.5, 3.25, 1500]],
    ['\t', '\\N | NULL | NA | N/A | nan', [null, null, null, null, like('not a number')]],
    ['\t', '1.500 | 3,25 | 2.5', [1500, 3.25, like('with --decimal comma')], 'comma'],
    [';', '1.500 | 1,500 | 2,5', [1.5, 1500, like('with --decimal point')], 'point'],
  ])('with %j: %s', async ([delimiter, fields, expected, decimal]) => {
    const content = ['n', ...fields.split(' | ')].map((field) => `id${delimiter}${field}\n`).join('');
    expect((await readFiles('(n:number)', { 'a.csv': content }, { decimal })).flat()).toEqual(expected);
  });

  test('another column settles the mark, but its own comes first', async () => {
    const content = 'a;b\n1.500;2,5\n59.91;1\n1.500;1.500\n';
    expect(await readFiles('(a:number, b:number)', { 'a.csv': content })).toEqual([
      [1500, 2.5],
      [59.91, 1],
      [1.5, 1500],
    ]);
  });

  test('neither a bad record nor an earlier file settles it', async () => {
    const files = { 'a.csv': 'a;b\n2.5;x\n1.500;1\n2.5;1\n', 'b.csv': 'a;b\n1.500;1\n' };
    expect(await readFiles('(a:number, b:number)', files)).toEqual([
      like('"x"'),
      ambiguous,
      [2.5, 1],
      ambiguous,
    ]);
  });
});

test('null words are text in a string', async () => {
  expect(await readFiles('(a, b:string, c:boolean)', { 'a.csv': 'a,b,c\nNA,NULL,NA\n' })).toEqual([
    ['NA', 'NULL', null],
  ]);
});

describe('quotes in a TSV', () => {
  test.for([
    [
      'never join two full rows',
      '1\t"a\n2\tb"\n',
      [
        ['1', '"a'],
        ['2', 'b"'],
      ],
    ],
    [
      'may hold a line break',
      '1\t"a\nb"\n"2\n"\tc\n',
      [
        ['1', 'a\nb'],
        ['2\n', 'c'],
      ],
    ],
    ['may hold a tab', '1\t"a\tb"\n', [['1', 'a\tb']]],
    ['are characters if they would join cells', '"1\t2"\n', [['"1', '2"']]],
    ['are characters before more text', '1\t"a" b\n', [['1', '"a" b']]],
    ['may stay open in a full row', '1\t"a\nshort\n', [['1', '"a'], like('3: this record has 1 field')]],
    [
      'do not let a short row swallow others',
      '"1\n2\tb\n3"\tc\n',
      [like('2: this record has 1'), ['2', 'b'], ['3"', 'c']],
    ],
  ])('%s', async ([, rows, expected]) => {
    expect(await readFiles('(id, name)', { 'a.tsv': `id\tname\n${rows}` })).toEqual(expected);
  });
});

test('reading goes on after each kind of bad record', async () => {
  const content = Buffer.from('a,b\nx,one\nx\n"x"y,1\nK\xf8ge,1\n"x\ny"z,1\n5" disk,1\n"x,1\n', 'latin1');
  expect(await readFiles('(a, b:number)', { 'a.csv': content })).toEqual([
    like('2: b is "one"'),
    like('3: this record has 1 field'),
    like('4: a quote is out of place.'),
    like('5: this line is not valid UTF-8'),
    like('6: a quote is out of place in the 2 lines'),
    ['5" disk', 1],
    'a.csv:9: a quote opens here and is never closed.',
  ]);
});

describe('--columns', () => {
  test.for(['1,Ada\n2,Bo\n', '\n1;Ada\n2;Bo\n', '1\tAda\n2\t"Bo"\n', '1, Ada\n2, Bo'])(
    'reads %j',
    async (content) => {
      expect(await readFiles('(name, id:number)', { 'a.csv': content }, { columns: 'id, Name' })).toEqual([
        ['Ada', 1],
        ['Bo', 2],
      ]);
    },
  );

  test('a bad first row does not choose the delimiter', async () => {
    expect(await readFiles('(b)', { 'a.csv': 'oops\n1;2\n' }, { columns: 'a,b' })).toEqual([
      '1: this record has 1 field, but --columns has 2',
      ['2'],
    ]);
  });

  test('is named where a table has no header', async () => {
    expect(await readFiles('(id, name)', { 'a.csv': '1,Ada\n' })).toEqual([like('with --columns')]);
  });
});

test('a whole row has a key for each column, and titles that are filled up are skipped', async () => {
  expect(await readFiles('() as e', { 'a.csv': 'Report,,,\nn,note,note,\n1,x,y\n' })).toEqual([
    [{ n: '1', note: 'x', note_2: 'y' }],
  ]);
});

test('triggers of one input agree on the header', async () => {
  const { sources } = open('on input(city) { } on input(city, temp) { }', {
    'a.csv': 'City\n\ncity,temp\nOslo,1\n',
  });
  expect(await Promise.all(sources.map((source) => drain(source)))).toEqual([[['Oslo']], [['Oslo', '1']]]);
});

test('a closing total is a record, and is pointed out once', async () => {
  const { sources, notices } = open('on input(a) { } on input(n) { }', { 'a.csv': 'a,n\nx,1\nTotal,1\n\n' });
  expect(await drain(sources[0])).toEqual([['x'], ['Total']]);
  await drain(sources[1]);
  expect(notices).toEqual([like('a.csv:3: the last row, "Total", is read as a record.')]);
});
