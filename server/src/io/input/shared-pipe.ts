import { createReadStream } from 'node:fs';
import { PassThrough, type Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { STDIN } from './source.js';

const SIGNAL_GRACE_MS = 200;

/** What can be read only once, for several readers. It is read when any of them asks, and kept for the others. */
export class SharedPipe {
  private readonly queues: Uint8Array[][] = [];
  private stream: Readable | undefined;
  private chunks: AsyncIterator<Uint8Array, void> | undefined;
  /** The read that is under way. It stays in place once the pipe has ended or failed. */
  private reading: Promise<boolean> | undefined;

  constructor(private readonly path: string) {}

  /** All readers must be made before the first one asks. */
  reader(): AsyncIterable<Uint8Array> {
    const queue: Uint8Array[] = [];
    this.queues.push(queue);
    return this.drain(queue);
  }

  close(): void {
    this.stream?.destroy();
    if (this.path === STDIN) process.stdin.destroy();
  }

  private async *drain(queue: Uint8Array[]): AsyncGenerator<Uint8Array, void> {
    while (queue.length > 0 || (await (this.reading ??= this.read()))) yield queue.shift() as Uint8Array;
  }

  private async read(): Promise<boolean> {
    // The main thread hands over stdin once it flows, which piping brings about.
    this.stream ??= this.path === STDIN ? process.stdin.pipe(new PassThrough()) : createReadStream(this.path);
    this.chunks ??= this.stream[Symbol.asyncIterator]();
    const { value: chunk } = await this.chunks.next();
    if (!chunk) {
      // Ctrl-C also ends whatever feeds a named pipe. The signal has to come first, or that would pass for the input's end.
      if (this.path !== STDIN) await setTimeout(SIGNAL_GRACE_MS);
      return false;
    }
    for (const queue of this.queues) queue.push(chunk);
    this.reading = undefined;
    return true;
  }
}
