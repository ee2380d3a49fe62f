import { Writable } from 'node:stream';

/**
 * Service modules share our process, and whatever they write to stdout would corrupt a result or a protocol.
 * This sends it to `sink` instead, and returns the one way left to reach the real stdout.
 */
export function reserveStdout(sink: (text: string) => void): Writable {
  const { stdout } = process;
  const write = stdout.write.bind(stdout);
  divert(stdout, sink);
  const reserved = new Writable({
    decodeStrings: false,
    write: (chunk: string | Buffer, encoding, done) => void write(chunk, encoding, done),
  });
  stdout.on('error', (error: Error) => reserved.destroy(error));
  return reserved;
}

export function divert(stream: NodeJS.WriteStream, sink: (text: string) => void): void {
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    sink(typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString());
    const done = rest.at(-1);
    if (typeof done === 'function') process.nextTick(done);
    return true;
  };
}
