import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { debugging, launched, Session } from '../support/debug-client.js';
import { scratch } from '../support/files.js';

const LOOP = 'for i in range(0, 10) {\n  print(i)\n}';

/** The value of `i` at each stop until the end. */
async function stops(session) {
  const seen = [];
  if (!session.stop) return seen;
  do seen.push(Number((await session.values('Variables')).i));
  while ((await session.go('continue')) !== 'terminated');
  return seen;
}

test.for([
  [{ condition: 'i % 4 == 3' }, [3, 7]],
  [{ hitCondition: '3' }, [2]],
  [{ hitCondition: '>= 9' }, [8, 9]],
  [{ hitCondition: '% 2', condition: 'i > 5' }, [7, 9]],
])('%j stops at %j', async ([rule, expected]) => {
  expect(await stops(await debugging(LOOP, { breakpoints: [{ line: 2, ...rule }] }))).toEqual(expected);
});

describe('a hit count', () => {
  const FIFTH = { line: 2, hitCondition: '5' };

  test('goes on counting while other breakpoints change', async () => {
    const session = await debugging(LOOP, { breakpoints: [FIFTH, { line: 2, condition: 'i == 1' }] });
    await session.breakAt(FIFTH);
    expect(await stops(session)).toEqual([1, 4]);
  });

  test('stops at the same hit in reverse, and again going forward', async () => {
    const session = await debugging(`${LOOP}\nprint(0)`, { breakpoints: [FIFTH, 4] });
    const seen = [];
    for (const way of [
      'continue',
      'reverseContinue',
      'continue',
      'reverseContinue',
      'reverseContinue',
      'continue',
    ])
      seen.push([
        (await session.go(way)).reason,
        await session.line(),
        (await session.values('Variables')).i,
      ]);
    const [fifth, end] = [
      ['breakpoint', 2, '4'],
      ['breakpoint', 4, '9'],
    ];
    expect(seen).toEqual([end, fifth, end, fifth, ['entry', 1, undefined], fifth]);
  });
});

test('the console says once why a breakpoint is ignored, whether it was set before the launch or after', async () => {
  const session = new Session();
  session.path = join(scratch({ 'a.klaim': LOOP }), 'a.klaim');
  const borrowed = { line: 2, condition: 'i > 3 && i < 6' };
  await session.request('initialize', { adapterID: 'klaim' });
  await session.breakAt(borrowed);
  await session.request('launch', { program: session.path });
  await session.breakAt(borrowed, { line: 1, logMessage: '{ii}' });
  await session.go('configurationDone');
  expect(session.printed('console').split('\n')).toEqual([
    expect.stringMatching(/^a\.klaim:2: The breakpoint is ignored\. .*'and'/),
    "a.klaim:1: The breakpoint is ignored. There is no 'ii' in this process.",
    '',
  ]);
});

test('a log breakpoint writes, and does not stop', async () => {
  const session = await debugging(LOOP, {
    breakpoints: [{ line: 2, logMessage: 'i is {i}, {1 / i}', condition: 'i < 2' }],
  });
  expect([session.stop, session.printed('console')]).toEqual([
    undefined,
    'i is 0, {Division by zero.}\ni is 1, 1\n',
  ]);
});

test('a rule that cannot be read is refused with its cause, and one that fails stops and says why', async () => {
  const session = await launched(LOOP);
  const rules = [
    { condition: 'j > 1' },
    { condition: 'i = 1' },
    { hitCondition: 'often' },
    { condition: 'i' },
  ];
  expect(
    (await session.breakAt(...rules.map((rule) => ({ line: 2, ...rule })))).breakpoints.map(
      ({ message }) => message,
    ),
  ).toEqual([
    "There is no 'j' in this process.",
    "This takes an expression. To compare, write '=='.",
    'Write a hit count as 5, >= 5, < 5 or % 5.',
    undefined,
  ]);
  expect((await session.go('configurationDone')).reason).toBe('breakpoint');
  expect(session.printed('console')).toContain('needs true or false');
});

test('each operation on a line can have a breakpoint of its own', async () => {
  const session = await launched('out(1)@self in(!x)@self print(x)');
  const { breakpoints } = await session.request('breakpointLocations', {
    source: { path: session.path },
    line: 1,
  });
  expect(breakpoints.map(({ column }) => column)).toEqual([1, 13, 25]);
  await session.breakAt({ line: 1, column: 27 });
  await session.go('configurationDone');
  expect(await session.frames()).toMatchObject([{ name: 'PRINTbolt(x)', column: 25 }]);
});

test.for([
  ['write', ['<1> was put at a.', '<1> was taken at a.']],
  ['read', ['<1> was read at a.']],
])('a data breakpoint on a location stops after each %s', async ([accessType, expected]) => {
  const session = await debugging('newloc(a) newloc(b)\nout(0)@b\nout(1)@a\nread(1)@a\nin(1)@a');
  const { variablesReference } = await session.scope('Spaces');
  const { dataId } = await session.request('dataBreakpointInfo', { variablesReference, name: 'a' });
  await session.request('setDataBreakpoints', { breakpoints: [{ dataId, accessType }] });
  const seen = [];
  while ((await session.go('continue')) !== 'terminated') seen.push([session.stop.reason, session.stop.text]);
  expect(seen).toEqual(expected.map((text) => ['data breakpoint', text]));
});

describe('exception filters', () => {
  async function until(text, filters, fields) {
    const session = await launched(text, fields);
    if (filters) await session.request('setExceptionBreakpoints', { filters });
    await session.go('configurationDone');
    return session;
  }

  test('errors and deadlock are on by default, failed tuples off', async () => {
    const session = await until('print(1) print(2)', undefined, { fail: ['2'] });
    expect(session.capabilities.exceptionBreakpointFilters.map((filter) => filter.default)).toEqual([
      true,
      true,
      false,
    ]);
    expect([session.stop, session.exitCode]).toEqual([undefined, 0]);
  });

  test('a run-time error stops at its line with its variables, and going on ends the run', async () => {
    const session = await until('x = 0\ny = 1 / x');
    expect([await session.line(), await session.values('Variables')]).toEqual([2, { x: '0' }]);
    expect(await session.request('exceptionInfo')).toMatchObject({
      exceptionId: 'Run-time error',
      description: expect.stringContaining('Division by zero.'),
    });
    expect([await session.go('continue'), session.exitCode]).toEqual(['terminated', 1]);
  });

  test('a deadlock says who waits for what, and which tuples came nearest', async () => {
    const session = await until('out("job", 1)@self\nin("job", 2)@self');
    expect((await session.request('exceptionInfo')).description).toContain(
      'main waits for in("job", 2)@self\n    self holds <"job", 1>',
    );
    expect(await session.line()).toBe(2);
  });

  test('a bad record stops at its trigger', async () => {
    const fields = { input: 'in.csv', files: { 'in.csv': 'n\n1\nten\n' } };
    const session = await until('print("go")\non input(n:number) { print(n) }', undefined, fields);
    expect(session.stop).toMatchObject({
      reason: 'exception',
      text: expect.stringMatching(/in\.csv.*3.*ten/),
    });
    expect([await session.line(), await session.threadNames()]).toEqual([2, ['input has failed']]);
    expect([await session.go('continue'), session.exitCode]).toEqual(['terminated', 2]);
  });

  test('with its filter off, an error just ends the run', async () => {
    expect((await until('x = 1 / 0', ['deadlock'])).exitCode).toBe(1);
  });

  test('a failed tuple stops at the spout that will emit it again', async () => {
    const session = await until('out(1)@self\nin(1)@self', ['failed'], { fail: ['1'] });
    expect([session.stop.reason, await session.line(), (await session.values('Storm')).attempt]).toEqual([
      'exception',
      1,
      '2',
    ]);
  });
});
