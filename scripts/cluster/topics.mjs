// Makes and fills topics for tests and benchmarks, with Kafka's own Java client. The first call starts the broker.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { BROKER, java, startKafka } from './kafka.mjs';

/** The broker writes a transaction's markers after it has answered the producer. */
const MARKERS_MS = 200;

let client;
let last = Promise.resolve();

/** With `secure`, such as `tls`, it is for that listener of `BROKER`. */
export function topicUrl(topic, secure = 'plain') {
  return `${secure.startsWith('tls') ? 'kafkas' : 'kafka'}://${BROKER[secure]}/${topic}`;
}

/** Gives its name. */
export async function createTopic(partitions = 3, topic = `topic-${randomBytes(4).toString('hex')}`) {
  await perform(`create ${topic} ${partitions}`);
  return topic;
}

export const deleteTopic = (topic) => perform(`delete ${topic}`);

export const growTopic = (topic, partitions) => perform(`grow ${topic} ${partitions}`);

/** As retention does. */
export const deleteBefore = (topic, partition, offset) => perform(`trim ${topic} ${partition} ${offset}`);

/**
 * A value is a string, a Buffer, `null` for a tombstone, or anything else as JSON. `partition` is a number or a
 * function of the value and its index. `transaction` is `commit`, `abort`, or `open` to leave that to a later call.
 */
export async function produce(topic, values, { partition = 0, codec = 'none', transaction = 'none' } = {}) {
  const lines = values.map((value, index) => {
    const number = typeof partition === 'number' ? partition : partition(value, index);
    if (value === null) return `${number}`;
    const isRaw = typeof value === 'string' || Buffer.isBuffer(value);
    return `${number} ${Buffer.from(isRaw ? value : JSON.stringify(value)).toString('base64')}`;
  });
  await perform([`produce ${topic} ${codec} ${transaction} ${values.length}`, ...lines].join('\n'));
  if (transaction === 'commit' || transaction === 'abort') await sleep(MARKERS_MS);
}

/** Commits the values over three partitions in transactions of `size`, each after an aborted one with `decoy`s of them. */
export async function produceAmongAborted(
  topic,
  values,
  { size = 100, codec, decoy = (value) => value } = {},
) {
  const options = { partition: (_, index) => index % 3, codec };
  for (let start = 0; start < values.length; start += size) {
    const part = values.slice(start, start + size);
    await produce(topic, part.map(decoy), { ...options, transaction: 'abort' });
    await produce(topic, part, { ...options, transaction: 'commit' });
  }
}

function perform(command) {
  const result = last.then(async () => {
    client ??= startClient();
    await startKafka();
    const { child, answers } = client;
    child.stdout.ref();
    child.stdin.write(`${command}\n`);
    const { value = 'it has ended' } = await answers.next();
    child.stdout.unref();
    if (value !== 'done') throw new Error(`Kafka's client failed at '${command.split('\n', 1)}': ${value}`);
  });
  last = result.catch(() => undefined);
  return result;
}

/** It keeps no process alive, and ends with its stdin. */
function startClient() {
  const [program, args] = java();
  const source = join(import.meta.dirname, 'KafkaClient.java');
  const child = spawn(program, [...args, source, BROKER.plain], { stdio: ['pipe', 'pipe', 'ignore'] });
  for (const handle of [child, child.stdin]) handle.unref();
  return { child, answers: createInterface(child.stdout)[Symbol.asyncIterator]() };
}
