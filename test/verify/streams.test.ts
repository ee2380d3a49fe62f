import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toJson } from '../../server/src/model/value-text.js';
import { tuplesOf } from '../../server/src/verify/states.js';
import { linesAs } from '../support/records.js';
import { finish, newRun, run } from '../support/run.js';
import { searchOf, statusOf, verdictOf } from './support.js';

const numRuns = Number(process.env.KLAIM_TEST_RUNS ?? 60);

/** The one tuple at `log` tells in which order things have happened. */
const note = (mark) => `update(!s from "" to s + "${mark}")@log`;
const body = (mark) =>
  fc
    .array(
      fc.constantFrom(
        note(mark),
        note(mark.toUpperCase()),
        'sleep(2)',
        'sleep(3)',
        'out(1)@box',
        `if inp(1)@box within 2 { ${note('+')} }`,
        `if inp(1)@box within 0 { ${note('0')} }`,
        `par { sleep(1) ${note('p')} }`,
        'out(1)@echo',
        'in(1)@box',
      ),
      { minLength: 1, maxLength: 2 },
    )
    .map((statements) => statements.join(' '));
const maybe = (text) => fc.oneof(fc.constant(''), text);
const times = fc.array(fc.constantFrom(0, 1, 2, 4, 'x'), { maxLength: 2 });

const anyJob = fc.record({
  text: fc
    .tuple(
      fc.constant(`newloc(log) newloc(box) newloc(echo:service "./echo.mjs")
        daemon proc Beat() { sleep(2) ${note('d')} Beat() }`),
      fc.constantFrom('', 'eval(Beat())@self', `sleep(2) ${note('m')}`),
      fc
        .constantFrom('by t late 1', 'by t late 4 per 0', 'per t', '')
        .map((clause) => `on input a(t:number) ${clause} {`),
      body('a'),
      fc
        .constantFrom('by t', 'after a', 'after a per 0', '')
        .map((clause) => `} on input b(t:number) ${clause} {`),
      body('b'),
      fc.constantFrom('', 'after b').map((clause) => `} on input c(_) ${clause} { ${note('c')} }`),
      fc.constant(`on error(e) { ${note('e')} }`),
      maybe(body('t').map((statements) => `on every(3) { ${statements} }`)),
      maybe(body('z').map((statements) => `on end { ${statements} }`)),
    )
    .map((parts) => parts.join('\n'))
    .filter((text) => text.includes(' by ')),
  lines: fc.record({ a: times, b: times, c: fc.constantFrom([], ['c']) }),
});

const services = { echo: () => [] };

function finalLogs({ graph, model }) {
  const logs = Array.from(graph.finishes, (state) =>
    tuplesOf(model, graph.states.at(state))
      .flatMap(({ content }) => (content.location.name === 'log' ? toJson(content.fields[0]) : []))
      .join(),
  );
  return [...new Set(logs)].sort();
}

test('under event time every run ends in a state that the search has found, with or without reductions', async () => {
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(anyJob, fc.nat(), async ({ text, lines }, seed) => {
      const options = { inputs: linesAs(lines), services, maxStates: 3000 };
      const whole = await searchOf(text, 'none', options);
      fc.pre(whole.limit === undefined);
      const logs = finalLogs(whole);
      expect(finalLogs(await searchOf(text, 'private', options))).toEqual(logs);
      const verdict = await verdictOf(text, options);
      expect(verdict.status).toBe(whole.finding?.status ?? 'verified');
      statuses.add(verdict.status);
      if (verdict.schedule) {
        const replay = newRun(text, { ...options, schedule: JSON.parse(JSON.stringify(verdict.schedule)) });
        expect((await finish(replay)).status).toBe(verdict.status);
      }
      for (const more of [{}, { seed }, { seed: seed + 1, chaos: 0.1 }]) {
        const { status, spaces } = await run(text, { ...options, ...more });
        expect(logs).toContain(spaces.log.map(([log]) => JSON.stringify(log)).join());
        if (verdict.status === 'verified') expect(status).toBe('done');
      }
    }),
    { numRuns, unbiased: true },
  );
  expect([...statuses].sort()).toEqual(['deadlock', 'verified']);
});

const TABLE = 'newloc(prices) on input table(x) { out(x)@prices }';
const LOOK_UP = '{ if not readp(x)@prices { assert(false) } }';
const BALANCE = '{ n = 0 if inp(x, !old)@self { n = old } out(x, n + 1)@self } on end { read(_, 2)@self }';

test.for([
  ['failed', `${TABLE} on input sales(x) ${LOOK_UP}`, { table: ['tea'], sales: ['tea'] }],
  ['verified', `${TABLE} on input sales(x) after table ${LOOK_UP}`, { table: ['tea'], sales: ['tea'] }],
  // An input that no one waits for may be overtaken.
  [
    'failed',
    `${TABLE} on input first(_) {} on input sales(x) after first ${LOOK_UP}`,
    { table: ['tea'], first: [1], sales: ['tea'] },
  ],
  ['deadlock', `on input(x) ${BALANCE}`, { '': ['a', 'a'] }],
  ['verified', `on input(x) per x ${BALANCE}`, { '': ['a', 'a'] }],
  ['verified', `on input(t:number) by t { x = 0 ${BALANCE.slice(1)}`, { '': [1, 2] }],
  ['deadlock', `on input(t:number) by t { x = 0 ${BALANCE.slice(1)}`, { '': [1, 1] }],
  [
    'verified',
    'on input(t:number) by t { if t == 0 { if not inp(1)@self within 5 { assert(false) } } else { out(1)@self } }',
    { '': [0, 4] },
  ],
  [
    'failed',
    'on input(t:number) by t { if t == 0 { if not inp(1)@self within 5 { assert(false) } } else { out(1)@self } }',
    { '': [0, 5] },
  ],
  ['verified', 'on input(t:number) by t { in(10)@self } on every(10) at t { out(t)@self }', { '': [3] }],
  ['livelock', 'on input(t:number) by t { while not inp(1)@self {} }', { '': [0, 1] }],
  ['livelock', 'on input(t:number) by t { while true { sleep(7) } } on end { print(1) }', { '': [0, 3] }],
  [
    'starvation',
    'on input(t:number) by t { eventually { while true { sleep(7) print(1) } } }',
    { '': [0, 3] },
  ],
])('%s: %s', async ([status, text, lines]) => {
  expect(await statusOf(text, { inputs: linesAs(lines) })).toBe(status);
});

test('a counterexample tells the time', async () => {
  const { trace } = await verdictOf('on input(t:number) by t { sleep(5) assert(t < 2) }', {
    inputs: linesAs({ '': [1, 2] }),
  });
  expect(trace.flatMap(({ effect }) => effect ?? [])).toEqual([
    'the clock is at 1',
    'the clock is at 2',
    'wakes up, the clock is at 6',
    'wakes up, the clock is at 7',
  ]);
});

test('too many ticks are a limit', async () => {
  const { reason } = await verdictOf('on input(t:number) by t {}\non every(1) {}', {
    inputs: linesAs({ '': [0, 1e12] }),
  });
  expect(reason).toBe(
    "'on every' on line 2 ticks more than 10,000 times. Verify with records that lie closer together.",
  );
});

test.for([
  'on input(t:number) by t { sleep(1) out(t)@seen } on input(t:number) { x = t }',
  'on input(t:number) by t late 5 { out(t)@seen } on input(u:number) by u / 100 { x = u }',
])('the trigger that reports a bad record is the same as in a run: %s', async (triggers) => {
  const inputs = linesAs({ '': [1000, 2000, 'x', 3000] });
  const text = (block) =>
    `newloc(seen) ${triggers} on error(e) { all = readall(_)@seen s = str([e["message"], all]) ${block} }`;
  const [told] = (await run(text('print(s)'), { inputs })).printed;
  expect(await statusOf(text(`assert(s == ${toJson(told)})`), { inputs })).toBe('verified');
});
