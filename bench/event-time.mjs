// Event-time jobs as whole processes, from files to files, against the same written by hand for Node.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clicks, example, ordersAndPayments, readings, WINDOWS } from './events.mjs';
import { heading, klaim, node, ratio, SCRATCH, timesOfEqual } from './measure.mjs';

const PEER = join(import.meta.dirname, 'peers/event-time.mjs');
let databases = 0;

/** Ours, the peer's and ours with `--db`. What they have written to their files counts as their result. */
function commands(job, program, inputs, outputs) {
  const paths = outputs.map((name) => join(SCRATCH, `${name}.out.csv`));
  const options = [
    ...Object.entries(inputs).map(([name, file]) => `--input=${name && `${name}=`}${file}`),
    ...outputs.map((name, position) => `--output=${name}=${paths[position]}`),
  ];
  const written = ({ time }) => ({ time, stdout: paths.map((path) => readFileSync(path, 'utf8')).join() });
  return [
    () => written(klaim('run', program, ...options)),
    () => written(node(PEER, job, ...Object.values(inputs), ...paths)),
    () => written(klaim('run', program, ...options, '--db', join(SCRATCH, `timed-${databases++}.db`))),
  ];
}

heading('Event time');
// The bound is for the large inputs. A small one is mostly start-up.
for (const [count, bound] of [
  [1_000_000, 3],
  [10_000, undefined],
]) {
  const [orders, payments] = ordersAndPayments(count);
  for (const [work, ...job] of [
    ['sessions over N clicks', 'sessions', example('sessions'), { '': clicks(count) }, ['sessions']],
    ['tumbling windows over N readings', 'windows', WINDOWS, { '': readings(count) }, ['means']],
    [
      'interval join of N orders and payments',
      'join',
      example('interval-join'),
      { orders, payments },
      ['paid', 'unmatched'],
    ],
  ]) {
    const [inMemory, byHand, stored] = await timesOfEqual(commands(...job));
    ratio(work.replace(' N ', ` ${count.toLocaleString('en')} `), [inMemory, byHand], bound);
    if (bound) ratio('the same with `--db`, against in memory', [stored, inMemory], 2.5);
  }
}
