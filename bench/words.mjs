// A word count of 3 million words, whole process, with acking and exactly-once on.
import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import { corpus, WORD_COUNT } from './corpus.mjs';
import { heading, klaim, medians, node, ratio, SCRATCH } from './measure.mjs';

const text = corpus(3_000_000);
const byHand = () => node(join(import.meta.dirname, 'plain-word-count.mjs'), text);
const expected = byHand().stdout;
let databases = 0;

function timeOf({ stdout, time }) {
  equal(stdout, expected);
  return time;
}

const [plain, inMemory, durable] = await medians(
  [
    () => timeOf(byHand()),
    () => timeOf(klaim('run', WORD_COUNT, '--input', text)),
    () => timeOf(klaim('run', WORD_COUNT, '--input', text, '--db', join(SCRATCH, `words-${databases++}.db`))),
  ],
  5,
);
heading('Word count');
ratio('3 million words, against a Node loop with a `Map`', [inMemory, plain], 8);
ratio('the same with `--db`, against in memory', [durable, inMemory], 4);
