import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

test('restart reads the program and its modules afresh, and keeps the breakpoints', async () => {
  const text = 'newloc(s:service "./s.mjs")\nout(1)@s\nin(!x)@s\nprint(x)';
  const session = await debugging(text, {
    breakpoints: [4],
    files: { 's.mjs': 'export default () => [["old"]];' },
  });
  writeFileSync(join(dirname(session.path), 's.mjs'), 'export default () => [["new"]];');
  writeFileSync(session.path, text.replaceAll('x', 'y'));
  expect((await session.go('restart')).reason).toBe('breakpoint');
  expect(await session.values('Variables')).toEqual({ y: '"new"' });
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
  const session = await debugging('newloc(a)\nout(1)@a\npar { in(2)@a }\nx = 1\nprint(x)');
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
