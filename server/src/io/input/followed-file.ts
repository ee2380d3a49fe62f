import { closeSync, fstatSync, openSync, read, statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

const POLL_MS = 100;
const CHUNK_BYTES = 1 << 16;
/** So much of what was read last is read again, to tell a file that has grown from one that was emptied and filled. */
const OVERLAP_BYTES = 1 << 12;

const readAt = promisify(read);

/** A file that is read on at its end, as by `tail -F`. */
export class FollowedFile {
  /** The file that is being read, and those that have had its name since. Open ones survive renaming and deletion. */
  private readonly open: { readonly descriptor: number; readonly inode: bigint }[] = [];

  constructor(
    private readonly path: string,
    private readonly signal: AbortSignal,
  ) {
    this.look();
    // A timer of its own sees each rotation, also while the program is behind.
    const watch = setInterval(() => this.look(), POLL_MS).unref();
    signal.addEventListener('abort', () => {
      clearInterval(watch);
      for (const { descriptor } of this.open.splice(0)) closeSync(descriptor);
    });
  }

  /** The bytes of each file of this name in turn. One that is emptied counts as new. Only the signal ends them. */
  *contents(): Generator<AsyncIterable<Uint8Array>, void> {
    this.signal.throwIfAborted();
    if (this.open.length === 0) this.openIfNew();
    while (this.open[0]) yield this.chunks(this.open[0].descriptor);
  }

  private async *chunks(descriptor: number): AsyncGenerator<Uint8Array, void> {
    let [position, overlap, isReplaced]: [number, Buffer, boolean] = [0, Buffer.alloc(0), false];
    for (;;) {
      this.signal.throwIfAborted();
      const buffer = Buffer.allocUnsafe(overlap.length + CHUNK_BYTES);
      const { bytesRead } = await readAt(descriptor, buffer, 0, buffer.length, position - overlap.length);
      const bytes = buffer.subarray(0, bytesRead);
      if (!overlap.equals(bytes.subarray(0, overlap.length))) return;
      const chunk = bytes.subarray(overlap.length);
      if (chunk.length > 0) {
        [position, overlap, isReplaced] = [position + chunk.length, bytes.subarray(-OVERLAP_BYTES), false];
        yield chunk;
        continue;
      }
      this.signal.throwIfAborted();
      if (isReplaced) break;
      // A writer goes on in the renamed file until it has opened the new one, which shows when that gets its first bytes.
      isReplaced = this.open.slice(1).some((later) => fstatSync(later.descriptor).size > 0);
      await setTimeout(POLL_MS, undefined, { signal: this.signal });
    }
    this.open.shift();
    closeSync(descriptor);
  }

  private look(): void {
    try {
      this.openIfNew();
    } catch {
      // In the middle of a rotation the file is missing, or does not have its permissions yet.
    }
  }

  private openIfNew(): void {
    const { ino } = statSync(this.path, { bigint: true });
    if (this.open.some(({ inode }) => inode === ino)) return;
    const descriptor = openSync(this.path, 'r');
    this.open.push({ descriptor, inode: fstatSync(descriptor, { bigint: true }).ino });
  }
}
