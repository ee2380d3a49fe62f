import { appendFileSync, linkSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { destinationsOf } from '../../server/src/io/output/destinations.js';
import { FORMAT_BY_ENDING } from '../../server/src/io/output/row-text.js';
import { klaim } from '../support/command.js';
import { EXAMPLES, scratch } from '../support/files.js';
import { programOf } from '../support/run.js';

function inFolder(files) {
  const cwd = scratch(files);
  return {
    cwd,
    run: (line, stdin) => klaim(['run', ...line.split(' ')], { cwd, stdin }),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
  };
}

test('a gzipped access log goes to a CSV of error rates with one command', async () => {
  const { run, read } = inFolder({
    'access.log.gz': gzipSync(readFileSync(join(EXAMPLES, 'data/access.log'))),
  });
  expect(
    (await run(`${join(EXAMPLES, 'error-rates.klaim')} --input access.log.gz --output rates.csv`)).status,
  ).toBe(0);
  expect(read('rates.csv')).toBe(`minute,requests,errors,rate
2027-01-01T09:00:00Z,5,1,0.2
2027-01-01T09:01:00Z,2,1,0.5
2027-01-01T09:03:00Z,3,1,0.333
2027-01-01T09:09:00Z,1,1,1
`);
});

test('each format keeps its values, a formula stays text, and rows before a failure are kept', async () => {
  const { run, read } = inFolder({
    'p.klaim': `newloc(c:output("=name", value)) newloc(t:output(name, value)) newloc(j:output(name, value))
      newloc(none:output(only)) newloc(blank:output(only))
      out(null)@blank
      for l in [c, t, j] { out("=1+1", -5)@l out("-5", null)@l out("@a,\\"b\\"", {k: [true]})@l out("\\t5", "a\\nb")@l }
      assert(false)`,
  });
  const { status, stdout } = await run(
    'p.klaim --output c=c.CSV --output t=t.tsv --output j=j.jsonl --output none=n.csv --output blank=b.csv',
  );
  expect([status, stdout]).toEqual([1, '']);
  expect(read('c.CSV')).toBe(`'=name,value\n'=1+1,-5\n-5,\n"'@a,""b""","{""k"":[true]}"\n'\t5,"a\nb"\n`);
  expect(read('t.tsv')).toBe(`name\tvalue\n'=1+1\t-5\n-5\t\n"'@a,""b"""\t"{""k"":[true]}"\n"'\t5"\t"a\nb"\n`);
  expect(read('j.jsonl').split('\n').slice(0, 2)).toEqual([
    '{"name":"=1+1","value":-5}',
    '{"name":"-5","value":null}',
  ]);
  expect([read('n.csv'), read('b.csv')]).toEqual(['only\n', 'only\n""\n']);
});

test('a table gives back every text, and none that a spreadsheet would compute', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n",; \'1e.aé'), maxLength: 5 });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(text, text)),
      fc.constantFrom(['.csv', ','], ['.tsv', '\t']),
      (rows, [ending, delimiter]) => {
        const cells = parse(FORMAT_BY_ENDING.get(ending)(['a', 'b']).rows(rows), { delimiter }).flat();
        const isRisky = (cell) =>
          /^[=@\t\r]/.test(cell) || (/^[+-]/.test(cell) && Number.isNaN(Number(cell)));
        expect(cells).toEqual(rows.flat().map((cell) => (isRisky(cell) ? `'${cell}` : cell)));
      },
    ),
  );
});

test('rows without a file go to stdout among the printed lines, and say whose they are only if that is in doubt', async () => {
  const { run } = inFolder({
    'p.klaim': 'newloc(a:output(x)) newloc(b:output(y)) out(1)@a print("then") out(2)@b',
  });
  const [both, one, json] = await Promise.all(
    ['', ' --output a=a.csv', ' --output a=b.csv --json'].map((more) => run(`p.klaim${more}`)),
  );
  expect([both.stdout, one.stdout]).toEqual([
    '{"$output":"a","x":1}\nthen\n{"$output":"b","y":2}\n',
    'then\n{"y":2}\n',
  ]);
  const { outputs, spaces } = JSON.parse(json.stdout);
  expect([outputs, spaces]).toEqual([{ b: [[2]] }, {}]);
});

test.for([
  [['x.csv'], 'The program has the outputs rows and sums. Say which one, as in --output rows=FILE.'],
  [['row=x.csv'], "The program has no output named 'row'. Did you mean 'rows'?"],
  [['rows=x.csv', 'rows=y.csv'], '--output is given twice for rows.'],
  [['rows=x.csv', 'sums=./x.csv'], 'x.csv: it is also the file of rows.'],
  [['rows=x.xlsx'], 'x.xlsx: the name has to end in .csv, .tsv or .jsonl'],
  [['rows=link.csv'], 'link.csv: it is also an input.'],
])('%s is refused', ([given, message]) => {
  const cwd = scratch({ 'in.csv': '' });
  linkSync(join(cwd, 'in.csv'), join(cwd, 'link.csv'));
  const program = programOf('newloc(rows:output(a)) newloc(sums:output(a))');
  expect(() => destinationsOf(program, given, cwd, [[join(cwd, 'in.csv'), 'an input']])).toThrow(message);
});

const COPY = { 'p.klaim': 'newloc(rows:output(n)) on input(n) { out(n)@rows }', 'in.csv': 'n\n1\n2\n3\n' };

test('no input, program or database is written over', async () => {
  const { run, read } = inFolder(COPY);
  const results = await Promise.all(
    ['in.csv', 'p.klaim', 'r.csv --db r.csv', 'no/r.csv'].map((file) =>
      run(`p.klaim --input *.csv --output ${file}`),
    ),
  );
  expect(results.map(({ status, stderr }) => `${status} ${stderr}`)).toEqual([
    '2 klaim: Cannot write in.csv: it is also an input.\n',
    '2 klaim: Cannot write p.klaim: it is also the program.\n',
    '2 klaim: Cannot write r.csv: it is also the database.\n',
    '2 klaim: Cannot write no/r.csv: there is no such folder.\n',
  ]);
  expect(read('in.csv')).toBe(COPY['in.csv']);
});

test("a stored run completes or remakes its file, and leaves another's alone", async () => {
  const { cwd, run, read } = inFolder(COPY);
  const command = 'p.klaim --input in.csv --db r.db --output out.csv';
  const path = join(cwd, 'out.csv');
  await run(`${command} --max-steps 4`);
  for (const spoil of [() => truncateSync(path, 3), () => rmSync(path)]) {
    spoil();
    expect([await run(command), read('out.csv')]).toMatchObject([{ status: 0, stdout: '' }, COPY['in.csv']]);
  }
  appendFileSync(path, '4\n');
  expect([await run(command), read('out.csv')]).toMatchObject([
    {
      status: 2,
      stderr: expect.stringContaining('out.csv does not hold the rows that the run in r.db has written.'),
    },
    `${COPY['in.csv']}4\n`,
  ]);
});

test('a record dated far ahead is pointed out, since `on error` hears of the rest only at the end', async () => {
  const { run } = inFolder({
    'a.klaim': 'on input(t:number) by t late 5 {} on error(e) {} print("")',
    'a.txt': `1\n4102444800000\n${'2\n'.repeat(2500)}`,
  });
  const { stderr } = await run('a.klaim --input a.txt');
  expect(stderr.match(/a\.txt:\d+: .*/g)).toEqual([
    expect.stringMatching(/^a\.txt:1002: 1,000 records in a row are late.*2100-01-01T00:00:00Z/),
  ]);
});

test('a misspelt key is named also when its null stops the run', async () => {
  const { run } = inFolder({
    'a.klaim': 'on input(tss:time) by tss {}',
    'a.jsonl': '{"ts":"2027-01-01"}\n'.repeat(2),
  });
  expect((await run('a.klaim --input a.jsonl')).stderr).toMatch(/'by' gives null[^]*Did you mean 'ts'\?/);
});
