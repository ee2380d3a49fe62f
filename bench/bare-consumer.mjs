// Sums a topic by key with nothing but the client. Its fetch request is used directly, as that is its fastest way.
import { Connection, fetchV13, metadataV12 } from '@platformatic/kafka';

const [host, port] = process.argv[2].split(':');
const connection = new Connection('bare');
await connection.connect(host, Number(port));
const [{ topicId, partitions }] = (await metadataV12.api.async(connection, [process.argv[3]], false, false))
  .topics;

const sums = new Map();
await Promise.all(
  partitions.map(async ({ partitionIndex: partition }) => {
    const fixed = { partition, currentLeaderEpoch: -1, lastFetchedEpoch: -1, partitionMaxBytes: 1 << 20 };
    for (let [fetchOffset, end] = [0n, 1n]; fetchOffset < end;) {
      const topics = [{ topicId, partitions: [{ ...fixed, fetchOffset }] }];
      const { responses } = await fetchV13.api.async(connection, 0, 0, 1 << 24, 1, 0, -1, topics, [], '');
      const [{ records: batches = [], lastStableOffset }] = responses[0].partitions;
      end = lastStableOffset;
      for (const { firstOffset, lastOffsetDelta, records } of batches) {
        for (const { value } of records) {
          const { key, amount } = JSON.parse(value.toString());
          sums.set(key, (sums.get(key) ?? 0) + amount);
        }
        fetchOffset = firstOffset + BigInt(lastOffsetDelta + 1);
      }
    }
  }),
);
await connection.close();
console.log(Array.from({ length: sums.size }, (_, key) => `${key} ${sums.get(`key${key}`)}`).join('\n'));
