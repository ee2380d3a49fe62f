import { expect, test } from 'vitest';
import { debugging } from '../support/debug-client.js';

const BLOCKS = `out("a", 1)@self out("c", 3)@self
choose {
  in("a", !x)@self
  print("a", x)
} or {
  in("b", !x)@self
} or {
  read("c", !x)@self print("c", x)
} or {
  sleep(1h)
} or { print("free") } or { }
choose y in ["p", [1, 2]]
print(y)`;

const targets = async (session) =>
  (await session.request('stepInTargets', { frameId: (await session.frames())[0].id })).targets;

test('the user picks among the ready blocks and the elements, and can go back and pick otherwise', async () => {
  const session = await debugging(BLOCKS, { breakpoints: [2] });
  expect(await targets(session)).toEqual([
    { id: 1, label: 'Block 1, line 3: in("a", !x)@self' },
    { id: 3, label: 'Block 3, line 8: read("c", !x)@self' },
    { id: 5, label: 'Block 5, line 11: print("free")' },
    { id: 6, label: 'Block 6, which is empty' },
  ]);
  await expect(session.request('stepIn', { threadId: 1, targetId: 2 })).rejects.toThrow(
    "This process is not at a 'choose' that can take that now.",
  );
  const seen = [];
  for (const targetId of [1, 3, 5, 6]) {
    await session.go('stepIn', { targetId });
    seen.push([
      await session.line(),
      await session.values('Variables'),
      (await session.values('Spaces')).self,
    ]);
    await session.go('stepBack');
  }
  const both = '2 tuples: <"a", 1>, <"c", 3>';
  expect(seen).toEqual([
    [4, { x: '1' }, '1 tuple: <"c", 3>'],
    [8, { x: '3' }, both],
    [11, {}, both],
    [12, {}, both],
  ]);

  await session.evaluate('out("b", 2)@self');
  await session.go('stepIn', { targetId: 2 });
  expect(await targets(session)).toEqual([
    { id: 1, label: '"p"' },
    { id: 2, label: '[1, 2]' },
  ]);
  for (const [targetId, y] of [
    [1, '"p"'],
    [2, '[1, 2]'],
  ]) {
    await session.go('stepIn', { targetId });
    expect([await session.values('Variables'), await targets(session)]).toEqual([{ x: '2', y }, []]);
    await session.go('stepBack');
  }
});

test('a choice that is on record cannot be picked in a replay, and one in a database can', async () => {
  const text = 'out(0)@self\nchoose y in range(0, 50)\nprint(y)';
  const replayed = await debugging(text, { breakpoints: [2], fail: ['2'] });
  await replayed.go('stepIn', { targetId: 8 });
  await replayed.go('continue');
  expect([await replayed.line(), await targets(replayed)]).toEqual([2, []]);
  await replayed.go('continue');

  const stored = await debugging(text, { breakpoints: [2], db: 'run.db' });
  await stored.go('stepIn', { targetId: 8 });
  await stored.go('continue');
  expect([replayed.printed(), stored.printed()]).toEqual(['7\n', '7\n']);
});

test('a breakpoint on a statement without a component is moved, or refused with a reason', async () => {
  const session = await debugging(`${BLOCKS}\neventually {\n  z = 1\n}\nalways {\n  assert(true)\n}\nz = 2`);
  const opening = "A block's opening is part of its 'choose', so the breakpoint stops";
  const refused = {
    verified: false,
    message: 'An invariant runs between steps, and stops the run only where it fails.',
  };
  expect((await session.breakAt(3, 5, 8, 14, 17, 18)).breakpoints).toMatchObject([
    { verified: true, line: 4, message: `${opening} once that has taken this block.` },
    { verified: true, line: 2, message: `${opening} there.` },
    { verified: true, line: 8 },
    { verified: true, line: 15 },
    refused,
    refused,
  ]);
  await session.go('continue');
  expect([session.stop.reason, await session.line()]).toEqual(['breakpoint', 2]);
});

test('threads that sleep or wait in a choose say so, and a proc value opens into its arguments', async () => {
  const session = await debugging(
    `proc Job(size, _) { print(size) }
    par { sleep(1h) }
    par { choose { in("a", !x)@self } or { read("b")@self } or { sleep(2h) } }
    job = proc Job([1, 2], "x")
    sleep(1)
    eval(job)@self
    print("started")`,
    { breakpoints: [5] },
  );
  await session.go('next');
  expect([await session.line(), await session.threadNames()]).toEqual([
    6,
    [
      'main',
      'par on line 2 is in sleep(1h)',
      'par on line 3 waits for in("a", !x)@self or read("b")@self or its sleep',
    ],
  ]);
  const [job] = await session.children(await session.scope('Variables'));
  expect([job, await session.children(job)]).toMatchObject([
    { value: 'proc Job([1, 2], "x")', type: 'proc' },
    [
      { name: 'size', value: '[1, 2]' },
      { name: '1', value: '"x"' },
    ],
  ]);
  const made = await session.evaluate('job = proc Job(7, null)');
  expect([made.result, (await session.children(made))[0]]).toMatchObject([
    'proc Job(7, null)',
    { name: 'size' },
  ]);

  session.stop = { threadId: await session.threadNamed('par on line 2') };
  expect(await session.values('Storm')).toMatchObject({
    'waits for': 'sleep(1h)',
    'time left': expect.stringMatching(/^5\dm /),
  });
});

test('a deadlock stops at a daemon with unfinished business, and not at an idle one', async () => {
  const session = await debugging(
    `daemon proc Idle() { in("never")@self Idle() }
    daemon proc Collect() { while true { for _ in range(0, 2) { in("part")@self } out("whole")@self } }
    eval(Idle())@self eval(Collect())@self out("part")@self`,
  );
  await session.go('continue');
  expect([session.stop.description, await session.line(), await session.threadNames()]).toEqual([
    'Deadlock',
    2,
    ['Idle() is idle at in("never")@self', 'Collect() waits for in("part")@self'],
  ]);
  expect((await session.values('Storm'))['not idle']).toBe(
    "it is part of the way through the 'for' on line 2",
  );
});
