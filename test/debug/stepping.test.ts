import { describe, expect, test } from 'vitest';
import { debugging, launched } from '../support/debug-client.js';

const STORM = 'newloc(main) newloc(s1)\nout("storm")@main\nin(!x)@main\nout(x)@s1';

test('a step is one component, with the hashmap, the spaces and the Storm tuple in view', async () => {
  const session = await debugging(STORM);
  expect([session.stop.reason, await session.frames()]).toMatchObject([
    'entry',
    [{ name: 'OUTspout("storm", main)', line: 2, column: 1 }],
  ]);
  await session.go('next');
  expect([await session.values('Variables'), await session.values('Spaces')]).toEqual([
    {},
    { main: '1 tuple: <"storm">', s1: 'empty' },
  ]);
  await session.go('next');
  expect(await session.values('Variables')).toEqual({ x: '"storm"' });
  expect(await session.values('Storm')).toMatchObject({
    tuple: '{x = "storm"}',
    root: '1',
    attempt: '1',
    acker: expect.stringMatching(/^0x(?!0{16})\w{16}$/),
  });
  await session.go('next');
  expect([await session.go('next'), session.exitCode]).toEqual(['terminated', 0]);
  expect(session.printed()).toContain('s1: 1 tuple\n    <"storm">');
});

test('an injected failure sends execution back to the spout', async () => {
  const session = await debugging(STORM, { fail: ['2'] });
  const seen = [];
  do seen.push(`${await session.line()}/${(await session.values('Storm')).attempt}`);
  while ((await session.go('next')) !== 'terminated');
  expect(seen).toEqual(['2/1', '3/1', '4/1', '2/2', '3/2', '4/2', '4/undefined']);
});

test('a late question about an earlier stop gets an empty answer', async () => {
  const session = await debugging(STORM);
  const [[{ id: frameId }], spaces] = [await session.frames(), await session.scope('Spaces')];
  await session.go('next');
  await session.values('Spaces');
  expect([await session.request('scopes', { frameId }), await session.children(spaces)]).toEqual([
    { scopes: [] },
    [],
  ]);
});

describe('a step over the last statement', () => {
  test.for([
    ['newloc(s:service)\nout("x")@s\nin(!a, _, _, !d)@s', 3, { a: '"x_0"', d: '"x_3"' }],
    ['proc P() { return 7 }\nx = 1\ny = P()', 3, { x: '1', y: '7' }],
    ['par { for _ in range(0, 9) { } out(5)@self }\nin(!woken)@self', 2, { woken: '5' }],
    ['on end {\n  x = 1\n  y = 2\n}', 3, { x: '1', y: '2' }],
  ])('of %j stops once more, with the final hashmap', async ([text, line, variables]) => {
    const session = await debugging(text, { breakpoints: [line] });
    expect(await session.go('next')).toMatchObject({ reason: 'step', description: 'The run has ended.' });
    expect([await session.line(), await session.values('Variables')]).toEqual([line, variables]);
    expect([await session.go('next'), session.exitCode]).toEqual(['terminated', 0]);
  });

  test('can be taken back, and Continue does not stop there', async () => {
    const session = await debugging('x = 1\nx = 2', { breakpoints: [2] });
    await session.go('next');
    expect(await session.threadNames()).toEqual(['main has ended']);
    await session.go('stepBack');
    expect([await session.values('Variables'), await session.go('continue')]).toEqual([
      { x: '1' },
      'terminated',
    ]);
  });
});

test.for([
  ['on input(customer, amount:number) at row {', 'input #2 ("bob", 7)'],
  ['on input(customer, _) {', 'input #2 ("bob")'],
  ['on input orders(_, _) {', 'orders #2'],
])('the second process of %j is named %j', async ([heading, name]) => {
  const session = await debugging(`${heading}\n  print(1)\n}`, {
    breakpoints: [{ line: 2, hitCondition: '2' }],
    input: heading.includes('orders') ? 'orders=in.csv' : 'in.csv',
    files: { 'in.csv': 'customer,amount\nada,12\nbob,7\n' },
  });
  expect(await session.threadNames()).toEqual([name]);
});

describe('calls', () => {
  const CALLS = 'proc Twice(n) {\n  m = n * 2\n  return m\n}\na = Twice(1)\nb = Twice(a)\nprint(b)';

  test('step over passes a call, into enters it, and out leaves it', async () => {
    const session = await debugging(CALLS);
    const lines = [await session.line()];
    for (const step of ['next', 'stepIn', 'stepOut']) {
      await session.go(step);
      lines.push(await session.line());
    }
    expect([lines, await session.values('Variables')]).toEqual([[5, 6, 2, 7], { a: '2', b: '4' }]);
  });

  test('each frame has its own hashmap, and a breakpoint stops a step over', async () => {
    const session = await debugging(CALLS, { breakpoints: [6] });
    await session.breakAt(3);
    expect((await session.go('next')).reason).toBe('breakpoint');
    expect((await session.frames()).map(({ name, line }) => [name, line])).toEqual([
      ['RETURNbolt(m) in Twice(2)', 3],
      ['CALLbolt(b, Twice(a))', 6],
    ]);
    expect([await session.values('Variables'), await session.values('Variables', 1)]).toEqual([
      { n: '2', m: '4' },
      { a: '2' },
    ]);
  });
});

describe('processes', () => {
  const PAIR =
    'proc P(name) {\n  print(name, 1)\n  print(name, 2)\n  in(name)@self\n  print(name, 3)\n}\npar name in ["a", "b"] { P(name) }\non end { out("b")@self out("a")@self }';

  test('the others hold still while one is stepped, until it has to wait', async () => {
    const session = await debugging(PAIR, { breakpoints: [2] });
    await session.breakAt();
    expect(await session.threadNames()).toEqual(['P("a")', 'P("b")']);
    await session.go('next', { threadId: await session.threadNamed('P("b")') });
    await session.go('next');
    expect([session.printed(), await session.line()]).toEqual(['b 1\nb 2\n', 4]);
    await session.go('next');
    expect([session.printed(), await session.line()]).toEqual(['b 1\nb 2\na 1\na 2\n', 5]);
    expect(await session.threadNames()).toEqual(['P("a") waits for in("a")@self', 'P("b")', 'on end']);
  });

  test('the editor is told of those that have ended since it last asked', async () => {
    const session = await debugging('par n in [1, 2] {\n  print(n)\n}', { breakpoints: [2] });
    const [{ threadId }, events] = [session.stop, []];
    session.on('thread', ({ body }) => events.push(body));
    await session.go('next');
    expect(events).toContainEqual({ reason: 'exited', threadId });
  });

  test('a step over a call to a service comes back with the answer', async () => {
    const files = {
      's.mjs':
        'export default async (tuple) => { console.log("asked"); console.error("twice"); return [tuple]; }',
    };
    const session = await debugging('newloc(s:service "./s.mjs")\nout(1)@s\nin(!x)@s', { files });
    await session.go('next');
    expect([await session.line(), await session.values('Spaces')]).toEqual([3, { s: '1 tuple: <1>' }]);
    expect([session.printed('console'), session.printed('stderr')]).toEqual(['asked\n', 'twice\n']);
  });
});

test.for(['while true { }', 'if inp(1)@self within 1h { }', 'while true { print("a line") }'])(
  'pause stops %s',
  async (text) => {
    const session = await launched(`${text}\nprint("never")`);
    await session.request('configurationDone');
    await expect
      .poll(() => session.threadNames(), { timeout: 30_000 })
      .toEqual([expect.stringMatching(/^main/)]);
    expect([(await session.go('pause')).reason, await session.line()]).toEqual(['pause', 1]);
  },
);

test('a space of a million tuples and a list of a million are paged, and Stop still works', async () => {
  const session = await launched('xs = range(0, 1000000)\nfor x in xs { out(x)@self }\nprint(0)');
  await session.breakAt(3);
  await session.go('configurationDone');
  const [list] = await session.children(await session.scope('Variables'));
  const [space] = await session.children(await session.scope('Spaces'));
  expect([list.indexedVariables, space.indexedVariables]).toEqual([1_000_000, 1_000_000]);
  const page = { filter: 'indexed', start: 999_999, count: 100 };
  expect([await session.children(list, page), await session.children(space, page)]).toMatchObject([
    [{ value: '999999' }],
    [{ value: '<999999>' }],
  ]);
  expect((await session.children(list)).at(-1).value).toBe('999,000 more items');
  const exited = new Promise((resolve) => session.adapter.on('exit', resolve));
  await session.request('disconnect');
  expect(await exited).toBe(0);
});

test('a step over a call that polls lets the others run, and so comes back', async () => {
  const session = await debugging(
    'proc Wait() { while not readp(1)@self { } }\npar { for _ in range(0, 9) { } out(1)@self }\nWait()\nprint("through")',
    { breakpoints: [3] },
  );
  expect((await session.go('next')).reason).toBe('step');
  expect(await session.line()).toBe(4);
});
