// Stream jobs as whole processes, exactly once, against the same written by hand for Node.
import { join } from 'node:path';
import { corpus, orders, WORD_COUNT } from './corpus.mjs';
import { heading, klaim, node, ratio, SCRATCH, scratchFile, timesOfEqual } from './measure.mjs';

const SUM = scratchFile(
  'sum.klaim',
  `newloc(sums)
on input(customer, amount:number) { update(customer, !sum from 0 to sum + amount)@sums }
on end { rows = readall(_, _)@sums for row in top(rows, 3, 1) { print(row[0], row[1]) } }`,
);
const FILTER = scratchFile(
  'filter.klaim',
  'on input(id:number, customer, amount:number) { if amount > 500 { print({id: id, customer: customer, amount: amount}) } }',
);
const peer =
  (name, ...args) =>
  () =>
    node(join(import.meta.dirname, 'peers', name), ...args);
const ours = (program, input) => () => klaim('run', program, '--input', input);
let databases = 0;

heading('Stream jobs');
// The bounds are for the large inputs. A small one is mostly start-up.
for (const [words, rows, bound] of [
  [3_000_000, 1_000_000, 2],
  [30_000, 10_000, undefined],
]) {
  const [text, { csv, jsonl }] = [corpus(words), orders(rows)];
  const durable = () =>
    klaim('run', WORD_COUNT, '--input', text, '--db', join(SCRATCH, `words-${databases++}.db`));
  const [inMemory, byHand, stored] = await timesOfEqual([
    ours(WORD_COUNT, text),
    peer('word-count.mjs', text),
    durable,
  ]);
  ratio(`word count, ${words.toLocaleString('en')} words`, [inMemory, byHand], bound);
  ratio('the same with `--db`, against in memory', [stored, inMemory], bound);
  for (const [work, program, job, file] of [
    ['sum by key, N CSV rows', SUM, 'sum', csv],
    ['the same from JSON Lines', SUM, 'sum', jsonl],
    ['filter N CSV rows and print records', FILTER, 'filter', csv],
  ]) {
    const times = await timesOfEqual([ours(program, file), peer('orders.mjs', job, file)]);
    ratio(work.replace(' N ', ` ${rows.toLocaleString('en')} `), times, bound);
  }
}
