import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from '../support/run.js';
import { faultsOf, verdictOf } from './support.js';

const value = fc.constantFrom('0', '1', 'x', '(x + 1) % 3');
const place = fc.constantFrom('a', 'a', 'a', 'b', 'p');
const template = fc.constantFrom('!x', '!x', '0', '1', '_');
const fill =
  (...parts) =>
  (write) =>
    fc.tuple(...parts).map((values) => write(...values));

const { block } = fc.letrec((tie) => ({
  simple: fc.oneof(
    { weight: 6, arbitrary: fill(value, place)((v, l) => `out(${v})@${l}`) },
    {
      weight: 2,
      arbitrary: fill(fc.constantFrom('in', 'read'), template, place)((verb, t, l) => `${verb}(${t})@${l}`),
    },
    fill(place)((l) => `update(!x from 0 to (x + 1) % 3)@${l}`),
    fill(place)((l) => `all = readall(_)@${l} if len(all) > 0 { x = all[0][0] }`),
    fc.constantFrom('x = (x + 1) % 3', 'print(x)'),
    fc.constantFrom(
      'if true { newloc(fresh) p = fresh }',
      'out("at", p)@a',
      'if inp("at", !p)@a { }',
      'eval(Idler(p))@self',
    ),
  ),
  statement: fc.oneof(
    { maxDepth: 1, depthIdentifier: 'statement' },
    tie('simple'),
    tie('simple'),
    fill(
      template,
      place,
      fc.constantFrom('', 'within 1'),
      tie('statement'),
    )((t, l, within, otherwise) => `if inp(${t})@${l} ${within} { } else { ${otherwise} }`),
    fill(tie('statement'))((body) => `for _ in range(0, 2) { ${body} }`),
  ),
  block: fill(
    fc.array(tie('statement'), { minLength: 1, maxLength: 3 }),
    fc.constantFrom('', 'assert(x != 1)', 'assert(x != 2)'),
  )((statements, check) => [...statements, check].join('\n')),
}));

const program = fill(
  fc.array(block, { minLength: 1, maxLength: 2 }),
  block,
  fc.option(block, { freq: 2 }),
)(
  (others, main, end) => `newloc(a) newloc(b)
    daemon proc Idler(l) { in(1)@l out(2)@b }
    x = 0 p = b out(0)@a out(1)@a out(0)@b
    ${others.map((body, n) => `proc P${n}(x, p) { ${body} } par { P${n}(x, p) }`).join('\n')}
    ${main}
    ${end === null ? '' : `on end { x = 0 p = b ${end} }`}`,
);

const numRuns = Number(process.env.KLAIM_TEST_RUNS ?? 150);

test('the reductions hide no kind of fault and invent none, and each counterexample replays', async () => {
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(program, async (text) => {
      const faults = await faultsOf(text, { isReduced: false });
      expect(await faultsOf(text, { isReduced: true })).toEqual(faults);
      const { status, schedule } = await verdictOf(text);
      expect(faults.length > 0 ? faults : ['verified']).toContain(status);
      if (schedule)
        expect((await run(text, { schedule: JSON.parse(JSON.stringify(schedule)) })).status).toBe(status);
      statuses.add(status);
    }),
    { numRuns, unbiased: true },
  );
  expect([...statuses].sort()).toEqual(['deadlock', 'failed', 'verified']);
});

test('whatever a seeded run meets, the search finds', async () => {
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(program, fc.array(fc.nat(), { minLength: 8, maxLength: 8 }), async (text, seeds) => {
      const faults = await faultsOf(text, { isReduced: true });
      for (const seed of seeds) {
        const { status } = await run(text, { seed });
        expect(['done', ...faults]).toContain(status);
        statuses.add(status);
      }
    }),
    { numRuns, unbiased: true },
  );
  expect([...statuses].sort()).toEqual(['deadlock', 'done', 'failed']);
});
