import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { debugging } from '../support/debug-client.js';
import { EXAMPLES } from '../support/files.js';

test('a step back restores the hashmap, the spaces and the acker, and retraces a step over a call', async () => {
  const session = await debugging(
    'proc P() { out(2)@self out(3)@self }\nout(1)@self\nin(!x)@self\nP()\nprint(x)',
  );
  const look = async () => [
    await session.line(),
    ...(await Promise.all(['Variables', 'Spaces', 'Storm'].map((name) => session.values(name)))),
  ];
  const seen = [];
  for (let step = 0; step < 3; step++) {
    seen.push(await look());
    await session.go('next');
  }
  while (seen.length > 0) {
    await session.go('stepBack');
    expect(await look()).toEqual(seen.pop());
  }
  expect((await session.go('stepBack')).text).toBe('This is the earliest step on record.');
});

test('going forward again calls no service and prints no line a second time', async () => {
  const files = {
    's.mjs': 'let calls = 0; export default async () => (console.log("called"), [[++calls]]);',
  };
  const text =
    'newloc(s:service "./s.mjs")\nfor _ in [1, 2] { out(0)@s in(!n)@s print("got", n) print("same") }\nprint("end")';
  const session = await debugging(text, { breakpoints: [3], files });
  expect((await session.go('reverseContinue')).reason).toBe('entry');
  expect(await session.values('Variables')).toEqual({});
  await session.go('continue');
  expect([await session.line(), (await session.values('Variables')).n]).toEqual([3, '2']);
  await session.go('continue');
  expect([session.printed(), session.printed('console')]).toEqual([
    'got 1\nsame\ngot 2\nsame\nend\n',
    'called\ncalled\n',
  ]);
});

test('reverse continue stops at breakpoints and data breakpoints, latest first', async () => {
  const session = await debugging('newloc(a)\nout(0)@a\nfor i in range(0, 9) {\n  x = i\n}\nprint(0)', {
    breakpoints: [6],
  });
  await session.breakAt({ line: 4, condition: 'i % 4 == 1' });
  await session.request('setDataBreakpoints', { breakpoints: [{ dataId: 'a' }] });
  const seen = [];
  for (let count = 0; count < 3; count++)
    seen.push([(await session.go('reverseContinue')).reason, (await session.values('Variables')).i]);
  expect(seen).toEqual([
    ['breakpoint', '5'],
    ['breakpoint', '1'],
    ['data breakpoint', undefined],
  ]);
});

test('from an error, step back, mend the variable and go on', async () => {
  const session = await debugging('x = 0\nprint(6 / x)', { breakpoints: [9] });
  await session.go('stepBack');
  await session.evaluate('x = 2');
  expect([await session.go('continue'), session.printed(), session.exitCode]).toEqual([
    'terminated',
    '3\n',
    0,
  ]);
});

test("from the philosophers' deadlock, step back and choose an interleaving that ends well", async () => {
  const text = readFileSync(join(EXAMPLES, 'philosophers-deadlock.klaim'), 'utf8');
  const session = await debugging(text, { breakpoints: [99], set: { seats: 2, meals: 1 } });
  expect(session.stop.description).toBe('Deadlock');
  const threadId = await session.threadNamed('Philosopher(1)');
  await session.go('stepBack', { threadId });
  await session.go('stepBack', { threadId });
  expect([await session.line(), (await session.values('Spaces')).table]).toEqual([
    11,
    '1 tuple: <"fork", 1>',
  ]);
  await session.go('next', { threadId: await session.threadNamed('Philosopher(0)') });
  expect([await session.go('continue'), session.exitCode]).toEqual(['terminated', 0]);
});

test('the last 100,000 steps can be taken back, and no more than a bounded number', async () => {
  const session = await debugging('n = 0\nwhile n < 300000 {\n  n = n + 1\n}\nprint(n)', {
    breakpoints: [5],
  });
  await session.go('reverseContinue');
  const stepsBack = 2 * (300_000 - Number((await session.values('Variables')).n));
  expect(stepsBack).toBeGreaterThanOrEqual(99_998);
  expect(stepsBack).toBeLessThanOrEqual(110_002);
  expect([await session.go('continue'), await session.values('Variables')]).toMatchObject([
    { reason: 'breakpoint' },
    { n: '300000' },
  ]);
});
