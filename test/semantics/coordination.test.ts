import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { busyDaemon } from '../support/busy-daemon.js';
import { scratch } from '../support/files.js';
import { run } from '../support/run.js';

const SEEDS = [...Array(30).keys()];
const linesFile = (count) => ({
  '': join(scratch({ 'in.txt': [...Array(count).keys()].join('\n') }), 'in.txt'),
});

describe('order', () => {
  test('the oldest tuple is taken, and the oldest waiter served, whatever their shapes', async () => {
    const text = `
      out("k", 1)@self out("k", 2)@self in("k", !first)@self
      par { read(!_, "v")@self print("reader") }
      par { in("w", _)@self print("older") }
      par { in(_, "v")@self print("younger") }
      on end { out("w", "v")@self }`;
    expect(await run(text)).toMatchObject({
      variables: { first: 1 },
      printed: ['reader', 'older'],
      blocked: [{ line: 5 }],
    });
  });

  test('a seed chooses among tuples, waiters and processes, and repeats itself', async () => {
    const programs = [
      'out(1)@self out(2)@self in(!x)@self print(x)',
      'par x in [1, 2] { in(0)@self print(x) } on end { out(0)@self }',
      'par x in [1, 2] { print(x) }',
    ];
    for (const text of programs) {
      const results = await Promise.all(SEEDS.map((seed) => run(text, { seed })));
      expect(new Set(results.map(({ printed }) => printed[0]))).toEqual(new Set(['1', '2']));
      expect(await run(text, { seed: 5 })).toEqual(results[5]);
    }
  });

  test('records keep their order, and a seed mixes them repeatably', async () => {
    const [text, inputs] = ['on input(line) { x = line print(x) }', linesFile(30_000)];
    const inOrder = [...Array(30_000).keys()].map(String);
    expect((await run(text, { inputs, parallelism: 3 })).printed).toEqual(inOrder);
    const { printed } = await run(text, { inputs, seed: 1 });
    expect(printed).not.toEqual(inOrder);
    expect((await run(text, { inputs, seed: 1 })).printed).toEqual(printed);
  });

  test('a process that spins starves neither another process nor the input', async () => {
    const text =
      'on input(line) { if line == "0" { go = true while go { if inp("stop")@self { go = false } } } else { out("stop")@self } }';
    expect((await run(text, { inputs: linesFile(2) })).status).toBe('done');
  });
});

describe('tuple spaces', () => {
  test.for([undefined, 1, 2])(
    'many processes drain one space with inp, and none is lost or taken twice (seed %s)',
    async (seed) => {
      const text = `newloc(pile) newloc(taken)
      for i in range(0, 2000) { out(i)@pile }
      par _ in range(0, 50) { while inp(!i)@pile { out(i)@taken } }`;
      const { spaces } = await run(text, { seed, parallelism: 4 });
      expect(spaces.pile).toEqual([]);
      expect(spaces.taken.flat().sort((a, b) => a - b)).toEqual([...Array(2000).keys()]);
    },
  );

  test('when a waiter times out as its tuple arrives, the tuple is taken or left, never both or neither', async () => {
    const outcomes = new Set();
    for (const patience of SEEDS) {
      let time = 0;
      const text = `par { if inp(1)@self within ${patience} { print("taken") } } for _ in range(0, 60) { } out(1)@self`;
      const { printed, spaces } = await run(text, { clock: { now: () => time++ } });
      expect(printed.length + (spaces.self?.length ?? 0)).toBe(1);
      outcomes.add(printed.length);
    }
    expect(outcomes.size).toBe(2);
  });

  test('an update wakes a waiter, and fails without losing its tuple', async () => {
    const text =
      'par { in("k", 2)@self print("woken") } on end { for _ in [1, 2] { update("k", !n from 0 to n + 1)@self } }';
    expect(await run(text)).toMatchObject({ printed: ['woken'], status: 'done' });
    expect(await run('out("k", "a")@self update("k", !n from 0 to n + 1)@self')).toMatchObject({
      status: 'failed',
      spaces: { self: [['k', 'a']] },
    });
  });

  test.for([
    ['newloc(s:service) update(1)@s', "'update' needs a plain location, but 's' is a service."],
    ['newloc(s:service) l = s out(1, 2)@l', "The built-in service at 's' takes one field, not 2."],
    ['x = "a" out(1)@x', `'@' needs a location, not the string "a".`],
    ['if inp(1)@self within "1s" { }', `'within' needs a number, not the string "1s".`],
    ['if 1 { }', 'A condition needs true or false, not the number 1.'],
    ['par x in "abc" { }', `'par' needs a list, not the string "abc".`],
    ['x = 0 update(1 / x, !n from 0 to 1)@self', 'Division by zero.'],
  ])('%s fails', async ([text, message]) => {
    expect((await run(text, { parallelism: 2 })).error).toEqual({ line: 1, message });
  });

  test('a fresh location is shown as u#…, and only while it holds something', async () => {
    const { spaces } = await run('for i in [1, 2] { newloc(u) out(i)@u if i == 1 { in(_)@u } }');
    expect(spaces).toEqual({ 'u#2': [[2]] });
  });
});

describe('processes', () => {
  test('a million processes that end in nil are each acked once', async () => {
    const { status, components } = await run('par i in range(0, 1000000) { x = i nil }');
    expect([status, components[2]]).toEqual([
      'done',
      { label: 'SETbolt(x, i)', acked: 1_000_000, failed: 0 },
    ]);
  });

  test('a loop that starts more than it ends does not jam', async () => {
    const text =
      'proc Split(n) { if n == 0 { update(!c from 0 to c + 1)@self } else { par { Split(n - 1) } Split(n - 1) } } Split(15)';
    expect((await run(text)).spaces.self).toEqual([[2 ** 15]]);
  });

  test('a loop can be entered again, in a recursion too, after a return from inside it', async () => {
    const text = `proc Walk(n) { for i in range(0, n) { if i == 2 { return i } Walk(n - 1) print(n, i) } } a = Walk(2) b = Walk(3)`;
    const { printed, variables } = await run(text);
    expect([printed.slice(0, 4), variables]).toEqual([['1 0', '2 0', '1 0', '2 1'], { a: null, b: 2 }]);
  });

  test('empty bodies and nil go where they should', async () => {
    const text =
      'proc E() { } proc N() { nil } x = E() par { } par _ in [1] { } eval(E())@self for _ in [1] { } print(x) N() print("never")';
    expect(await run(text)).toMatchObject({ status: 'done', printed: ['null'], variables: { x: null } });
  });

  test("the result has the main process's own variables, wherever it stopped", async () => {
    const wait = 'proc P(y) { in(y)@self } x = 1 P(2)';
    expect(await run(wait)).toMatchObject({
      variables: { x: 1 },
      blocked: [{ waitsFor: 'in(2)@self', variables: { y: 2 } }],
    });
    expect((await run('x = 1 y = x / 0')).variables).toEqual({ x: 1 });
    expect(await run('x = 0 while true { x = x + 1 }', { maxSteps: 10 })).toMatchObject({
      status: 'limit',
      variables: { x: 4 },
    });
  });

  test('--max-steps that is just enough is no limit', async () => {
    expect((await run('out(1)@self in(1)@self', { maxSteps: 2 })).status).toBe('done');
  });
});

describe('phases', () => {
  test.for(['idle', 'busy'])(
    'ticks alone do not keep a run alive, however much work they make for a daemon that is %s',
    async (daemon) => {
      const text = `newloc(jobs)
      daemon proc Slow() { in("job")@jobs if inp("never")@jobs within 30ms { } Slow() }
      on every(2ms) { out("job")@jobs if inp("never")@self within 20ms { } }
      ${daemon === 'busy' ? 'out("job")@jobs' : ''} eval(Slow())@self
      if inp("never")@self within 10ms { }
      on end { print("end") }`;
      expect(await run(text)).toMatchObject({ status: 'done', printed: ['end'] });
    },
  );

  test.for([
    ['an update', { feed: 'update("job", !n from 0 to n + 1)@jobs '.repeat(2) }],
    ['a tuple that it only reads', { take: 'read' }],
    [
      'the timeouts of another daemon',
      {
        beat: (body) =>
          `daemon proc Beat() { if inp("never")@self within 5ms { } ${body} Beat() } eval(Beat())@self`,
      },
    ],
  ])('a run ends although background work keeps a daemon busy through %s', async ([, parts]) => {
    expect(await run(busyDaemon(parts))).toMatchObject({ status: 'done', printed: ['end'] });
  });

  test('a daemon that a tick starts does not keep the ticks going by reading what the main process has put', async () => {
    const text = busyDaemon({
      take: 'read',
      feed: 'if inp("once")@self { eval(Follow())@self out("begun")@self }',
      begin: 'out("job", 1)@jobs out("once")@self if inp("begun")@self within 1h { }',
    });
    expect(await run(text)).toMatchObject({ status: 'done', printed: ['end'] });
  });

  test('a process that waits only for a tick is a deadlock', async () => {
    expect((await run('on every(1ms) { out(1)@self } par { in(1)@self in(1)@self in(1)@self }')).status).toBe(
      'deadlock',
    );
  });

  test("an idle daemon's within runs out while there is other work", async () => {
    const text = `daemon proc D() { if inp("job")@self within 1ms { } else { out("bored")@self } }
      eval(D())@self if inp("bored")@self within 1h { print("seen") }`;
    expect((await run(text)).printed).toEqual(['seen']);
  });

  test('input does not wait for a pending within', async () => {
    const text = 'if inp(!line)@self within 1h { print(line) } on input(line) { out(line)@self }';
    expect((await run(text, { inputs: linesFile(1) })).printed).toEqual(['0']);
  });

  test('a period must be above zero', async () => {
    await expect(run('on every(0) { }')).rejects.toThrow(
      "'on every' needs a time above zero, not the number 0.",
    );
  });
});

describe('replay', () => {
  const failing = (...components) => components.map((component) => ({ component, times: 1 }));

  test('a print, a probe that missed, a read and a fresh location are not done again', async () => {
    const text = `newloc(a) if inp(1)@a { print("hit") } else { print("miss") } out(1)@a
      if true { newloc(u) } else { nil } out(u)@a read(!v:location)@a in(v)@a print(v)`;
    const { printed, spaces, components } = await run(text, { failures: failing(10) });
    expect([printed, spaces, components[0].emitted]).toEqual([['miss', 'u#1'], { a: [[1]] }, 2]);
  });

  test('at-least-once prints again', async () => {
    expect(
      (await run('print(1) print(2)', { failures: failing(2), delivery: 'at-least-once' })).printed,
    ).toEqual(['1', '1', '2']);
  });

  test('a process that has waited is replayed from where it resumed', async () => {
    const text = 'par { x = 0 x = 1 out(1)@self } in(1)@self print("a") print("b")';
    const { printed, components } = await run(text, { failures: failing(7), delivery: 'at-least-once' });
    expect([printed, components[0].emitted]).toEqual([['a', 'a', 'b'], 1]);
  });
});
