// npm run bench:storm measures ratios on the test cluster, and prints them as Markdown.
import { equal } from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import pg from 'pg';
import { until } from '../scripts/cluster/processes.mjs';
import { taskPids, workerPids } from '../scripts/cluster/storm.mjs';
import { corpus, WORD_COUNT } from './corpus.mjs';
import { javaWordCount } from './java-word-count.mjs';
import { BIN, heading, klaim, ratio, scratchFile } from './measure.mjs';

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

heading('On Storm');
const text = corpus(3_000_000);
const java = await javaWordCount(text);
const ours = await submit(WORD_COUNT, '--input', text);
equal(ours.stdout, java.top);
ratio("3 million words from submit to result, against Storm's Java word count", [ours.time, java.time], 4);
ratio(
  'time for a call that only computes: two tasks, against one',
  [await timePerCall(2), await timePerCall(1)],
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
