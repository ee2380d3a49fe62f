// Topologies that read Kafka themselves.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { kafkaLogin, killKafka, startKafka } from '../../scripts/cluster/kafka.mjs';
import {
  createTopic,
  deleteTopic,
  growTopic,
  produce,
  produceAmongAborted,
  topicUrl,
} from '../../scripts/cluster/topics.mjs';
import { klaim } from '../support/command.js';
import { EXAMPLES } from '../support/files.js';
import { crashPostgres, restartSupervisor, workerPids } from './cluster.js';
import { contentsOf, eventually, exposedBy, isAlive, project, sql } from './support.js';

const SESSIONS = readFileSync(join(EXAMPLES, 'sessions.klaim'), 'utf8');
const CLICKS_TO_A_PIECE = 1500;

test('a detached sessions job has the rows of an undisturbed run, after kills of worker, broker and database and an upgrade', async () => {
  const topic = await createTopic(3);
  const { submit, kill, status, cwd, name } = project({ 'a.klaim': SESSIONS });
  const input = ['--input', topicUrl(topic)];
  const following = [...input, '--follow', '--detach'];
  let count = 0;
  const producePiece = () => {
    const click = (number) => ({
      user: `u${(number * number) % 59}`,
      ts: new Date(Date.UTC(2027, 0, 1) + number * 50_000 - (number % 4) * 70_000).toISOString(),
    });
    const clicks = Array.from({ length: CLICKS_TO_A_PIECE }, () => click(count++));
    return produceAmongAborted(topic, clicks, { size: 750, decoy: ({ ts }) => ({ user: 'aborted', ts }) });
  };
  const hasCaughtUp = async () => {
    const { stdout } = await status('--json');
    return stdout !== '' && JSON.parse(stdout).inputs[0].records > count - 20;
  };
  const faults = [
    () => workerPids().forEach((pid) => process.kill(pid, 'SIGKILL')),
    async () => {
      await killKafka();
      await eventually(async () => (await status()).stdout.includes('Cannot reach the Kafka broker'));
      await startKafka();
    },
    async () => {
      writeFileSync(
        join(cwd, 'a.klaim'),
        SESSIONS.replace('  sleep(gap)', '  update(!all from 0 to all + 1)@self\n$&'),
      );
      expect((await submit([...following, '--upgrade'])).stderr).toContain(`klaim kill ${name}`);
      await kill();
      expect(await submit([...following, '--upgrade'])).toMatchObject({
        status: 0,
        stderr: expect.stringMatching(/Upgraded .* processes moved/),
      });
    },
    crashPostgres,
  ];

  await producePiece();
  expect(await submit(following)).toMatchObject({ status: 0, stdout: '' });
  for (const fault of faults) {
    await producePiece();
    await fault();
    await eventually(hasCaughtUp);
  }
  await producePiece();
  await eventually(hasCaughtUp);
  expect((await status()).stdout).not.toContain('Cannot reach');

  await kill();
  expect(await submit([...input, '--output', 'out.csv'])).toMatchObject({ status: 0 });
  await klaim(['run', join(EXAMPLES, 'sessions.klaim'), ...input, '--output', 'whole.csv'], { cwd });
  const [rows, whole] = ['out.csv', 'whole.csv'].map((file) =>
    readFileSync(join(cwd, file), 'utf8').split('\n').sort(),
  );
  expect(rows).toEqual(whole);
  expect(rows.slice(1).reduce((sum, row) => sum + (Number(row.split(',')[2]) || 0), 0)).toBe(count);
});

test('tasks sum a topic with the login of their supervisor, take in a new partition, and stop at a remade topic', async () => {
  const topic = await createTopic(2);
  const { submit, status, name } = project({
    'a.klaim': 'newloc(sums) on input(key, n:number) { update(key, !sum from 0 to sum + n)@sums }',
  });
  const login = kafkaLogin();
  const following = ['--input', topicUrl(topic, 'tlsAndLogin'), '--follow'];
  const send = (partition) =>
    produce(
      topic,
      Array.from({ length: 6000 }, (_, n) => ({ key: n % 3, n: 1 })),
      { partition },
    );
  const sumsCome = (sum) =>
    eventually(
      async () =>
        (await sql(`SELECT FROM ${name}.tuples WHERE (fields ->> 1)::int = $1`, [sum])).length === 3,
    );
  await send(0);
  expect(await submit([...following, '--detach'], '', login)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('On a worker: The topic takes a login'),
  });

  await restartSupervisor({ env: login });
  onTestFinished(() => restartSupervisor());
  expect(await submit([...following, '--detach'], '', login)).toMatchObject({ status: 0 });
  await send(1);
  await sumsCome(4000);
  await growTopic(topic, 3);
  await send(2);
  await sumsCome(6000);
  const exposed = (await exposedBy(name)) + JSON.stringify(await contentsOf(name));
  expect(exposed.includes(login.KLAIM_KAFKA_PASSWORD)).toBe(false);

  await deleteTopic(topic);
  await createTopic(3, topic);
  await eventually(async () => !(await isAlive(name)));
  expect((await status()).stdout).toMatch(/stopped: .*(deleted|made again).*18,000 records read/s);
});
