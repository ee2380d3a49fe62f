// The client's own reader lets aborted messages through, takes a tombstone for an empty message, and makes objects
// of a whole answer at once. So the log's format is read here.
import crc32c from 'crc-32/crc32c.js';
import { unpack } from './codecs.js';

/** Where the fields of a batch's header lie. */
const AT = {
  length: 8,
  counted: 12,
  magic: 16,
  checksum: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  producer: 43,
  count: 57,
  messages: 61,
};
const MAGIC = 2;
const [CODEC_BITS, IS_TRANSACTIONAL, IS_MARKER] = [0x07, 0x10, 0x20];

export interface AbortedTransaction {
  readonly producer: bigint;
  readonly firstOffset: number;
}

/** `bytes` has the message's value from `start` to `end`. */
export type MessageVisitor = (offset: number, bytes: Buffer, start: number, end: number) => void;

/** What a producer has written at once. */
export interface LogBatch {
  /** The offset that follows it. */
  readonly next: number;
  /** Visits its committed messages other than tombstones. Throws if it is damaged. */
  read(visit: MessageVisitor): void;
}

/** The whole batches in a piece of a partition's log, still packed. The last may be cut off, and is left out. */
export function batchesIn(log: Buffer, aborted: readonly AbortedTransaction[]): LogBatch[] {
  const ahead = aborted.toSorted((a, b) => b.firstOffset - a.firstOffset);
  const aborting = new Set<bigint>();
  const batches: LogBatch[] = [];
  for (let start = 0; start + AT.magic < log.length;) {
    const end = start + AT.counted + log.readUInt32BE(start + AT.length);
    if (end > log.length) break;
    const batch = log.subarray(start, (start = end));
    if (batch[AT.magic] !== MAGIC || batch.length < AT.messages)
      return [...batches, { next: Infinity, read: refuseFormat }];
    const first = Number(batch.readBigInt64BE(0));
    const next = first + batch.readInt32BE(AT.lastOffsetDelta) + 1;
    const attributes = batch.readInt16BE(AT.attributes);
    const producer = batch.readBigInt64BE(AT.producer);
    while ((ahead.at(-1)?.firstOffset ?? Infinity) < next)
      aborting.add((ahead.pop() as AbortedTransaction).producer);
    if (attributes & IS_MARKER) aborting.delete(producer);
    const isHidden = attributes & IS_MARKER || (attributes & IS_TRANSACTIONAL && aborting.has(producer));
    batches.push({ next, read: (visit) => void (isHidden || readMessages(batch, first, visit)) });
  }
  return batches;
}

function refuseFormat(): never {
  throw new Error('it is damaged, or in a format from before Kafka 0.11');
}

function readMessages(batch: Buffer, first: number, visit: MessageVisitor): void {
  if (crc32c.buf(batch.subarray(AT.attributes)) !== batch.readInt32BE(AT.checksum))
    throw new Error('its checksum is wrong');
  const bytes = unpack(batch.readInt16BE(AT.attributes) & CODEC_BITS, batch.subarray(AT.messages));
  let at = 0;
  // A timestamp may not fit in 32 bits, but its value is not used.
  const varint = (): number => {
    let [zigzag, byte] = [0, 0x80];
    for (let shift = 0; byte >= 0x80; shift += 7) zigzag |= ((byte = bytes[at++] ?? 0) & 0x7f) << shift;
    return (zigzag >>> 1) ^ -(zigzag & 1);
  };
  for (let left = batch.readInt32BE(AT.count); left > 0; left--) {
    const end = varint() + at;
    if (end <= at || end > bytes.length) throw new Error('it is cut short');
    // The attributes and the timestamp.
    at++;
    varint();
    const offset = first + varint();
    const keyLength = varint();
    if (keyLength > 0) at += keyLength;
    const length = varint();
    if (length >= 0) visit(offset, bytes, at, at + length);
    at = end;
  }
}
