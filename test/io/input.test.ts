import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/files.js';
import { run } from '../support/run.js';

/** The records read and, after them, the refusal if there is one. */
async function read(name, content, parameters = 'city, temp:number') {
  const folder = scratch({ [name]: content });
  const names = parameters.replace(/"[^"]*" as |:\w+/g, '');
  const { printed, error } = await run(`on input(${parameters}) { print([${names}]) }`, {
    inputs: { '': join(folder, name) },
  });
  return [
    ...printed.map((line) => JSON.parse(line)),
    ...(error ? [error.message.slice(folder.length + 1)] : []),
  ];
}

describe('a table as people save it reads as the clean one', () => {
  const clean = 'city,temp\nTromsø,-1.5\n"Washington, DC",20\n';
  test.for(
    Object.entries({
      clean,
      'CRLF and a BOM': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      'CR alone': clean.replaceAll('\n', '\r'),
      'no final newline': clean.trimEnd(),
      'UTF-16 with a BOM': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
      'semicolons and decimal commas': 'city;temp\nTromsø;-1,5\nWashington, DC;20\n',
      'a space after each comma, and a typeset minus': 'city, temp\nTromsø, −1.5\n "Washington, DC", 20\n',
      tabs: 'city\ttemp\nTromsø\t-1.5\nWashington, DC\t20\n',
      'a title and empty rows': 'Readings, March\n,\n\ncity,temp\n\nTromsø,-1.5\n,\n"Washington, DC",20\n\n',
      "Excel's sep line": 'sep=;\ncity;temp\nTromsø;-1.5\n"Washington, DC";20\n',
      'other case, order and columns':
        '"TEMP ",Note,"Ci\nty"\n -1.5 ,"a ""b""\nc",Tromsø\n20,,"Washington, DC"\n',
      'a delimiter at the end of lines': 'city,temp\nTromsø,-1.5,\n"Washington, DC",20,\n',
    }),
  )('%s', async ([, content]) => {
    expect(await read('in.CSV', content)).toEqual([
      ['Tromsø', -1.5],
      ['Washington, DC', 20],
    ]);
  });
});

test('fields are read as their types', async () => {
  const content = 'a,b,c,d,e\n007,TRUE,"[1, ""x""]",{},x\n,,,,y\n';
  expect(await read('in.csv', content, 'a, b:boolean, c:list, d:record')).toEqual([
    ['007', true, [1, 'x'], {}],
    ['', null, null, null],
  ]);
});

describe('a quoted name finds its field as a bare one does', () => {
  const parameters = '"Price (EUR)" as price:number, "unit price" as as';
  test.for([
    ['in.csv', 'price,Unit_Price,price (eur)\n1,x,2\n', [[2, 'x']]],
    ['in.tsv', 'UnitPrice\tunit price\tPrice (EUR)\nx\ty\t2\n', [[2, 'y']]],
    [
      'in.jsonl',
      '{"price":1,"PRICE(EUR)":2,"unit-price":"x"}\n{"as":1}',
      [
        [2, 'x'],
        [null, null],
      ],
    ],
    [
      'in.csv',
      'unit price,Price (EUR)\nx,low\n',
      ['in.csv:2: "Price (EUR)" is "low", which is not a number.'],
    ],
    ['in.jsonl', '{"Price (EUR)":"2"}', ['in.jsonl:1: "Price (EUR)" is the string "2", not a number.']],
    [
      'in.csv',
      'unit price,Price (EU)\n',
      [
        `in.csv:1: there is no column for "Price (EUR)". The header has "unit price" and "Price (EU)". Did you mean 'Price (EU)'?`,
      ],
    ],
    [
      'in.csv',
      'UnitPrice,unit_price,Price (EUR)\n',
      ['in.csv:1: columns 1 and 2 could each be "unit price". Rename all but one.'],
    ],
  ])('%s %j', async ([name, content, expected]) => {
    expect(await read(name, content, parameters)).toEqual(expected);
  });

  test('"" finds a column without a heading', async () => {
    expect(await read('in.csv', ',city\n0,Oslo\n', '"" as index, city')).toEqual([['0', 'Oslo']]);
  });

  test('two parameters may read one column', async () => {
    expect(await read('in.csv', 'zip\n0150\n', 'zip, "zip" as n:number')).toEqual([['0150', 150]]);
  });

  test('a line of text goes to the one parameter, whatever its names', async () => {
    expect(await read('in.txt', 'a\n', '"text" as tweet')).toEqual([['a']]);
  });
});

test('in a table of one column, "" is a record and an empty line is not', async () => {
  expect(await read('in.csv', 'a\nx\n""\n\ny\n', 'a')).toEqual([['x'], [''], ['y']]);
});

test('an empty file, or a header alone, has no records', async () => {
  expect([
    await read('in.csv', ''),
    await read('in.csv', 'city,temp\n'),
    await read('in.txt', '', 'line'),
  ]).toEqual([[], [], []]);
});

test('JSON Lines skip blank lines, prefer the exact name, and keep large integers whole', async () => {
  const content =
    '\uFEFF{"City": "a", "city": "b", "temp": 1}\r\n\r\n{"CITY": [-12345678901234567890, 0.12345678901234568]}';
  expect(await read('in.ndjson', content)).toEqual([
    ['b', 1],
    [['-12345678901234567890', 0.12345678901234568], null],
  ]);
});

describe('a bad record is refused with file, line and cause, after the good ones', () => {
  const good = ['a', 1];
  test.for([
    ['in.csv', 'city,temp\na,1\nb,warm\nc,3\n', [good, 'in.csv:3: temp is "warm", which is not a number.']],
    [
      'in.csv',
      'city,temp\na,1\nb,2,3\n',
      [good, 'in.csv:3: this record has 3 fields, but the header on line 1 has 2.'],
    ],
    [
      'in.csv',
      'city,temp\na,1\nb\n',
      [good, 'in.csv:3: this record has 1 field, but the header on line 1 has 2.'],
    ],
    ['in.csv', 'city,temp\na,1\n"b,2\nc,3\n', [good, 'in.csv:3: a quote opens here and is never closed.']],
    [
      'in.csv',
      'city,temp\na,1\n"b"c,2\n',
      [good, expect.stringContaining('in.csv:3: a quote is out of place.')],
    ],
    [
      'in.csv',
      'city,tmp\na,1\n',
      [`in.csv:1: there is no column for temp. The header has "city" and "tmp". Did you mean 'tmp'?`],
    ],
    ['in.csv', 'City,CITY,temp\n', ['in.csv:1: columns 1 and 2 could each be city. Rename all but one.']],
    [
      'in.csv',
      'city;temp\na;1\nb;1,234\n',
      [good, expect.stringContaining('in.csv:3: in "1,234" the mark could be for decimals or for thousands')],
    ],
    [
      'in.csv',
      Buffer.from('city,temp\na,1\nTromsø,2\n', 'latin1'),
      [
        good,
        "in.csv:3: this line is not valid UTF-8. Name the file's encoding, as in --encoding windows-1252.",
      ],
    ],
    [
      'in.jsonl',
      '{"city":"a","temp":1}\n{"city":\n',
      [good, expect.stringContaining('in.jsonl:2: this line is not a whole JSON object')],
    ],
    [
      'in.jsonl',
      '[1]',
      ['in.jsonl:1: this line is not a JSON object. For an array of them, add --input-format json.'],
    ],
    ['in.jsonl', '{"temp":"1"}', ['in.jsonl:1: temp is the string "1", not a number.']],
    ['in.jsonl', '{"temp":1e300}', ['in.jsonl:1: temp is the string "1e300", not a number.']],
  ])('%s %j', async ([name, content, expected]) => {
    expect(await read(name, content)).toEqual(expected);
  });

  test('a whole table is not skipped as a title, unless an empty row sets it apart', async () => {
    expect(await read('in.csv', 'x,y\n1,2\ncity,temp\na,1\n')).toEqual([
      expect.stringContaining('in.csv:1: there is no column'),
    ]);
    expect(await read('in.csv', 'x,y\n1,2\n\ncity,temp\na,1\n')).toEqual([good]);
  });

  test('a value that looks like the header is not taken for it', async () => {
    expect(await read('in.csv', 'kind,size\ncity,1\ntown,2\n', 'city')).toEqual([
      expect.stringContaining('in.csv:1: there is no column for city'),
    ]);
  });

  test.for([
    ['in.txt', `a\n${'x'.repeat(17 << 20)}\n`],
    ['in.json', `[\n{"line": "${'\\"x'.repeat(6 << 20)}"}]`],
    ['in.csv', `line\n"${`${'x'.repeat(1023)}\n`.repeat(17 << 10)}"\n`],
  ])('a record over 16 MB in %s', async ([name, content]) => {
    expect((await read(name, content, 'line')).at(-1)).toBe(
      `${name}:2: this record is longer than the limit of 16 MB.`,
    );
  });
});
