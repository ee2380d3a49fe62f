// A topic under `klaim run`, against a bare loop with the same client. It needs the test cluster:
//
//   node scripts/in-cluster.mjs --no-storm node bench/kafka.mjs
import { join } from 'node:path';
import { BROKER } from '../scripts/cluster/kafka.mjs';
import { createTopic, produce, topicUrl } from '../scripts/cluster/topics.mjs';
import { heading, klaim, node, ratio, SCRATCH, scratchFile, timesOfEqual } from './measure.mjs';

const [MESSAGES, AT_ONCE, KEYS, PARTITIONS] = [1_000_000, 100_000, 1_000, 3];

const SUM = `newloc(sums)
on input(key, amount:number) { update(key, !sum from 0 to sum + amount)@sums }
on end { for key in range(0, ${KEYS}) { in("key" + str(key), !sum)@sums print(key, sum) } }`;

/** Gives its name. The messages have a `key` and an `amount`. */
export async function salesTopic(count = MESSAGES, partitions = PARTITIONS) {
  const topic = await createTopic(partitions);
  for (let start = 0; start < count; start += AT_ONCE) {
    const sale = (id) => ({ id, key: `key${(id * 7919) % KEYS}`, amount: id % 100 });
    const sales = Array.from({ length: Math.min(AT_ONCE, count - start) }, (_, index) => sale(start + index));
    await produce(topic, sales, { partition: ({ id }) => id % partitions });
  }
  return topic;
}

export async function benchKafka() {
  const topic = await salesTopic();
  const run = (...options) =>
    klaim('run', scratchFile('sum.klaim', SUM), '--input', topicUrl(topic), ...options);
  let databases = 0;
  const [bare, inMemory, stored] = await timesOfEqual(
    [
      () => node(join(import.meta.dirname, 'bare-consumer.mjs'), BROKER.plain, topic),
      run,
      () => run('--db', join(SCRATCH, `sum-${databases++}.db`)),
    ],
    3,
  );
  ratio(
    'a million Kafka messages summed by key under `run`, against a bare consumer loop',
    [inMemory, bare],
    1.5,
  );
  ratio('the same with `--db` in SQLite', [stored, bare]);
}

if (process.argv[1] === import.meta.filename) {
  heading('Kafka');
  await benchKafka();
}
