import { describe, expect, test } from 'vitest';
import { debugging } from '../support/debug-client.js';

const TEXT = 'param k = 2 newloc(a)\nxs = [1, {n: 5}]\nout("t", k)@a\nlate = 1';

test('watch, hover and console evaluate expressions', async () => {
  const session = await debugging(TEXT, { breakpoints: [4] });
  const result = async (...args) => (await session.evaluate(...args)).result;
  expect(await result('xs[1]["n"] * k + len(xs)', 'watch')).toBe('12');
  expect(await result('readall("t", _)@a', 'watch')).toBe('[["t", 2]]');
  expect(await result('a', 'hover')).toBe('1 tuple: <"t", 2>');
  expect(await session.children(await session.evaluate('xs'))).toMatchObject([
    { value: '1' },
    { value: '{n: 5}' },
  ]);
  for (const [expression, message] of [
    ['late', "'late' has no value yet."],
    ['nobody', "There is no 'nobody' in this process."],
    ['1 +', "Expected a value after '+'."],
    ['xs[9]', 'out of range'],
    ['out(1)@a', 'Only the debug console'],
    ['xs = 1', 'Only the debug console'],
  ]) {
    await expect(session.evaluate(expression, 'hover')).rejects.toThrow(message);
  }
});

test('an out in the console releases a deadlocked waiter', async () => {
  const session = await debugging('out(0)@self\nin("key", !v)@self\nprint(v)', { breakpoints: [3] });
  expect(session.stop.reason).toBe('exception');
  expect((await session.evaluate('out("key", 6 * 7)@self')).result).toBe('put <"key", 42> at self');
  expect([await session.threadNames(), await session.line()]).toEqual([['main'], 3]);
  await session.breakAt();
  expect([await session.go('continue'), session.printed(), session.exitCode]).toEqual([
    'terminated',
    '42\n',
    0,
  ]);
});

describe('after an out in the console, the stop tells the true state', () => {
  async function afterOut(text, fields) {
    const session = await debugging(text, { breakpoints: [99] });
    expect(session.stop.description).toBe('Deadlock');
    await session.evaluate(`out(${fields})@self`);
    await session.request('threads');
    return session;
  }

  test('a released process is paused', async () => {
    const session = await afterOut('par { in(1)@self }\nin(2)@self\nprint(0)', '2');
    expect([session.stop.reason, session.stop.text, await session.line()]).toEqual([
      'pause',
      'The run can go on.',
      3,
    ]);
  });

  test('a deadlock that remains is told anew', async () => {
    const session = await afterOut('out(0, 0)@self in(1)@self', '2');
    expect(session.stop).toMatchObject({
      reason: 'exception',
      text: expect.stringContaining('self holds <2>, <0, 0>'),
    });
    expect([await session.go('continue'), session.exitCode]).toEqual(['terminated', 3]);
  });

  test('a process that it ends shows its final hashmap', async () => {
    const session = await afterOut('out(0, 0)@self in(!x)@self', '2');
    expect([session.stop.text, await session.values('Variables')]).toEqual([
      'The run has ended.',
      { x: '2' },
    ]);
    expect([await session.go('continue'), session.exitCode]).toEqual(['terminated', 0]);
  });

  test('so does one whose last statement hit a data breakpoint', async () => {
    const session = await debugging('newloc(a) out(1)@a\nin(!x)@a', { breakpoints: [2] });
    await session.request('setDataBreakpoints', { breakpoints: [{ dataId: 'a' }] });
    expect((await session.go('continue')).reason).toBe('data breakpoint');
    await session.evaluate('out(2)@a');
    expect([await session.values('Variables'), await session.values('Spaces')]).toEqual([
      { x: '1' },
      { a: '1 tuple: <2>' },
    ]);
  });

  test('at the last stop it wakes a daemon', async () => {
    const session = await debugging(
      'daemon proc D() { while true { in(!job)@self print(job) } }\neval(D())@self',
    );
    while (session.stop.text !== 'The run has ended.')
      expect(await session.go('next')).not.toBe('terminated');
    await session.evaluate('out("late")@self');
    expect([await session.go('continue'), session.printed()]).toEqual(['terminated', 'late\n']);
  });
});

describe('set variable', () => {
  async function set(session, name, value, level = 0) {
    const scope = await session.scope('Variables', level);
    await session.request('setVariable', { variablesReference: scope.variablesReference, name, value });
    return (await session.children(scope)).find((variable) => variable.name === name).value;
  }

  test('changes any frame, and survives a replay', async () => {
    const session = await debugging('proc P(n) {\n  print(n)\n}\nx = 1\nP(1)\nprint(x)', {
      breakpoints: [2],
      fail: ['3'],
    });
    expect([await set(session, 'n', 'n + 10'), await set(session, 'x', '"new"', 1)]).toEqual(['11', '"new"']);
    await session.breakAt();
    expect([await session.go('continue'), session.printed()]).toEqual(['terminated', '11\nnew\n']);
  });

  test('lets a waiter try its template again', async () => {
    const session = await debugging('k = 1\nout(2)@self\nin(k)@self\nprint("through")', { breakpoints: [4] });
    await set(session, 'k', '2');
    await session.go('continue');
    expect(await session.line()).toBe(4);
  });

  test("changes a spout's input before it is emitted", async () => {
    const session = await debugging('out(x)@self in(!y)@self print(y)', { set: { x: 'old' } });
    await set(session, 'x', '"new"');
    expect([await session.go('continue'), session.printed()]).toEqual(['terminated', 'new\n']);
  });

  test('is refused where it would make an effect happen twice', async () => {
    const session = await debugging('x = 1\nprint(x)\nprint(2)', { breakpoints: [2], fail: ['3'] });
    await session.go('continue');
    await expect(set(session, 'x', '5')).rejects.toThrow('being replayed');
  });
});

test.for([
  ['exactly-once', '1 tuple'],
  ['at-least-once', '2 tuples'],
])('failing a tuple by hand under %s leaves %s', async ([delivery, held]) => {
  const session = await debugging('out(1)@self\nprint(2)', { delivery });
  await expect(session.request('klaim/failTuple', { threadId: 1 })).rejects.toThrow('on its way to a bolt');
  await session.go('next');
  await session.go('klaim/failTuple');
  expect([await session.line(), session.printed()]).toEqual([1, '']);
  await session.go('next');
  expect([(await session.values('Spaces')).self, (await session.values('Storm')).failed]).toEqual([
    expect.stringContaining(held),
    '1',
  ]);
});

test.for([
  [
    'STARTspout emits root 1 again, as attempt 2, so main',
    'x = 0\npar n in [1, 2, 3] {\n  print(n)\n  print(n)\n}',
    'main',
    1,
  ],
  [
    'resume spout emits root 2 again, as attempt 2, so main',
    'par { for _ in range(0, 9) { } out(0)@self while true { } }\nin(0)@self\nprint(1)\nprint(2)',
    'main',
    3,
  ],
])(
  'a tuple failed among several processes stops where the %s starts over',
  async ([said, text, name, line]) => {
    const session = await debugging(text, { breakpoints: [4] });
    await session.breakAt();
    const { threadId, text: reason } = await session.go('klaim/failTuple');
    expect([threadId, await session.line()]).toEqual([await session.threadNamed(name), line]);
    expect(reason).toMatch(/^The tuple of .+ failed on line 4\.\n/);
    expect(reason).toContain(said);
  },
);

test('Copy Value gives all of a long value, in a variable or in a space', async () => {
  const long = (end) => JSON.stringify(`${'a'.repeat(300)}${end}`);
  const session = await debugging(`xs = [${long(1)}] out(${long(2)})@self out(${long(3)})@self\nprint(1)`, {
    breakpoints: [2],
  });
  const [list] = await session.children(await session.scope('Variables'));
  const tuples = await session.children((await session.children(await session.scope('Spaces')))[0]);
  const rows = [list, ...(await session.children(list)), tuples[0], ...(await session.children(tuples[1]))];
  const copy = async ({ evaluateName, value }) =>
    (await session.evaluate(evaluateName ?? value, 'clipboard')).result;
  expect(await Promise.all(rows.map(copy))).toEqual([`[${long(1)}]`, long(1), `<${long(2)}>`, long(3)]);
  expect(session.capabilities.supportsClipboardContext).toBe(true);
});

test('the clock stops while paused', async () => {
  const text =
    'par { if inp(1)@self within 1s { print("in time") } }\nx = 1\nfor _ in range(0, 50) { }\nout(1)@self';
  const session = await debugging(text, { breakpoints: [2] });
  await session.breakAt();
  await session.go('next', { threadId: await session.threadNamed('main') });
  expect(await session.threadNames()).toContain('par on line 1 waits for inp(1)@self');
  await new Promise((resolve) => setTimeout(resolve, 1200));
  expect([await session.go('continue'), session.printed()]).toEqual(['terminated', 'in time\n']);
});

test('the view is told where each process is, the counts, and the last change', async () => {
  const session = await debugging('newloc(a)\nout(1)@a\npar { in(2)@a }\nx = 1\nprint(x)', {
    stateEvents: true,
  });
  const states = [];
  session.on('klaim/state', ({ body }) => states.push(body));
  await session.breakAt(5);
  await session.go('continue');
  expect(states.at(-1)).toMatchObject({
    phase: 'stopped',
    focus: 4,
    components: [
      {},
      { acked: 1 },
      { waiting: 1, processes: ['par on line 3 waits for in(2)@a'] },
      {},
      { ready: 1 },
    ],
    locations: [
      { name: 'a', size: 1, tuples: ['<1>'], change: { kind: 'put', tuple: '<1>', isLatest: true } },
    ],
  });
});
