import type { Writable } from 'node:stream';
import { styleText } from 'node:util';
import { reserveStdout } from '../runtime/module-output.js';

export type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

const CHUNK_LENGTH = 1 << 16;

export function painterFor(stream: NodeJS.WriteStream): Paint {
  return stream.isTTY && stream.hasColors()
    ? (style, text) => styleText(style, text, { stream })
    : (_, text) => text;
}

export function tell(message: string): void {
  process.stderr.write(`${message}\n`);
}

/** Only once: a second Ctrl-C ends the process at once, even if stdout is blocked. */
export function onInterrupt(handle: () => void): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, handle);
}

/** Where results go. A write resolves once it is taken, so a slow reader holds the writer back. */
export class Results {
  /** Set once writing has failed; `EPIPE` means that the reader has seen enough. */
  failure: NodeJS.ErrnoException | undefined;
  private readonly stream: Writable = reserveStdout((text) => process.stderr.write(text));

  constructor() {
    this.stream.on('error', (error) => (this.failure ??= error));
  }

  async write(pieces: Iterable<string>, terminator = ''): Promise<void> {
    let chunk = '';
    for (const piece of pieces) {
      chunk += piece + terminator;
      if (chunk.length < CHUNK_LENGTH) continue;
      await this.flush(chunk);
      if (this.failure) return;
      chunk = '';
    }
    if (chunk !== '') await this.flush(chunk);
  }

  writeLines(lines: Iterable<string>): Promise<void> {
    return this.write(lines, '\n');
  }

  private async flush(chunk: string): Promise<void> {
    const error = await new Promise<Error | null | undefined>((resolve) => this.stream.write(chunk, resolve));
    this.failure ??= error ?? undefined;
  }
}
