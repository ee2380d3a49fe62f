import { describe, expect, test } from 'vitest';
import { linesAs } from '../support/records.js';
import { run } from '../support/run.js';

const printed = async (text, lines, options = {}) => {
  const result = await run(text, {
    inputs: linesAs(Array.isArray(lines) ? { '': lines } : lines),
    ...options,
  });
  expect(result.error).toBeUndefined();
  return result.printed;
};
const count = (length) => Array.from({ length }, (_, index) => index);

describe("an idle daemon's timer", () => {
  const daemon = 'daemon proc Beat(t) { sleep(10) print("beat", t) Beat(t + 10) }\n';

  test.for([
    ['a record', 'on input(t:number) by t { print(t) }', [0, 20], ['0', 'beat 10', 'beat 20', '20']],
    ['a timer', 'on input(t:number) by t { sleep(20) }', [0], ['beat 10', 'beat 20']],
    [
      'a tick',
      'on input(t:number) by t {} on every(20) { print("tick") }',
      [0],
      ['beat 10', 'tick', 'beat 20'],
    ],
    [
      'a timer of a tick',
      'on input(t:number) by t {} on every(5) { sleep(17) }',
      [0],
      ['beat 10', 'beat 20'],
    ],
    ['a timer of the end', 'on input(t:number) by t {} on end { sleep(15) }', [], ['beat 10']],
  ])('fires while %s is due then or later', async ([, triggers, lines, expected]) => {
    expect(await printed(`${daemon} eval(Beat(10))@self ${triggers}`, lines)).toEqual(expected);
  });

  test('does not keep itself going through what it starts', async () => {
    const text = `daemon proc Beat() { sleep(10) par { sleep(25) print("late") } Beat() }
      eval(Beat())@self on input(t:number) by t {}`;
    expect(await printed(text, [0, 10])).toEqual(['late']);
  });
});

test('the clock stands still during a call to a service', async () => {
  const services = { slow: async ([n]) => (await new Promise((resolve) => setTimeout(resolve, 5)), [[n]]) };
  const text = `newloc(slow:service "./slow.mjs")
    on input(t:number) by t { par { sleep(1) print("timer", t) } out(t)@slow print("answer", t) }`;
  expect(await printed(text, [0, 5], { services })).toEqual(['answer 0', 'timer 0', 'answer 5', 'timer 5']);
});

test('times may be negative or fractions, and so may the multiples of a period', async () => {
  const text = 'on input(t:number) by t { print(t) } on every(0.1) at t { print("tick", round(t, 1)) }';
  expect(await printed(text, [-0.15, 0.3 - 0.15])).toEqual([
    '-0.15',
    'tick -0.1',
    'tick 0',
    'tick 0.1',
    '0.15',
    'tick 0.2',
  ]);
});

test('two triggers of one input have clocks that agree, also over many batches', async () => {
  const text = `newloc(box)
    on input(t:number) by t { out(t)@box }
    on input(t:number) by u = t + 9000 late 15000 { in(t)@box if t % 10000 == 0 { print(u) } }`;
  expect(await printed(text, count(30_001))).toEqual(['9000', '19000', '29000', '39000']);
});

test('records without by start before the clock, or after the timed input that they name', async () => {
  const text = `on input a(t:number) by t { print("a", t) sleep(100) print("timer") }
    on input b(t:number) by t { print("b", t) }
    on input first(x) { print(x) }
    on input later(x) after a { print(x) }
    on input last(x) after later { print(x) }`;
  const lines = { a: [5], b: [1, 5, 6], first: ['first'], later: ['later'], last: ['last'] };
  expect(await printed(text, lines)).toEqual(['first', 'b 1', 'a 5', 'b 5', 'later', 'last', 'b 6', 'timer']);
});

describe('a bad record', () => {
  test('goes to on error once, however many triggers find it bad', async () => {
    const text = `on input(n:number) { print("number", n) }
      on input(t:number) by t late 1 { print("time", t) }
      on error(e) { print("bad", e["line"], e["text"]) }`;
    expect(await printed(text, [5, 'x', 1])).toEqual([
      'number 5',
      'bad 2 x',
      'number 1',
      'time 5',
      'bad 3 1',
    ]);
  });

  test('before any good one arrives before the clock starts', async () => {
    const text =
      'sleep(1) print("main") on input(t:number) by t { print(t) } on error(e) { sleep(2) print(e["text"]) }';
    expect(await printed(text, ['x', 100, 103])).toEqual(['100', 'main', 'x', '103']);
  });

  test.for([
    [
      'by t',
      [90_000, 0],
      ":2: this record is late, as an earlier one's time is 1m 30s ahead of it. Write late 90s after 'by' to let it in.",
    ],
    ['by t late 1h', [172_800_000, 0], 'Write late 2d after'],
    ['by 1 / t', [0], ":1: 'by' fails for this record: "],
    ['by str(t)', [7], `:1: 'by' gives the string "7" for this record, not a number of milliseconds.`],
  ])('stops a run without on error: %s', async ([clause, lines, message]) => {
    const { error } = await run(`on input(t:number) ${clause} {}`, { inputs: linesAs({ '': lines }) });
    expect(error.message).toContain(message);
  });
});

test('a late that is no time is an error of the program', async () => {
  await expect(run('on input(t:number) by t late -1 {}', { inputs: linesAs({ '': [1] }) })).rejects.toThrow(
    "'late' needs a time of zero or more, not the number -1.",
  );
});

describe('per', () => {
  const text = `newloc(last) newloc(echo:service "./echo.mjs")
    proc Check(n) {
      update(n % 3, !before from n - 3 to before + 3)@last
      assert(before == n)
      if n % 2 == 0 { nil }
    }
    on input(n:number) per n % 3 { if n % 5 == 0 { out(n)@echo } par { sleep(0) } Check(n) }`;

  test.for([{}, { seed: 3 }, { chaos: 0.2 }])('keeps the order of a key, with %o', async (options) => {
    const services = { echo: async () => [] };
    const result = await run(text, { inputs: linesAs({ '': count(900) }), services, ...options });
    expect([result.status, Object.keys(result.spaces)]).toEqual(['done', ['last', 'echo']]);
    expect(result.spaces.last.sort()).toEqual([
      [0, 897],
      [1, 898],
      [2, 899],
    ]);
  });

  test('a record that never gets its turn is a deadlock, also behind an idle daemon', async () => {
    const { status, blocked } = await run('daemon proc Rest() { in(1)@self }\non input(x) per 0 { Rest() }', {
      inputs: linesAs({ '': ['a', 'b'] }),
    });
    expect([status, blocked]).toEqual([
      'deadlock',
      [{ line: 2, waitsFor: 'the record before it with the same key', variables: { x: 'b' } }],
    ]);
  });

  test('a key that fails is a run-time error at the trigger', async () => {
    const { error } = await run('\non input(x) per num(x) {}', { inputs: linesAs({ '': ['a'] }) });
    expect(error.line).toBe(2);
  });
});

test("without by, a tick's time is the calendar's", async () => {
  const text = 'if inp(!t)@self within 1m { print(t) } on every(1) at t { out(t)@self }';
  expect((await run(text, { calendar: { now: () => 1234.5 } })).printed).toEqual(['1234']);
});

test.for([
  ['out(1, 2)@l', "The output 'rows' takes 1 field, for a, not 2."],
  ['in(_)@l', "'rows' is an output, which stores nothing. Only 'out' works there."],
  ['update(!n from 0 to n)@l', 'is an output'],
  ['choose { print(1) } or { read(_)@l }', 'is an output'],
  ['eval { print(1) }@l', 'is an output'],
])('an output that the text hides is checked at run time: %s', async ([statement, message]) => {
  const { error } = await run(`newloc(rows:output(a)) out(0)@rows\nl = [rows][0] ${statement}`);
  expect(error).toEqual({ line: 2, message: expect.stringContaining(message) });
});

test.for([
  ['record', 'on input(t:number) by t at n { if n == 1 { Poll() } else { out("go")@c } }'],
  ['timer', 'par { sleep(1s) Poll() } par { sleep(1s) out("go")@c } on input(t:number) by t {}'],
])('a %s that polls does not shut out another of its time', async ([, text]) => {
  const poll = 'newloc(c) proc Poll() { while not inp("go")@c { x = 1 } print("got it") }';
  expect(await printed(`${poll} ${text}`, [1, 1])).toEqual(['got it']);
});
