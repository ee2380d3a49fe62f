// The faults that READ COMMITTED allows between tasks. These tests are the tasks' own code, without Storm around it.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Feeder } from '../../server/src/cluster/feeder.js';
import { toRoots } from '../../server/src/cluster/outlets.js';
import { SharedRun } from '../../server/src/cluster/shared-run.js';
import { ChainedBatch } from '../../server/src/cluster/worker/chained-batch.js';
import { RootLanes } from '../../server/src/cluster/worker/root-lanes.js';
import { takeSteps } from '../../server/src/cluster/worker/step-batch.js';
import { openSources } from '../../server/src/io/input/open-sources.js';
import { resumeInput } from '../../server/src/io/storage/input/resume.js';
import { fromPlain } from '../../server/src/semantics/values/plain-values.js';
import { sweepBlobs } from '../../server/src/store/postgres/blob-reader.js';
import { Connection } from '../../server/src/store/postgres/connection.js';
import { linesAfter } from '../../server/src/store/postgres/database.js';
import { ensureSchema } from '../../server/src/store/postgres/schema.js';
import { scratch } from '../support/files.js';
import { programOf, run } from '../support/run.js';
import { POSTGRES } from './cluster.js';
import { eventually, newName, sql } from './support.js';

const upTo = (count) => [...Array(count).keys()];

/** Each trigger of the program is a kind of process that a test can start, with one value. */
async function writersOf(text, count = 4) {
  const [program, name] = [programOf(text), newName()];
  const connect = () => {
    const connection = new Connection({ url: POSTGRES, name }, 'shared');
    onTestFinished(() => connection.close());
    return connection;
  };
  const own = connect();
  await ensureSchema(own);
  const tasks = await Promise.all(
    upTo(count).map((task) => SharedRun.join(connect(), program, 'exactly-once', task)),
  );
  const triggers = program.triggers('input');
  const lanes = new RootLanes(
    new Map([...triggers.map(({ index }) => String(index)), 'resume', 'bundles'].map((lane) => [lane, 1e6])),
  );
  const take = async () => [...(await lanes.takeOpen(own)).values()].flat();

  const open = async (trigger, values) => {
    const { index, scope, operation } = triggers.find((each) => each.operation.source === trigger);
    const bind = program.binder(scope, [operation.parameters[0].name]);
    await tasks[0].transact(({ effects }) =>
      values.forEach((value) =>
        effects.continueInRoot('input', program.processAtSpout(index, 1, bind([fromPlain(value)]))),
      ),
    );
    return take();
  };
  const ack = async (turns) => {
    lanes.ack(turns.map(({ root }) => root));
    await lanes.closeAcked(own);
  };
  /** Each list of turns goes to a task of its own, a transaction for each turn. */
  const race = (...lists) =>
    Promise.all(
      lists.map(async (turns, task) => {
        for (const turn of turns) await takeSteps(tasks[task], [[turn]], true);
      }),
    );
  const finish = async () => {
    for (let turns; (turns = await take()).length > 0; await ack(turns))
      await takeSteps(tasks[0], [turns], true);
  };
  const rows = (from) => sql(`SELECT ${from.replace('FROM ', `FROM ${name}.`)}`);
  /** Each list of values becomes a bundle. */
  const bundle = async (trigger, ...lists) => {
    const { index } = triggers.find((each) => each.operation.source === trigger);
    const arrival = (value) => ({
      spout: index,
      variables: program.recordBinder(index)([fromPlain(value)], 1),
    });
    for (const values of lists)
      await tasks[0].transact((transaction) =>
        toRoots(tasks[0].connection, true).put(transaction, [{ arrivals: values.map(arrival) }]),
      );
    return take();
  };
  /** Takes a turn, and stays inside its transaction until `commit`. */
  const begin = (task, turn) => {
    const held = { isInside: false };
    held.done = tasks[task].transact(async (transaction) => {
      await new ChainedBatch(transaction, tasks[task].connection).run([turn]);
      held.isInside = true;
      await new Promise((resolve) => (held.commit = () => (resolve(), held.done)));
    });
    return held;
  };
  const close = () =>
    Promise.all([own, ...tasks.map(({ connection }) => connection)].map((each) => each.close()));
  return { tasks, own, close, open, bundle, begin, ack, race, finish, rows };
}

test('a concurrent in and out never leave both the waiter and the tuple', async () => {
  const { open, race, finish, rows } = await writersOf(
    'on input take(k) { in(k)@self print(k) } on input put(k) { out(k)@self }',
  );
  await race(await open('take', upTo(150)), await open('put', upTo(150)));
  await finish();
  expect([await rows('count(*)::int FROM tuples'), await rows('count(*)::int FROM printed')]).toEqual([
    [[0]],
    [[150]],
  ]);
});

test('concurrent updates of a new key leave one tuple', async () => {
  const { open, race, rows } = await writersOf('on input bump(k) { update(k, !n from 0 to n + 1)@self }');
  const lists = [];
  for (let task = 0; task < 4; task++) lists.push(await open('bump', upTo(60)));
  await race(...lists);
  expect(await rows('fields FROM tuples ORDER BY fields -> 0')).toEqual(upTo(60).map((key) => [[key, 4]]));
});

test('two tasks are inside transactions on different keys of one location at once, and all else there waits', async () => {
  const { open, begin, race, rows } = await writersOf(`
    on input bump(k) { update(k, !n from 0 to n + 1)@self }
    on input look(_) { all = readall(_, _)@self print(len(all)) }`);
  const [a, b, again] = await open('bump', ['a', 'b', 'a']);
  const [look] = await open('look', [0]);
  const waiting = async () =>
    (await sql("SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")).length;
  const [first, second] = [begin(0, a), begin(1, b)];
  await eventually(() => first.isInside && second.isInside);

  const sameKey = race([], [], [again]);
  await eventually(async () => (await waiting()) === 1);
  const wholeTable = race([], [], [], [look]);
  await eventually(async () => (await waiting()) === 2);
  await Promise.all([first.commit(), second.commit(), sameKey, wholeTable]);
  expect(await rows('fields FROM tuples ORDER BY 1')).toEqual([[['a', 2]], [['b', 1]]]);
  expect(await rows('line FROM printed')).toEqual([['2']]);
});

test('one who waits for any key gets one tuple, although updates of different keys race for it', async () => {
  const { open, race, finish, rows } = await writersOf(`
    on input bump(k) { update(k, !n from 0 to n + 1)@self }
    on input take(_) { in(!k, 1)@self print(k) }`);
  await race(await open('take', upTo(60)));
  await race(await open('bump', upTo(50)), await open('bump', upTo(100).slice(50)));
  await finish();
  expect([
    await rows('count(*)::int FROM tuples'),
    await rows('count(DISTINCT line)::int FROM printed'),
  ]).toEqual([[[40]], [[60]]]);
});

test('each bundle counts once, when every task is given all of them', async () => {
  const { bundle, race, ack, finish, rows } = await writersOf(
    'on input add(n) { par k in range(0, 20) { update(k + n % 50, !sum from 0 to sum + 1)@self } }',
  );
  const turns = await bundle('add', ...upTo(12).map(() => upTo(500)));
  await race(turns, turns.toReversed(), turns, turns.toReversed());
  await ack(turns);
  await finish();
  expect(await rows('count(*)::int, sum((fields ->> 1)::int)::int FROM tuples')).toEqual([[69, 120_000]]);
});

test('a bundle has few records if they are large, however well they were packed', async () => {
  const {
    tasks: [task],
    rows,
  } = await writersOf('on input big(line) { }', 1);
  const cwd = scratch({ 'in.txt.gz': gzipSync(`${'x'.repeat(1 << 20)}\n`.repeat(20)) });
  const files = openSources(task.program, { inputs: new Map([['big', 'in.txt.gz']]), cwd });
  const feeder = new Feeder(
    'files',
    task,
    await resumeInput(task.program, files, {}, {}),
    {},
    toRoots(task.connection, true),
  );
  while (await feeder.feed({ phase: 'input' }));
  expect(await rows('count(*)::int FROM klaim_roots')).toEqual([[5]]);
});

test('whatever a transaction has loaded or put, an update takes the oldest tuple of its key', async () => {
  const script = `proc Obey(steps) {
      for step in steps {
        k = step[1]
        if step[0] == 0 { out(k, step[2])@self }
        if step[0] == 1 { update(k, !n from 0 to n + 10)@self print(k, n) }
        if step[0] == 2 { if inp(k, !n)@self { print("took", k, n) } }
        if step[0] == 3 { if readp(k, step[2])@self { print("saw", k) } }
      }
    }`;
  const step = fc.tuple(fc.constantFrom(0, 0, 1, 1, 1, 2, 3), fc.nat(2), fc.nat(2));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(step, { maxLength: 8 }), { maxLength: 6, size: 'max' }),
      async (pieces) => {
        const { open, race, finish, rows, close } = await writersOf(
          `${script} on input obey(steps) { Obey(steps) }`,
          1,
        );
        for (const steps of pieces) await race(await open('obey', [steps])).then(finish);
        const { printed } = await run(`${script}\nObey(${JSON.stringify(pieces.flat())})`);
        expect((await rows('line FROM printed ORDER BY number')).flat()).toEqual(printed);
        await close();
      },
    ),
    { numRuns: 25 },
  );
});

test('a probe never misses a tuple that another task is changing', async () => {
  const text =
    'on input bump(_) { update("k", !n from 0 to n + 1)@self } on input probe(_) { if readp("k", _)@self { } else { print("missed") } }';
  const { open, race, rows } = await writersOf(text);
  await race(await open('bump', [0]));
  await race(await open('bump', upTo(100)), await open('probe', upTo(100)), await open('probe', upTo(100)));
  expect([await rows('line FROM printed'), await rows('fields FROM tuples')]).toEqual([[], [[['k', 101]]]]);
});

test('two batches of 10,000 keys and locations need few locks', async () => {
  const { open, tasks, rows } = await writersOf(
    'on input bump(k) { newloc(u) out(k)@u update(k, !n from 0 to n + 1)@self }',
  );
  const batches = [await open('bump', upTo(10_000)), await open('bump', upTo(10_000).reverse())];
  await Promise.all(batches.map((turns, task) => takeSteps(tasks[task], [turns], true)));
  expect(
    await rows(
      "count(*)::int, count(DISTINCT location)::int, count(*) FILTER (WHERE fields ->> 1 = '2')::int FROM tuples",
    ),
  ).toEqual([[30_000, 20_001, 10_000]]);
});

test('a stale task does not repeat a step, whether it comes before, with or after the ack', async () => {
  const { open, tasks, ack, rows } = await writersOf('on input put(k) { out(k)@self }');
  for (const turn of await open('put', upTo(60))) {
    const [[out]] = await takeSteps(tasks[0], [[turn]], false);
    const attempt = (task) => takeSteps(tasks[task], [[out]], false);
    await Promise.all([attempt(1).then(() => ack([turn])), attempt(2), attempt(3).then(() => attempt(3))]);
    await attempt(0);
  }
  expect([await rows('count(*)::int FROM tuples'), await rows('count(*)::int FROM klaim_journal')]).toEqual([
    [[60]],
    [[0]],
  ]);
});

test('a reader that follows the output misses no line', async () => {
  const { open, race, own } = await writersOf('on input say(k) { print(k) }');
  const turns = await open('say', upTo(400));
  let isWriting = true;
  const writing = race(
    ...upTo(4).map((task) => turns.filter((_, position) => position % 4 === task)),
  ).finally(() => (isWriting = false));
  const seen = [];
  while (isWriting) seen.push(...(await linesAfter(own, seen.length)));
  await writing;
  seen.push(...(await linesAfter(own, seen.length)));
  expect(seen.map(Number).sort((a, b) => a - b)).toEqual(upTo(400));
});

test('a key can hold U+0000, and be longer than an index takes', async () => {
  const { open, race, rows } = await writersOf(
    'on input bump(k) { update(k, !n from 0 to n + 1)@self } on input take(k) { in(k, 2)@self print(len(k)) }',
  );
  const keys = ['a\u0000b', upTo(5000).map(Math.sqrt).join('')];
  await race(await open('take', keys));
  await race(await open('bump', keys), await open('bump', keys));
  expect((await rows('line FROM printed')).flat().sort()).toEqual(['3', String(keys[1].length)].sort());
});

test('across transactions the oldest tuple is still taken first, among many', async () => {
  const { open, race, finish, rows } = await writersOf(`
    on input fill(n) { for i in range(0, n) { out("k", i)@self } }
    on input drain(_) { out("k", -1)@self all = [] while inp("k", !i:number)@self { all = all + [i] } print(all == range(0, 3000) + [-1]) }`);
  for (const trigger of ['fill', 'drain']) {
    await race(await open(trigger, [3000]));
    await finish();
  }
  expect(await rows('line FROM printed')).toEqual([['true']]);
});

test('large values that nothing holds are swept, and those of a waiter stay', async () => {
  const { open, race, finish, own, rows } = await writersOf(`
    on input hold(n) { xs = range(n, n + 10000) in(n)@self print(sum(xs)) }
    on input release(n) { out(n)@self }`);
  const blobs = async () => (await rows('count(*)::int FROM klaim_blobs'))[0][0];
  await race(await open('hold', [0, 1e6]));
  const before = await blobs();
  await race(await open('release', [1e6]));
  await finish();
  await own.query("SELECT nextval('klaim_ids')");
  await sweepBlobs(own);
  expect(await blobs()).toBe(before / 2);
  await race([], await open('release', [0]));
  await finish();
  expect((await rows('line FROM printed ORDER BY number')).flat()).toEqual(['10049995000', '49995000']);
});
