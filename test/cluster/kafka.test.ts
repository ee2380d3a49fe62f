import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { BROKER, kafkaLogin, killKafka, startKafka } from '../../scripts/cluster/kafka.mjs';
import {
  createTopic,
  deleteBefore,
  deleteTopic,
  growTopic,
  produce,
  produceAmongAborted,
  topicUrl,
} from '../../scripts/cluster/topics.mjs';
import { topicSources } from '../../server/src/io/kafka/partition-source.js';
import { planTopic } from '../../server/src/io/kafka/plan.js';
import { topicInputs } from '../../server/src/io/kafka/topic-inputs.js';
import { klaim, start } from '../support/command.js';
import { debugging } from '../support/debug-client.js';
import { scratch } from '../support/files.js';
import { programOf } from '../support/run.js';
import { command } from '../support/stored.js';
import { POSTGRES } from './cluster.js';
import { newName } from './support.js';

const SUM = `newloc(sum)
on input(n) { update(!count from 0 to count + 1, !total from 0 to total + n)@sum }
on end { in(!count, !total)@sum print(count, total) }`;
const ECHO = 'on input(n) { print(n) }';
const TIMED = 'on input(n) by n { print(n) }';
const SESSIONS = `newloc(open) newloc(sessions:output(user, start, clicks))
on input(user, ts) by ts late 20 {
  update(user, !start from ts to start, !n from 0 to n + 1)@open
  sleep(30)
  if inp(user, start, n)@open { out(user, start, n)@sessions }
}`;

const numbers = (from, to) => Array.from({ length: to - from }, (_, index) => ({ n: from + index }));
const sumTo = (count) => `${count} ${(count * (count - 1)) / 2}\n`;
const SPREAD = { partition: ({ n }) => n % 3 };
const done = (stdout) => ({ status: 0, stdout, stderr: '' });
const refused = (text) => ({ status: 2, stderr: expect.stringContaining(text) });

/** A new topic, and a folder with a program that reads it. */
async function setUp({ onTestFinished }, text, partitions = 3) {
  const [topic, cwd] = [await createTopic(partitions), scratch({ 'main.klaim': text }, onTestFinished)];
  const args = (options, url = topicUrl(topic)) => ['run', 'main.klaim', '--input', url, ...options];
  return {
    topic,
    cwd,
    url: topicUrl(topic),
    run: (...options) => klaim(args(options), { cwd }),
    runAt: (url, env, ...options) => klaim(args(options, url), { cwd, env }),
    status: async () => JSON.parse((await klaim(['status', '--db', 'run.db', '--json'], { cwd })).stdout),
    follow(...options) {
      const started = start(args(['--follow', ...options]), { cwd });
      onTestFinished(() => void started.child.kill('SIGKILL'));
      return started;
    },
  };
}

beforeAll(startKafka);

// The first few mostly wait, so the others run meanwhile.
describe.concurrent('from the command', () => {
  test('a topic that is deleted while it is followed stops the run', async (context) => {
    const { topic, url, follow } = await setUp(context, ECHO);
    const { until, ended } = follow();
    await produce(topic, numbers(0, 1));
    await until(({ stdout }) => stdout === '0\n');
    await deleteTopic(topic);
    context.expect(await ended).toMatchObject(refused(`${url}: the topic has been deleted.`));
  });

  test('a run names the idle partition that holds the clock back', async (context) => {
    const { topic, url, follow } = await setUp(context, TIMED, 2);
    await produce(topic, [{ n: 1 }, { n: 5 }]);
    const { until, seen } = follow();
    await until(({ stderr }) => stderr.includes(`${url}, partition 1 has no new message`));
    context.expect(seen.stdout).toBe('');
    await produce(topic, [{ n: 3 }, { n: 9 }], { partition: 1 });
    await until(({ stdout }) => stdout === '1\n3\n5\n');
  });

  test('a topic that gains a partition stops the run, and the same command reads that too', async (context) => {
    const { topic, follow, run } = await setUp(context, ECHO, 1);
    await produce(topic, numbers(0, 1));
    const { until, ended } = follow('--db', 'run.db');
    await until(({ stdout }) => stdout === '0\n');
    await growTopic(topic, 2);
    await produce(topic, numbers(1, 2), { partition: 1 });
    context.expect(await ended).toMatchObject(refused('has grown from 1 partition to 2'));
    context.expect(JSON.parse((await run('--db', 'run.db', '--json')).stdout).printed).toEqual(['0', '1']);
  });

  test('a topic that is missing, or out of reach, gets a plain message and is not made', async (context) => {
    const { runAt } = await setUp(context, ECHO);
    const results = await Promise.all(
      [topicUrl('missing'), 'kafka://127.0.0.1:9099/t', `kafka://${BROKER.tls}/t`].map((url) => runAt(url)),
    );
    context
      .expect(results)
      .toMatchObject([
        refused("there is no topic 'missing'."),
        refused('Cannot reach the Kafka broker at 127.0.0.1:9099: the connection was refused.'),
        refused('If it needs TLS, write kafkas://.'),
      ]);
  });

  test('a topic whose broker takes the connection and says nothing is out of reach', async (context) => {
    const silent = createServer().listen(0, '127.0.0.1');
    context.onTestFinished(() => void silent.close());
    const { runAt } = await setUp(context, ECHO);
    const result = await runAt(`kafka://127.0.0.1:${silent.address().port}/t`);
    context.expect(result).toMatchObject(refused('it does not answer.'));
  });

  test("a topic is read in all four codecs as Java's producer writes them, from any broker that answers", async (context) => {
    const { topic, runAt } = await setUp(context, SUM);
    for (const [index, codec] of ['gzip', 'snappy', 'lz4', 'zstd'].entries()) {
      // Such a batch takes several blocks, and one of them does not shrink.
      const noise = Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString('base64');
      const [first, ...rest] = numbers(index * 5000, (index + 1) * 5000);
      await produce(topic, [{ ...first, noise }, ...rest], { codec });
    }
    const url = `kafka://127.0.0.1:9099,${BROKER.plain}/${topic}`;
    context.expect(await runAt(url)).toMatchObject(done(sumTo(20_000)));
  });

  test('a topic is read with TLS and each login, and no password gets out', async (context) => {
    const { topic, cwd, runAt } = await setUp(context, SUM);
    await produce(topic, numbers(0, 10), SPREAD);
    const login = { ...kafkaLogin(), DEBUG: '*' };
    const { KLAIM_KAFKA_CA, KLAIM_KAFKA_PASSWORD: password } = login;
    for (const [listener, env, expected] of [
      ['tls', { KLAIM_KAFKA_CA }, done(sumTo(10))],
      ['tlsAndLogin', login, done(sumTo(10))],
      ['tlsAndLogin', { ...login, KLAIM_KAFKA_MECHANISM: 'PLAIN' }, done(sumTo(10))],
      ['login', { ...login, KLAIM_KAFKA_MECHANISM: 'SCRAM-SHA-256' }, done(sumTo(10))],
      ['tls', {}, refused('Cannot trust the Kafka broker at localhost:9094: self-signed certificate.')],
      ['login', { ...login, KLAIM_KAFKA_PASSWORD: `${password}x` }, refused('the password is wrong')],
    ]) {
      const result = await runAt(topicUrl(topic, listener), env, '--db', 'run.db');
      context.expect(result).toMatchObject(expected);
      context.expect(result.stderr).not.toContain(password);
    }
    for (const name of readdirSync(cwd))
      context.expect(readFileSync(join(cwd, name)).includes(password)).toBe(false);
  });

  test('a bad message is named by partition and offset, and given to `on error` once', async (context) => {
    const text = `on input(n:number) at i { print("a", i, n) }
    on input(n:number) { print("b", n) }
    on error(e) { print(e["file"], e["line"], e["text"]) }`;
    const { topic, url, run } = await setUp(context, text);
    await produce(topic, [null, '', '{"n":', { n: 7 }], { partition: 2 });
    await produce(topic, [{ n: 8 }]);
    const lines = (await run()).stdout.trim().split('\n');
    context.expect(lines.sort()).toEqual(['a 1 8', 'a 2 7', 'b 7', 'b 8', `${url}, partition 2 2 {"n":`]);

    const cwd = scratch({ 'main.klaim': 'on input(n) { print([n]) }' }, context.onTestFinished);
    const plain = (...options) => klaim(['run', 'main.klaim', '--input', url, ...options], { cwd });
    context
      .expect(await plain())
      .toMatchObject(refused(`${url}, partition 2, offset 2: this message is not valid JSON`));
    context.expect((await plain('--input-format', 'text')).stdout.split('\n')).toHaveLength(5);
  });

  test('deleted offsets and a topic that was made again are refused, unless the loss is accepted', async (context) => {
    const { topic, url, run, runAt } = await setUp(context, SUM, 1);
    const stored = ['--db', 'run.db', '--append'];
    await produce(topic, numbers(0, 3));
    context.expect(await run(...stored)).toMatchObject(done('3 3\n'));
    await produce(topic, numbers(3, 6));
    await deleteBefore(topic, 0, 5);
    context
      .expect(await run(...stored))
      .toMatchObject(refused(`${url}, partition 0: offsets 3 to 4 were deleted`));
    context.expect(await runAt(`${url}?accept-loss`, {}, ...stored)).toMatchObject({
      stdout: '4 8\n',
      stderr: expect.stringContaining('It goes on at 5.'),
    });

    await deleteTopic(topic);
    await createTopic(1, topic);
    await produce(topic, numbers(10, 20));
    context.expect(await run(...stored)).toMatchObject(refused(`${url} has been deleted and made again`));
    context.expect((await runAt(`${url}?accept-loss`, {}, ...stored)).stdout).toBe('14 153\n');
    context.expect(await run(...stored)).toMatchObject(done('14 153\n'));
  });

  test('a partition that stays empty does not keep the stored clock back for ever', async (context) => {
    const { topic, run, status } = await setUp(context, 'on input(n) by n { }');
    for (const from of [0, 60_000]) {
      await produce(topic, numbers(from, from + 60_000));
      context.expect(await run('--db', 'run.db')).toMatchObject({ status: 0 });
    }
    await produce(topic, [{ n: 5 }], { partition: 1 });
    context.expect(await run('--db', 'run.db')).toMatchObject(refused('the clock of the stored run is'));
    context.expect((await status()).inputs).toEqual([{ name: null, records: 120_000 }]);
  });

  test('verify reads all partitions, and keeps the order of each key', async (context) => {
    const text = `newloc(last)
    on input(key, n) per key { update(key, !count from 0 to count + 1)@last assert(count == n) }
    on end { keys = readall(_, _)@last assert(len(keys) == 2) }`;
    const { topic, cwd, url } = await setUp(context, text);
    const verify = async () =>
      JSON.parse((await klaim(['verify', 'main.klaim', '--input', url, '--json'], { cwd })).stdout);
    const records = (key) => [1, 2, 3].map((n) => ({ key, n }));
    await produce(topic, records('a'));
    await produce(topic, records('b'), { partition: 1 });
    context.expect((await verify()).status).toBe('verified');
    await produce(topic, records('c'), { partition: 2 });
    context.expect(await verify()).toMatchObject({ status: 'failed', error: { line: 3 } });
  });
});

test('only committed messages count, and a deleted marker is no loss', async (context) => {
  const { topic, run, status } = await setUp(context, SUM);
  await produceAmongAborted(topic, numbers(0, 600), { size: 300, decoy: () => ({ n: 1e9 }) });
  await produce(topic, numbers(600, 700), { transaction: 'open' });
  await produce(topic, numbers(700, 800));
  expect(await run('--db', 'run.db')).toMatchObject(done(sumTo(600)));
  await produce(topic, numbers(800, 900), { transaction: 'commit' });
  await deleteBefore(topic, 1, -1);
  expect(await run('--db', 'run.db')).toMatchObject(done(sumTo(900)));
  expect((await status()).inputs).toEqual([{ name: null, records: 900 }]);
});

test('a stored run goes from files to a topic and on to another, but only with --append', async () => {
  const [first, second] = [await createTopic(), await createTopic(1)];
  await produce(first, numbers(2, 5), SPREAD);
  await produce(second, numbers(5, 8));
  const folder = scratch({ 'old.jsonl': '{"n":0}\n{"n":1}\n' });
  const run = async (input, append) => {
    const store = { db: join(folder, 'run.db') };
    return (await command(SUM, { folder, store, inputs: input && { '': input }, append })).printed;
  };
  expect(await run('old.jsonl')).toEqual(['2 1']);
  await expect(run(topicUrl(first))).rejects.toThrow('To go on with it, add --append.');
  expect(await run(topicUrl(first), true)).toEqual(['5 10']);
  expect(await run(undefined, true)).toEqual([]);
  expect(await run(topicUrl(second), true)).toEqual(['8 28']);
  await produce(first, numbers(8, 9));
  expect(await run('old.jsonl', true)).toEqual([]);
  expect(await run(topicUrl(first))).toEqual(['9 36']);
});

test.for(['SQLite', 'PostgreSQL'])(
  'pieces, kills, repeats and an upgrade end as one undisturbed run, in %s',
  async (kind) => {
    const [topic, folder] = [await createTopic(4), scratch()];
    const store = kind === 'SQLite' ? { db: join(folder, 'run.db') } : { db: POSTGRES, name: newName() };
    const inputs = { '': topicUrl(topic) };
    const clicks = numbers(0, 240).map(({ n }) => ({ n, user: (n * n) % 11, ts: n * 7 - (n % 4) * 8 }));
    // Its new trigger comes first, so the old one's offsets have to change their name.
    const changed = SESSIONS.replace('on input', 'on input(n) by n * 7 { }\non input');
    let last;
    for (const piece of [0, 1, 2]) {
      // The last partition stays empty for a piece, and so keeps the clock back.
      const partition = ({ n }) => n % (piece === 0 ? 3 : 4);
      await produce(topic, clicks.slice(piece * 80, (piece + 1) * 80), { partition });
      const text = piece === 2 ? changed : SESSIONS;
      const options = { folder, store, inputs, upgrade: true };
      for (const after of [40, 150]) await command(text, { ...options, kill: { after, commitsEvery: 17 } });
      await command(text, options);
      last = await command(text, options);
    }
    const whole = await command(SESSIONS, { folder: scratch(), inputs });
    const rowsOf = ({ files }) => files.sessions.split('\n').sort();
    expect(rowsOf(whole).length).toBeGreaterThan(50);
    expect(rowsOf(last)).toEqual(rowsOf(whole));
  },
);

test('a partition that is far ahead is not read until its time has come', async () => {
  const topic = await createTopic();
  await produce(topic, numbers(0, 20_000), { partition: ({ n }) => Number(n < 10_000) });
  let mostHeld = 0;
  const onRun = ({ store }) => {
    const park = store.park.bind(store);
    store.park = (waiter) => ((mostHeld = Math.max(mostHeld, store.heldCount)), park(waiter));
  };
  const { printed } = await command(TIMED, { folder: scratch(), inputs: { '': topicUrl(topic) }, onRun });
  expect(printed).toEqual(numbers(0, 20_000).map(({ n }) => String(n)));
  expect(mostHeld).toBe(1);
});

test('the debugger steps back over messages, and shows each partition', async () => {
  const topic = await createTopic(2);
  await produce(topic, numbers(0, 4), { partition: ({ n }) => n % 2 });
  const session = await debugging('on input(n) by n {\n  print(n)\n}', {
    input: topicUrl(topic),
    breakpoints: [2],
  });
  const seen = [];
  for (const request of ['continue', 'continue', 'reverseContinue', 'reverseContinue', 'continue']) {
    await session.go(request);
    seen.push((await session.values('Variables')).n);
  }
  expect(seen).toEqual(['1', '2', '1', '0', '1']);
  expect((await session.values('Clock'))['input, partition 1']).toMatch(/^1 record read/);
  await session.breakAt();
  expect([await session.go('continue'), session.printed()]).toEqual(['terminated', '0\n1\n2\n3\n']);
});

test('a run rides out a broker that is killed, and one without patience says that it is out of reach', async (context) => {
  const { topic, url, follow, run } = await setUp(context, ECHO);
  await produce(topic, numbers(0, 30), SPREAD);
  const program = programOf(ECHO);
  const [given] = topicInputs(program, { inputs: new Map([['', url]]) });
  const plan = JSON.parse(JSON.stringify(await planTopic(program, given, undefined)));
  const { until, child, ended } = follow('--db', 'run.db');
  await until(({ stdout }) => stdout.split('\n').length > 30);

  await killKafka();
  const [source] = topicSources(program, plan, undefined, { patienceMs: 0 });
  await expect(source.batches.next()).rejects.toMatchObject({ kind: 'unreachable' });
  source.close();
  await Promise.all([
    startKafka(),
    until(({ stderr }) => stderr.includes('Trying again for up to 40 seconds.')),
  ]);
  await produce(topic, numbers(30, 60), SPREAD);
  await until(
    ({ stdout, stderr }) => stdout.split('\n').length > 60 && stderr.includes('can be read again.'),
  );
  child.kill('SIGKILL');
  await ended;
  const { printed } = JSON.parse((await run('--db', 'run.db', '--json')).stdout);
  expect(printed.map(Number).sort((a, b) => a - b)).toEqual(numbers(0, 60).map(({ n }) => n));
});
