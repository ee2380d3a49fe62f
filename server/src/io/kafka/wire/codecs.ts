import { gunzipSync } from 'node:zlib';
import { decompress as unpackZstd } from 'fzstd';
import lz4 from 'lz4js';
import snappy from 'snappyjs';

const JAVA_SNAPPY = Buffer.from('\x82SNAPPY\0', 'latin1');
const JAVA_SNAPPY_HEADER_BYTES = 16;

/** By the number that a batch has in its attributes. None is a native addon, so one bundle runs everywhere. */
const CODECS: readonly ((bytes: Buffer) => Uint8Array)[] = [
  (bytes) => bytes,
  (bytes) => gunzipSync(bytes),
  unpackSnappy,
  (bytes) => lz4.decompress(bytes),
  (bytes) => unpackZstd(bytes),
];

export function unpack(codec: number, bytes: Buffer): Buffer {
  const unpacked = CODECS[codec]?.(bytes);
  if (!unpacked) throw new Error(`its compression has the unknown number ${codec}`);
  return Buffer.from(unpacked.buffer, unpacked.byteOffset, unpacked.byteLength);
}

/** Java's producer writes a header and then blocks with their lengths. Others write one bare block. */
function unpackSnappy(bytes: Buffer): Uint8Array {
  if (!bytes.subarray(0, JAVA_SNAPPY.length).equals(JAVA_SNAPPY)) return snappy.uncompress(bytes);
  const blocks: Uint8Array[] = [];
  for (let at = JAVA_SNAPPY_HEADER_BYTES; at < bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(snappy.uncompress(bytes.subarray(at + 4, end)));
    at = end;
  }
  return Buffer.concat(blocks);
}
