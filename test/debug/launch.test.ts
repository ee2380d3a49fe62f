import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { debugging, launched, Session } from '../support/debug-client.js';
import { scratch } from '../support/files.js';
import { verdictOf } from '../verify/support.js';

const TEXT = 'print(1)\n\n// a comment\nprint(2)\nprint(3)\n';

describe('breakpoints', () => {
  test('none is lost, whether set before launch or after, and nothing runs before configurationDone', async () => {
    const session = new Session();
    session.path = join(scratch({ 'a.klaim': TEXT }), 'a.klaim');
    await session.request('initialize', { adapterID: 'klaim' });
    expect((await session.breakAt(2, 9)).breakpoints).toMatchObject([
      { verified: true, line: 4 },
      { verified: false },
    ]);
    await session.request('launch', { program: session.path });
    await session.request('threads');
    expect(session.printed()).toBe('');
    await session.go('configurationDone');
    expect([await session.line(), session.printed()]).toEqual([4, '1\n']);
    await session.breakAt(5);
    await session.go('continue');
    expect(await session.line()).toBe(5);
  });

  test('they bind through spaces, %, an emoji and a symlink, and frames use the name that the editor knows', async () => {
    const folder = scratch({ 'real %20 😀/a b.klaim': TEXT });
    symlinkSync(join(folder, 'real %20 😀'), join(folder, 'link'), 'junction');
    const session = await launched('', { program: join(folder, 'real %20 😀/a b.klaim') });
    session.path = join(folder, 'link/a b.klaim');
    await session.breakAt(4);
    await session.go('configurationDone');
    expect(await session.frames()).toMatchObject([{ line: 4, source: { path: session.path } }]);
  });

  test.for([
    ['untitled:Untitled-1', 'untitled:Untitled-1'],
    ['C:\\work\\a.klaim', 'c:\\work\\a.klaim'],
  ])('in a buffer launched as %s they bind as %s', async ([program, path]) => {
    const session = await launched('', { program, text: TEXT });
    session.path = path;
    await session.breakAt(5);
    expect((await session.go('configurationDone')).reason).toBe('breakpoint');
  });

  test('a client that counts lines from 0 is answered in kind', async () => {
    const session = new Session();
    session.path = join(scratch({ 'a.klaim': TEXT }), 'a.klaim');
    await session.request('initialize', { adapterID: 'klaim', linesStartAt1: false, columnsStartAt1: false });
    await session.request('launch', { program: session.path });
    await session.breakAt(4);
    await session.go('configurationDone');
    expect([await session.frames(), session.printed()]).toMatchObject([[{ line: 4, column: 0 }], '1\n2\n']);
  });

  test('Run ignores them, and reports a deadlock without stopping', async () => {
    const session = await debugging('out(1)@self\nin(2)@self', { noDebug: true, breakpoints: [1] });
    expect([session.stop, session.exitCode]).toEqual([undefined, 3]);
    expect(session.printed('stderr')).toContain(
      'main.klaim:2: main waits for in(2)@self\n    self holds <1>',
    );
  });
});

test('the fields mirror the options of run', async () => {
  const text = 'param n = 1 param xs = [] print(n + 1, xs) on input rows(a, b) { print(b) }';
  const fields = {
    set: { n: 2, xs: ['x'] },
    input: ['rows=in.txt'],
    inputFormat: 'csv',
    seed: 1,
    parallelism: 2,
    delivery: 'at-least-once',
  };
  const session = await debugging(text, { ...fields, noDebug: true, files: { 'in.txt': 'a,b\n1,{2}\n' } });
  expect(session.printed()).toBe('3 ["x"]\n{2}\n');
});

test('input may be globs with options of their own, and a notice goes to the console', async () => {
  const files = { 'a1.csv': '1.500\n', 'a2.jsonl': '{"nn":1}' };
  const fields = {
    input: ['a*'],
    columns: 'n',
    decimal: ['comma'],
    encoding: 'latin1',
    noDebug: true,
    files,
  };
  const session = await debugging('on input(n:number) { print(n) }', fields);
  expect([session.printed(), session.printed('console')]).toEqual([
    '1500\nnull\n',
    'a*: no record has the key n, so it is null.\n',
  ]);
});

test.for([
  ['out(1)@nowhere', {}, /main\.klaim:1: There is no location 'nowhere'/],
  ['', { program: 'untitled:Untitled-2', text: '\nout(1)@nowhere' }, /^Untitled-2:2: There is no location/],
  ['out(x)@self', {}, /needs a value for x.*the field "set"/],
  ['nil', { seed: 'one' }, '"seed" must be a whole number from 0.'],
  ['nil', { delivery: 'once' }, '"delivery" must be "exactly-once" or "at-least-once".'],
  ['nil', { fail: ['7'] }, /no such component.*the field "fail"/],
  ['on input(line) { }', { input: '-' }, 'no stdin'],
  ['\nnewloc(s:service "./gone.mjs")', {}, /main\.klaim:2: The service module "\.\/gone\.mjs" does not load/],
  ['', { program: '/no/{such}.klaim' }, /Cannot read .*\{such\}\.klaim: there is no such file/],
])('%j with %j is refused', async ([text, fields, message]) => {
  await expect(launched(text, fields)).rejects.toThrow(message);
});

test.for([
  ['out(1)@self', 'spaces\n  self: 1 tuple\n    <1>\n', ''],
  ['out(1)@self print(2)', '2\n', ''],
  ['out(1)@self if false { print(2) }', '', 'The run has ended, and printed nothing.\n'],
  ['nil', '', 'The run has ended, and printed nothing.\n'],
])('a run of %j leaves %j in the console, and says %j', async ([text, printed, said]) => {
  const session = await debugging(text, { noDebug: true });
  expect([session.printed(), session.printed('console')]).toEqual([printed, said]);
});

test("an error in an untitled buffer bears the tab's name", async () => {
  const session = await debugging('', { program: 'untitled:Untitled-2', text: 'x = 1 / 0', noDebug: true });
  expect(session.printed('stderr')).toMatch(/^Untitled-2:1: Division by zero/);
});

test('a restart is left to the client, so that it has a new adapter and new modules', async () => {
  const session = await launched('nil');
  expect(session.capabilities.supportsRestartRequest).toBeUndefined();
  await expect(session.request('launch', { program: session.path })).rejects.toThrow('runs one program');
});

test('a counterexample that has been mended just runs', async () => {
  const { schedule } = await verdictOf('out(2)@self in(1)@self print("through")');
  const session = await debugging('out(1)@self in(1)@self print("through")', { schedule });
  expect([session.stop, session.printed(), session.printed('console')]).toEqual([
    undefined,
    'through\n',
    'The program has changed since it was verified, so it runs without the counterexample.\n',
  ]);
});

describe('a client that asks for nothing', () => {
  test('gets neither custom events, nor invalidated, nor types', async () => {
    const session = await launched('x = 1\nprint(x)', { client: {} });
    const unasked = [];
    for (const name of ['klaim/state', 'invalidated']) session.on(name, () => unasked.push(name));
    await session.breakAt(2);
    await session.go('configurationDone');
    expect(await session.go('evaluate', { expression: 'x = 2' })).toMatchObject({ reason: 'breakpoint' });
    const [variable] = await session.children(await session.scope('Variables'));
    expect([variable.value, variable.type]).toEqual(['2', undefined]);
    expect([await session.go('continue'), unasked]).toEqual(['terminated', []]);
  });

  test('but URIs is understood and answered in kind', async () => {
    const session = await launched(TEXT, { client: { pathFormat: 'uri' } });
    session.path = pathToFileURL(session.path).href;
    await session.breakAt(4);
    expect((await session.go('configurationDone')).reason).toBe('breakpoint');
    expect(await session.frames()).toMatchObject([{ line: 4, source: { path: session.path } }]);
  });
});
