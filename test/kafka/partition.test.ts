import { createRecordsBatch, jsCRC32C } from '@platformatic/kafka';
import { expect, test } from 'vitest';
import { MessageReader } from '../../server/src/io/kafka/messages.js';
import { PartitionSource } from '../../server/src/io/kafka/partition-source.js';
import { batchesIn } from '../../server/src/io/kafka/wire/log.js';
import { programOf } from '../support/run.js';

const [CHECKSUM, ATTRIBUTES, IS_MARKER] = [17, 21, 0x20];

/** A batch as a broker keeps it. One with a producer is transactional. */
function batch(offset, values, { producer, isMarker, compression } = {}) {
  const messages = values.map((value) => ({ value: Buffer.from(value), timestamp: 0n }));
  const options = { compression, producerId: producer, transactionalId: producer && 'id' };
  const bytes = createRecordsBatch(messages, options).buffer;
  bytes.writeBigInt64BE(BigInt(offset));
  if (isMarker) bytes[ATTRIBUTES + 1] |= IS_MARKER;
  bytes.writeUInt32BE(jsCRC32C(bytes.subarray(ATTRIBUTES)), CHECKSUM);
  return bytes;
}

const marker = (offset, producer) => batch(offset, [''], { producer, isMarker: true });

/** A source whose broker answers with `log`, whatever the offset. */
function sourceOver(log, { from = 0, end, aborted = [], reading = { format: 'text' } }) {
  const [trigger] = programOf('on input(n) { }').triggers('input');
  const plan = { url: 'kafka://b/t', reading, partitions: [{ first: from, end }] };
  const reader = { fetch: async () => batchesIn(Buffer.concat(log), aborted) };
  const messages = new MessageReader(trigger, plan, () => undefined);
  return new PartitionSource(trigger.index, 'key', 0, { plan, reader, messages });
}

async function recordsOf(log, options) {
  const { batches } = sourceOver(log, options);
  const found = [];
  for (let next; !(next = await batches.next()).done;)
    found.push(...next.value.records.map((record) => record.cause ?? record[0]));
  return found;
}

test('an aborted transaction is hidden until its marker, and no other producer with it', async () => {
  const log = [
    batch(0, ['kept'], { producer: 1n }),
    marker(1, 1n),
    batch(2, ['aborted'], { producer: 1n }),
    batch(3, ['other'], { producer: 2n }),
    batch(4, ['plain']),
    batch(5, ['aborted'], { producer: 1n }),
    marker(6, 1n),
    batch(7, ['again'], { producer: 1n }),
  ];
  const aborted = [{ producer: 1n, firstOffset: 2 }];
  expect(await recordsOf(log, { end: 8, aborted })).toEqual(['kept', 'other', 'plain', 'again']);
});

test('reading begins and ends in the middle of a batch', async () => {
  const log = [batch(10, ['a', 'b', 'c'], { compression: 'gzip' }), batch(13, ['d', 'e'])];
  expect(await recordsOf(log, { from: 11, end: 14 })).toEqual(['b', 'c', 'd']);
});

test.for(['snappy', 'lz4'])('%s is read as clients other than Java write it', async (compression) => {
  const values = ['a'.repeat(100_000), 'b'];
  expect(await recordsOf([batch(0, values, { compression })], { end: 2 })).toEqual(values);
});

test('a batch that is cut off anywhere is left for the next request', () => {
  const [first, second] = [batch(0, ['a']), batch(1, ['b'])];
  for (let length = 0; length < second.length; length++)
    expect(batchesIn(Buffer.concat([first, second.subarray(0, length)]), [])).toHaveLength(1);
});

test('a damaged batch stops the reading', async () => {
  const damaged = batch(1, ['b']);
  damaged[damaged.length - 2] ^= 1;
  await expect(recordsOf([batch(0, ['a']), damaged], { end: 2 })).rejects.toThrow(
    'kafka://b/t, partition 0: cannot unpack the batch of messages at offset 1: its checksum is wrong.',
  );
});

test('the offset stays before a record until it is taken, and then passes the markers after it', async () => {
  const log = [marker(0, 1n), batch(1, ['a', 'b'], { producer: 1n }), marker(3, 1n)];
  const { batches, cursor } = sourceOver(log, { end: 4 });
  const { value } = await batches.next();
  const offsets = [cursor.offset];
  for (const position of [0, 1]) offsets.push((cursor.note(value, position), cursor.offset));
  expect([offsets, cursor.records]).toEqual([[1, 2, 4], 2]);
});

test('a message may have several lines, a byte order mark or another encoding', async () => {
  const values = ['{\n"n": 1\n}\n', '\uFEFF{"n":2}', ' ', '[3]', Buffer.from('{"n":"é"}', 'latin1')];
  const read = (reading) => recordsOf([batch(0, values)], { end: 5, reading });
  const noObject = expect.stringContaining('not a JSON object');
  expect(await read({})).toEqual([1, 2, noObject, expect.stringContaining('not valid UTF-8')]);
  expect(await read({ encoding: 'windows-1252' })).toEqual([1, 2, noObject, 'é']);
});
