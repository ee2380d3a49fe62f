import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compile } from '../../server/src/compiler/compile.js';
import { Run } from '../../server/src/embedded/run.js';
import { loadProgram } from '../../server/src/io/set-up.js';
import { programHash } from '../../server/src/io/storage/fingerprint.js';
import { analyseFile } from '../../server/src/language/disk-files.js';
import { programsIn } from '../../server/src/language/folders.js';
import { scratch } from '../support/files.js';
import { finish } from '../support/run.js';

const withEndings = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name.includes('.') ? name : `${name}.klaim`, text]),
  );
const analysed = (files, folder = scratch(withEndings(files))) => analyseFile(join(folder, 'main.klaim'));

function problemsOf(files, folder) {
  return analysed(files, folder).problems.map(
    ({ file, range, code, message }) =>
      `${file?.name ?? 'main.klaim'}:${range.start.line + 1} ${code}: ${message}`,
  );
}

async function loaded(files) {
  const folder = scratch(withEndings(files));
  return loadProgram(compile(analysed(files, folder)), { folder, settings: new Map(), inputs: new Map() });
}

const resultOf = async (files) => finish(new Run(...(await loaded(files))));

describe('what a file sees', () => {
  test.for([
    [
      'the names of the files behind a used one',
      { main: 'use "a.klaim" B()', a: 'use "sub/b.klaim"', 'sub/b': 'proc B() { print(1) }' },
      ['1'],
    ],
    [
      'a used location, above the use',
      { main: 'out(1)@l in(!x)@l print(x) use "./a.klaim"', a: 'newloc(l)' },
      ['1'],
    ],
    [
      'a file once, however it is reached',
      {
        main: 'use "a.klaim" use "./x/../a.klaim" use "main.klaim" A()',
        a: 'use "main.klaim" proc A() { print(n) } param n = 2',
      },
      ['2'],
    ],
    [
      'its own variable, whatever its user declares',
      { main: 'use "a.klaim" param n = 1 A() print(n)', a: 'proc A() { n = 5 print(n) }' },
      ['5', '1'],
    ],
    [
      'the built-in function that its user hides',
      {
        main: 'use "a.klaim" proc len(_) { return 0 } proc sleep(_) { print("no") } A() n = len(1) print(n) sleep(1)',
        a: 'proc A() { sleep(1) print(len("ab")) }',
      },
      ['2', '0', 'no'],
    ],
    [
      'params of files that use each other',
      { main: 'use "a.klaim" param m = 1 param k = n + 1 print(k)', a: 'use "main.klaim" param n = m + 1' },
      ['3'],
    ],
    [
      'nothing of the main process, triggers and tests of a used file',
      { main: 'use "a.klaim" print(1)', a: 'print(nothing) on end { Nowhere() } test "t" { in(x)@y }' },
      ['1'],
    ],
  ])('%s', async ([, files, printed]) => {
    expect(await resultOf(files)).toMatchObject({ status: 'done', printed });
  });

  test('a link and its target are one file', () => {
    const folder = scratch({ 'main.klaim': 'use "a.klaim" use "b.klaim" A()', 'a.klaim': 'proc A() { }' });
    symlinkSync('a.klaim', join(folder, 'b.klaim'));
    expect(problemsOf({}, folder)).toEqual([]);
  });

  test('a path starts beside the file, and not beside a link to it', () => {
    const folder = scratch({
      'real/main.klaim': 'use "a.klaim" A()',
      'real/a.klaim': 'proc A() { }',
      'a.klaim': '',
    });
    symlinkSync('real/main.klaim', join(folder, 'main.klaim'));
    expect(problemsOf({}, folder)).toEqual([]);
  });
});

test.for([
  [
    { main: '\nuse "./a.klaim"\nA()' },
    ['main.klaim:2 bad-use: Cannot read ./a.klaim: there is no such file.'],
  ],
  [
    { main: 'use "./a"', a: '' },
    ['main.klaim:1 bad-use: Cannot read ./a: there is no such file. Did you mean "./a.klaim"?'],
  ],
  [
    { main: 'use "u/a.klaim" use "v/a.klaim"', 'u/a': 'proc A() { }', 'v/a': 'proc A() { }' },
    [expect.stringContaining('on line 1 of ../u/a.klaim')],
  ],
  [{ main: 'use "sub"', 'sub/a': '' }, ['main.klaim:1 bad-use: Cannot read sub: it is a folder.']],
  [{ main: 'use ""' }, ['main.klaim:1 bad-use: Name a file, as in use "./lib.klaim".']],
  [
    { main: 'use "a.klaim"', a: Buffer.from([10, 0xe9]) },
    ['main.klaim:1 bad-use: a.klaim:2: this line is not valid UTF-8. Save the file as UTF-8.'],
  ],
  [
    { main: 'use "a.klaim" A()', a: '\nuse "b.klaim"' },
    ['a.klaim:2 bad-use: Cannot read b.klaim: there is no such file.'],
  ],
  [
    { main: 'use "a.klaim" A() B()', a: 'proc A() {' },
    ["a.klaim:1 syntax: This block is never closed. Add a '}'."],
  ],
  [
    { main: 'use "a.klaim" newloc(l) A() out(1)@l', a: 'proc A() { out(1)@l }' },
    [
      "a.klaim:1 undeclared-location: There is no location 'l'. main.klaim has one, but this file does not use that.",
    ],
  ],
  [
    { main: 'use "a.klaim" use "b.klaim" A()', a: 'proc A() { B() }', b: 'proc B() { }' },
    ["a.klaim:1 bad-call: There is no proc 'B'. b.klaim has one, but this file does not use that."],
  ],
  [
    { main: 'proc A() { } A() use "a.klaim"', a: '\nproc A() { }' },
    ["main.klaim:1 duplicate-name: 'A' is already a proc, on line 2 of a.klaim. Choose another name."],
  ],
  [
    { main: 'use "a.klaim" use "b.klaim"', a: 'newloc(l)', b: 'newloc(l) proc B() { out(1)@l }' },
    ["b.klaim:1 duplicate-name: 'l' is already a location, on line 1 of a.klaim. Choose another name."],
  ],
  [
    { main: 'n = 1 use "a.klaim"', a: '\n\nparam n = 2' },
    ["main.klaim:1 duplicate-name: 'n' is already a param, on line 3 of a.klaim. Choose another name."],
  ],
  [
    { main: 'use "a.klaim" param m = n', a: 'use "main.klaim" param n = m' },
    [
      expect.stringContaining(
        "a.klaim:1 unbound-variable: The default of 'n' rests on params that need each other",
      ),
    ],
  ],
  [
    { main: 'proc P() {\n  use "a.klaim"', a: '' },
    ["main.klaim:2 syntax: 'use' belongs at the top level. Is a '}' missing above it?"],
  ],
  [
    { main: 'import "a.klaim"' },
    ['main.klaim:1 syntax: There is no \'import\'. Another file is added with: use "./lib.klaim".'],
  ],
  [{ main: 'test one { }' }, [expect.stringContaining('A test has a name in quotes and a block')]],
  [
    { main: 'test "a" { }\ntest “a” { }' },
    ['main.klaim:2 duplicate-name: There is already a test of this name, on line 1. Choose another name.'],
  ],
  [
    { main: 'test "a" { in(1)@self }' },
    [expect.stringContaining("input-first: Every space starts empty, so a test cannot begin with 'in'.")],
  ],
  [
    { main: 'x = 1 test "a" { print(x) out(1)@late } newloc(late)' },
    [expect.stringContaining("unbound-variable: 'x' has no value here.")],
  ],
  [{ main: 'use = 1 test = use proc test(use) { print(use) } test(test)' }, []],
  [{ main: 'newloc(jobs) proc Take() { in(_)@jobs }' }, []],
])('problems of %j', ([files, expected]) => {
  expect(problemsOf(files)).toEqual(expected);
});

test("an error and a waiter name their file, and a service's path starts from its own", async () => {
  const files = {
    'lib/a': 'newloc(s:service "./s.mjs")\nproc A(n) { out(n)@s\n in(!m)@s\n x = 1 / m\n in(1, 2)@s }',
    'lib/s.mjs': 'export default (t) => [t];',
  };
  const failed = await resultOf({ ...files, main: 'use "lib/a.klaim" A(0)' });
  expect(failed.error).toMatchObject({ file: join('lib', 'a.klaim'), line: 4 });
  const stuck = await resultOf({ ...files, main: 'use "lib/a.klaim" A(1)' });
  expect(stuck.blocked).toMatchObject([{ file: join('lib', 'a.klaim'), line: 5 }]);
});

test("a stored run's fingerprint covers the used files, but neither tests nor where the files lie", async () => {
  const printOf = async (files) => programHash((await loaded(files))[0]);
  const [a, main] = ['proc A() { print(1) }', 'use "a.klaim" proc B() { } job = proc A() eval(job)@self'];
  const first = await printOf({ main, a });
  expect(
    await printOf({ main: `${main} test "t" { x = proc B() nil }`, a: `// Moved.\n${a} print(2)` }),
  ).toBe(first);
  expect(await printOf({ main, a: a.replace('1', '2') })).not.toBe(first);
});

test('a folder that cannot be read is not passed over in silence', async () => {
  const gone = join(scratch(), 'gone');
  expect(await programsIn(gone)).toEqual([gone]);
});
