// npm run bench:storm measures ratios on the test cluster, and prints them as Markdown.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { until } from '../scripts/cluster/processes.mjs';
import { taskPids, workerPids } from '../scripts/cluster/storm.mjs';
import { createTopic, produce, topicUrl } from '../scripts/cluster/topics.mjs';
import { corpus, WORD_COUNT } from './corpus.mjs';
import { clicks, example } from './events.mjs';
import { javaWordCount } from './java-word-count.mjs';
import { benchKafka } from './kafka.mjs';
import { BIN, heading, klaim, medians, ratio, SCRATCH, scratchFile, timesOfEqual } from './measure.mjs';

const { KLAIM_NIMBUS, KLAIM_POSTGRES } = process.env;
let runs = 0;
const submission = (file, ...options) => [
  'submit',
  file,
  '--nimbus',
  KLAIM_NIMBUS,
  '--db',
  KLAIM_POSTGRES,
  '--name',
  `bench_${runs++}`,
  '--workers',
  '2',
  ...options,
];
const clusterIsIdle = () => until(() => workerPids().length === 0, 'the workers to stop');

async function submit(...args) {
  const result = klaim(...submission(...args));
  await clusterIsIdle();
  return result;
}

scratchFile(
  'compute.mjs',
  `export default ([n]) => {
    let x = n;
    for (let i = 0; i < 2e7; i++) x = (Math.imul(x, 31) + i) | 0;
    return [[x, Date.now()]];
  };`,
);

/** The milliseconds for each call, over the middle of a run, by the module's own clock. */
async function timePerCall(tasks) {
  const text = `newloc(s:service "./compute.mjs") par n in range(0, 1200) { out(n)@s }
    on end { rows = readall(_, _)@s times = top(rows, 1200, 1) print((times[200][1] - times[900][1]) / 700) }`;
  return Number((await submit(scratchFile('compute.klaim', text), '--parallelism', String(tasks))).stdout);
}

/** The Node processes and database connections of a running topology. */
async function footprint(statements) {
  const text = `on input(line) { ${'line = line + ""\n'.repeat(statements - 1)} print(line) }`;
  const client = spawn(process.execPath, [
    BIN,
    ...submission(scratchFile('long.klaim', text), '--input', '-'),
  ]);
  client.stdin.write('running\n');
  await once(client.stdout, 'data');
  const database = new pg.Client(KLAIM_POSTGRES);
  await database.connect();
  const { rows } = await database.query(
    "SELECT count(*)::int FROM pg_stat_activity WHERE application_name = 'klaim'",
  );
  const counts = { processes: taskPids().length, connections: rows[0].count };
  client.stdin.end();
  await Promise.all([database.end(), once(client, 'close')]);
  await clusterIsIdle();
  return counts;
}

/** A million clicks as messages, over three partitions. */
async function clicksTopic() {
  const topic = await createTopic(3);
  const lines = readFileSync(clicks(1_000_000), 'utf8').split('\n').slice(1, -1);
  for (let start = 0; start < lines.length; start += 100_000) {
    const messages = lines.slice(start, start + 100_000).map((line) => {
      const [user, ts, page] = line.split(',');
      return { user, ts, page };
    });
    await produce(topic, messages, { partition: (_, index) => index % 3 });
  }
  return topic;
}

/** From when all tasks run until the command has ended. */
async function timeOnceRunning(...args) {
  const words = submission(...args);
  const database = new pg.Client(KLAIM_POSTGRES);
  await database.connect();
  const ended = promisify(execFile)(process.execPath, [BIN, ...words]);
  const tasks = () => database.query(`SELECT FROM ${words[words.indexOf('--name') + 1]}.klaim_tasks`);
  while (!(await tasks().catch(() => undefined))?.rowCount) await setTimeout(20);
  const start = performance.now();
  await ended;
  const time = performance.now() - start;
  await Promise.all([database.end(), clusterIsIdle()]);
  return time;
}

async function wordCount(words, bound) {
  const text = corpus(words);
  const java = async () => javaWordCount(text).then(({ top, time }) => ({ stdout: top, time }));
  const work = `${words.toLocaleString('en')} words from submit to result, against Storm's Java word count`;
  ratio(work, await timesOfEqual([() => submit(WORD_COUNT, '--input', text), java], 3), bound);
}

async function sessions() {
  const input = `--input=${topicUrl(await clicksTopic())}`;
  /** Gives the rows, in an order that does not depend on the run. */
  const writing = (command) => async () => {
    const file = join(SCRATCH, `sessions-${runs++}.csv`);
    const time = await command(example('sessions'), input, `--output=${file}`);
    return { time, stdout: readFileSync(file, 'utf8').split('\n').sort().join() };
  };
  const stored =
    (db) =>
    (...args) =>
      klaim('run', ...args, '--db', db(), '--name', `bench_${runs++}`).time;
  const [onStorm, inSqlite, inPostgres] = await timesOfEqual(
    [timeOnceRunning, stored(() => join(SCRATCH, `sessions-${runs}.db`)), stored(() => KLAIM_POSTGRES)].map(
      writing,
    ),
    3,
  );
  ratio(
    'sessions over 1,000,000 clicks from Kafka, once running, against `run --db` in SQLite',
    [onStorm, inSqlite],
    4,
  );
  ratio('the same against `run --db` in PostgreSQL', [onStorm, inPostgres]);
}

heading('On Storm');
await wordCount(3_000_000, 1);
await wordCount(30_000);
ratio(
  'time for a call that only computes: two tasks, against one',
  await medians([() => timePerCall(2), () => timePerCall(1)]),
  0.667,
);
const [long, short] = [await footprint(200), await footprint(20)];
ratio('Node processes: 200 statements, against 20', [long.processes, short.processes], 1, '');
ratio(
  'connections, with the client: 200 statements, against 20',
  [long.connections, short.connections],
  1,
  '',
);
await sessions();
await benchKafka();
