import { pipeline } from 'node:stream';

/** The content of a gzip file. Where that is damaged, the error comes after all that could be unpacked. */
export async function* unpacked(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const { createGunzip } = await import('node:zlib');
  // Its errors arrive through the loop.
  const gunzip = pipeline(chunks, createGunzip({ chunkSize: 1 << 16 }), () => undefined);
  try {
    yield* gunzip as AsyncIterable<Uint8Array>;
  } catch (error) {
    const rest = gunzip.read() as Uint8Array | null;
    if (rest) yield rest;
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new Error(`it is not a whole gzip file (${message})`) : error;
  }
}
