import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Run } from '../../server/src/embedded/run.js';
import { openSources } from '../../server/src/io/input/open-sources.js';
import { storageIn } from '../../server/src/io/storage/open-storage.js';
import { ROOT_BUDGET } from '../../server/src/semantics/step.js';
import { openSqlite } from '../../server/src/store/sqlite/database.js';
import { scratch } from '../support/files.js';
import { essence, finish, newRun, programOf, run } from '../support/run.js';
import { query } from '../support/storage.js';
import { writtenFrom } from '../support/stored.js';

/** It uses every kind of step, and has one result whatever the order. */
const BUSY = `
  newloc(jobs) newloc(sums) newloc(double:service "./s.mjs")
  daemon proc Worker() {
    in(!n, !reply)@jobs
    out(n)@double in(n, !twice)@double
    update("sum", !s from 0 to s + twice)@sums
    out(twice)@reply
    Worker()
  }
  proc Ask(n) { newloc(reply) out(n, reply)@jobs in(!answer)@reply return answer }
  for _ in [1, 2] { eval(Worker())@self }
  if inp("none")@sums { print("never") } else { out("none")@sums }
  for n in [1, 2, 3] { answer = Ask(n) print(n, answer) }
  on input(line) at n { par word in words(line) { update(word, !c from 0 to c + 1)@sums } a = Ask(n + 10) print(line, a) }
  on end { rows = readall(_, _)@sums print(sort(rows)) }`;
const services = { double: ([n]) => [[n, 2 * n]] };
const busyInput = () => ({ '': join(scratch({ 'in.txt': 'a b a\nb c\n\na' }), 'in.txt') });

async function durableRun(database, text, { inputs = {}, services: functions = {}, ...options } = {}) {
  const program = programOf(text);
  const sources = openSources(program, { inputs: new Map(Object.entries(inputs)) });
  const storage = await storageIn(database, program, sources, [], { ...options, ...writtenFrom(text) });
  return new Run(
    program,
    { sources: storage.sources, services: new Map(Object.entries(functions)), storage },
    options,
  );
}

const newDatabase = () => join(scratch(), 'run.db');

/** Makes moves, with a commit before each, until `stopsAt` says so. Then it drops everything, as a crash would. */
async function crash(started, stopsAt) {
  while (!started.outcome && !stopsAt(started)) {
    await started.commitIfDue(false, true);
    if (started.prepare()) started.move();
    else if (started.input.isStalled) await started.waitForWork();
  }
  started.input.close();
  await started.storage.store.database.close();
}

describe('1. the journal', () => {
  test('under any chaos, order and number of tasks, a run has the undisturbed result', async () => {
    const inputs = busyInput();
    const undisturbed = essence(await run(BUSY, { services, inputs }));
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(0.05, 0.3, 1),
        fc.nat(),
        fc.constantFrom(1, 3),
        async (chaos, seed, parallelism) => {
          expect(essence(await run(BUSY, { services, inputs, chaos, seed, parallelism }))).toEqual(
            undisturbed,
          );
        },
      ),
      { numRuns: 40 },
    );
  });

  test('a replayed read sees what it saw, although updates have changed the tuple since', async () => {
    const text =
      'for _ in [1, 2, 3] { update("k", !n from 0 to n + 1)@self } read("k", !seen)@self update("k", !n from 0 to 9)@self print(seen)';
    expect((await run(text, { failures: [{ component: 5, times: 1 }] })).printed).toEqual(['3']);
  });

  test('chaos fails before the effect, fails after it, and loses tuples; without the journal that shows', async () => {
    const text = 'for i in range(0, 40) { out(i)@self }';
    const outcomes = new Set();
    const chaotic = (delivery) =>
      run(text, { chaos: 0.3, delivery, onStep: (_, outcome) => outcomes.add(outcome) });
    expect((await chaotic('exactly-once')).spaces.self).toHaveLength(40);
    expect((await chaotic('at-least-once')).spaces.self.length).toBeGreaterThan(40);
    expect(await chaotic('exactly-once')).toEqual(await chaotic('exactly-once'));
    expect([...outcomes].sort()).toEqual(['acked', 'emitted', 'failed', 'lost']);
  });

  test("chaos does not use up a service's five attempts", async () => {
    let throws = 0;
    const flaky = () => {
      if (++throws < 5) throw new Error('busy');
      return [['answer']];
    };
    const { spaces } = await run('newloc(s:service "./s.mjs") out(1)@s', {
      services: { s: flaky },
      chaos: 1,
    });
    expect(spaces.s).toEqual([['answer']]);
  });
});

describe('2. roots', () => {
  test('a straggler whose root has been acked is dropped', async () => {
    const started = newRun('par { out("once")@self } print(1)', { failures: [{ component: 3, times: 1 }] });
    const { deliveries } = started.scheduler.engine;
    const isFirstOut = ({ values: [{ attempt, process }] }) => attempt === 1 && process.at === 2;
    started.prepare();
    while (started.store.census.roots > 0)
      started.move(started.roots.ready.peek() ?? [...deliveries].find((tuple) => !isFirstOut(tuple)));
    expect([...deliveries].map(isFirstOut)).toEqual([true]);
    expect((await finish(started)).spaces.self).toEqual([['once']]);
  });

  test('after a crash between any two moves, the resumed run ends with the undisturbed result', async () => {
    const inputs = busyInput();
    const undisturbed = essence(await run(BUSY, { services, inputs }));
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.nat(90), { minLength: 1, maxLength: 3 }),
        fc.option(fc.nat(), { nil: undefined }),
        async (crashes, seed) => {
          const path = newDatabase();
          const resumed = () => durableRun(openSqlite(path), BUSY, { services, inputs, seed });
          for (const steps of crashes) await crash(await resumed(), (started) => started.steps >= steps);
          const last = await resumed();
          const result = await finish(last);
          await last.close();
          expect(essence({ ...result, printed: query(path, 'SELECT line FROM printed').flat() })).toEqual(
            undisturbed,
          );
          expect(
            query(path, 'SELECT (SELECT count(*) FROM klaim_roots), (SELECT count(*) FROM klaim_journal)'),
          ).toEqual([[0, 0]]);
        },
      ),
      { numRuns: 25 },
    );
  });
});

test('a run goes on that has more records open than its spout may have pending, as a cluster leaves them', async () => {
  const path = newDatabase();
  const text = 'on input(word) { update(!n from 0 to n + 1)@self }';
  const inputs = { '': join(scratch({ 'in.txt': '' }), 'in.txt') };
  const first = await durableRun(openSqlite(path), text, { inputs });
  for (let id = 1; id <= 600; id++)
    first.effects.continueInRoot('input', first.program.processAtSpout(0, id, ['w']));
  await first.close();
  const resumed = await durableRun(openSqlite(path), text, { inputs });
  expect((await finish(resumed)).spaces.self).toEqual([[600]]);
  await resumed.close();
});

test('3. a parked process is acked, and a replay of its root stops at it', async () => {
  const text = 'par { in(1)@self print("woken") } x = 1 x = 2 on end { out(1)@self out(1)@self }';
  const { printed, spaces, components } = await run(text, { failures: [{ component: 5, times: 2 }] });
  expect([printed, spaces.self, components[2]]).toEqual([
    ['woken'],
    [[1]],
    { label: 'INbolt(1, self)', acked: 3, failed: 0 },
  ]);
});

test('4. the insertion itself replaces a waiter by a root, so no commit has both a tuple and its waiter', async () => {
  const path = newDatabase();
  const seen = new Set();
  await crash(
    await durableRun(openSqlite(path), 'par { in(1)@self print(1) } x = 0 x = 1 out(1)@self'),
    () => {
      seen.add(
        query(
          path,
          "SELECT (SELECT count(*) FROM tuples), (SELECT count(*) FROM klaim_waiters), (SELECT count(*) FROM klaim_roots WHERE cause = 'wake')",
        ).join(),
      );
    },
  );
  expect([...seen]).toEqual(['0,0,0', '0,1,0', '0,0,1']);
});

test.for([
  ['a loop', 'for i in range(0, 5000) { out(i)@self }'],
  ['a recursion', 'proc P(n) { if n > 0 { out(n)@self P(n - 1) } } P(5000)'],
  ['a wide par', 'par i in range(0, 5000) { out(i)@self }'],
  ['a par in a loop', 'for i in range(0, 5000) { par { out(i)@self } }'],
])('5. %s is cut into roots, each within its budget and with a number for each step', async ([, text]) => {
  const steps = new Map();
  const onStep = ({ root, step }) => steps.set(root, [...(steps.get(root) ?? []), step]);
  expect((await run(text, { onStep })).spaces.self).toHaveLength(5000);
  expect(steps.size).toBeGreaterThan(4);
  for (const numbers of steps.values())
    expect([new Set(numbers).size, Math.max(...numbers) < ROOT_BUDGET]).toEqual([numbers.length, true]);
});

describe('6. quiescence', () => {
  test('a lost tuple holds up the next phase, and a call in flight holds up only the end', async () => {
    const text =
      'newloc(s:service "./s.mjs") par { out(1)@s print("answered") } print("main") on input(_) { print("input") } on end { print("end") }';
    const inputs = { '': join(scratch({ 'in.txt': 'x' }), 'in.txt') };
    let printedInput;
    const afterInput = new Promise((resolve) => (printedInput = resolve));
    const onStep = ({ process }, outcome) => process.at === 6 && outcome === 'acked' && printedInput([]);
    const { printed } = await run(text, { inputs, chaos: 1, onStep, services: { s: () => afterInput } });
    expect(printed).toEqual(['main', 'input', 'answered', 'end']);
  });

  test('the end phase begins once, wherever a crash falls', async () => {
    for (let steps = 0; steps < 6; steps++) {
      const path = newDatabase();
      const resumed = () => durableRun(openSqlite(path), 'out(0)@self on end { out(1)@self out(2)@self }');
      await crash(await resumed(), (started) => started.steps >= steps);
      const last = await resumed();
      expect((await finish(last)).spaces.self).toEqual([[0], [1], [2]]);
      await last.close();
    }
  });

  test('a within does not run out while nothing runs the program', async () => {
    const path = newDatabase();
    const resumed = () =>
      durableRun(
        openSqlite(path),
        'par { if inp(1)@self within 1s { print("in time") } } for _ in range(0, 50) { } out(1)@self',
      );
    await crash(await resumed(), ({ steps }) => steps > 10);
    await setTimeout(1200);
    const last = await resumed();
    expect((await finish(last)).printed).toEqual(['in time']);
    await last.close();
  });
});

describe('7. commit first', () => {
  test('a service is called, and a line shown, only once the step is in the database', async () => {
    const path = newDatabase();
    const seen = [];
    const s = () => (seen.push(query(path, 'SELECT cause FROM klaim_roots').flat()), []);
    const started = await durableRun(
      openSqlite(path),
      'newloc(s:service "./s.mjs") x = 1 out(x)@s print("line")',
      { services: { s } },
    );
    await started.complete((lines) =>
      lines.forEach(() => seen.push(query(path, 'SELECT line FROM printed').flat())),
    );
    await started.close();
    expect(seen).toEqual([['call'], ['line']]);
  });

  test('when a commit fails, nothing of it is shown or called', async () => {
    const database = Object.assign(openSqlite(newDatabase()), {
      write: () => Promise.reject(new Error('full')),
    });
    const seen = [];
    const started = await durableRun(database, 'newloc(s:service "./s.mjs") print(1) out(1)@s', {
      services: { s: () => seen.push('called') },
    });
    await expect(started.complete((lines) => seen.push(...lines))).rejects.toThrow('full');
    await database.close();
    expect(seen).toEqual([]);
  });
});

test('a resumed run goes on with the choices that an undisturbed one would make', async () => {
  const text = 'all = [] for _ in range(0, 8) { choose n in range(0, 100) all = all + [n] }';
  const path = newDatabase();
  await crash(await durableRun(openSqlite(path), text), ({ steps }) => steps > 12);
  const resumed = await durableRun(openSqlite(path), text);
  expect((await finish(resumed)).variables).toEqual((await run(text)).variables);
  await resumed.close();
});
