// The three requests that reading a topic takes, in the oldest versions that know a topic's id: those of Kafka 3.1.
import {
  createAPI,
  fetchV13,
  listOffsetsV8,
  metadataV12,
  ProtocolError,
  ResponseError,
  type Connection,
  type Reader,
} from '@platformatic/kafka';
import { batchesIn, type LogBatch } from './log.js';

const READ_COMMITTED = 1;
const NONE = -1;
const MOST_BYTES_AN_ANSWER = 16 << 20;

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

export interface Layout {
  readonly id: string;
  /** By partition. One may have no leader for a while. */
  readonly leaders: readonly (Endpoint | undefined)[];
}

export interface Wish {
  readonly partition: number;
  readonly offset: number;
  readonly bytes: number;
}

export interface Fetched {
  readonly batches: readonly LogBatch[];
  /** Where the partition's committed messages end. */
  readonly end: number;
}

export async function askLayout(connection: Connection, topic: string): Promise<Layout> {
  const { brokers, topics } = await metadataV12.api
    .async(connection, [topic], false, false)
    .catch((error) => {
      // A partition without a leader is no reason to leave the others unread.
      const answer = error instanceof ResponseError && (error.response as metadataV12.MetadataResponse);
      if (answer && answer.topics[0]?.errorCode === 0) return answer;
      throw error;
    });
  const { topicId, partitions } = topics[0] as metadataV12.MetadataResponseTopic;
  return {
    id: topicId,
    leaders: partitions
      .toSorted((a, b) => a.partitionIndex - b.partitionIndex)
      .map(({ leaderId }) => brokers.find(({ nodeId }) => nodeId === leaderId)),
  };
}

// Version 7 is written like version 8.
const listOffsets = createAPI<
  Parameters<typeof listOffsetsV8.createRequest>,
  listOffsetsV8.ListOffsetsResponse
>(listOffsetsV8.api.key, 7, listOffsetsV8.createRequest, listOffsetsV8.parseResponse);

export async function askOffsets(
  connection: Connection,
  name: string,
  wanted: readonly number[],
  which: 'first' | 'end',
): Promise<Map<number, number>> {
  const timestamp = which === 'first' ? -2n : -1n;
  const partitions = wanted.map((partitionIndex) => ({
    partitionIndex,
    currentLeaderEpoch: NONE,
    timestamp,
  }));
  const { topics } = await listOffsets.async(connection, NONE, READ_COMMITTED, [{ name, partitions }]);
  return new Map(topics[0]?.partitions.map(({ partitionIndex, offset }) => [partitionIndex, Number(offset)]));
}

type Answers = Map<number, Fetched | Error>;

const fetch = createAPI<Parameters<typeof fetchV13.createRequest>, Answers>(
  fetchV13.api.key,
  fetchV13.api.version,
  fetchV13.createRequest,
  (_correlation, _key, _version, reader) => readAnswers(reader),
);

/** The broker answers at once, so a partition with nothing new holds up no other. */
export function askMessages(
  connection: Connection,
  topicId: string,
  wishes: readonly Wish[],
): Promise<Answers> {
  const partitions = wishes.map(({ partition, offset, bytes }) => ({
    partition,
    currentLeaderEpoch: NONE,
    fetchOffset: BigInt(offset),
    lastFetchedEpoch: NONE,
    logStartOffset: -1n,
    partitionMaxBytes: bytes,
  }));
  const topics = [{ topicId, partitions }];
  return fetch.async(connection, 0, 0, MOST_BYTES_AN_ANSWER, READ_COMMITTED, 0, NONE, topics, [], '');
}

/** Unlike the client's parser, it leaves the log packed, and an error to the partition that has it. */
function readAnswers(reader: Reader): Answers {
  const [, errorCode] = [reader.readInt32(), reader.readInt16(), reader.readInt32()];
  if (errorCode !== 0) throw new ProtocolError(errorCode);
  const answers: Answers = new Map();
  const readPartition = (): void => {
    const [partition, code] = [reader.readInt32(), reader.readInt16()];
    const [, lastStable] = [reader.readInt64(), reader.readInt64(), reader.readInt64()];
    const aborted = reader.readArray(() => ({
      producer: reader.readInt64(),
      firstOffset: Number(reader.readInt64()),
    }));
    // The preferred replica.
    reader.readInt32();
    const batches = batchesIn(reader.readBytes(), aborted);
    answers.set(partition, code === 0 ? { batches, end: Number(lastStable) } : new ProtocolError(code));
  };
  reader.readArray(() => [reader.readUUID(), reader.readArray(readPartition)]);
  return answers;
}
