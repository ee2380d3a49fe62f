import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { EventEmitter, window } from 'vscode';
import { interrupt, type KlaimProcess } from '../klaim-process.js';

const CTRL_C = '\x03';
/** In characters. */
const KEPT_STDERR = 10_000;

export interface Ending {
  /** Null if it was killed, or has not started. */
  readonly status: number | null;
  /** Only the last of it. */
  readonly stderr: string;
}

/** Shows the output of one `klaim` command in a new terminal, which outlasts it. */
export function runInTerminal(name: string, heading: string, start: () => KlaimProcess): Promise<Ending> {
  const written = new EventEmitter<string>();
  const write = (text: string): void => written.fire(text.replace(/\r?\n/g, '\r\n'));
  let child: KlaimProcess | undefined;
  // As in a shell, this leaves a run going on the cluster.
  const close = (): void => child && interrupt(child);
  const handleInput = (keys: string): void => (keys === CTRL_C ? close() : undefined);
  return new Promise((resolve) => {
    const open = (): void => {
      write(`${heading}\n`);
      resolve(follow((child = start()), write));
    };
    window.createTerminal({ name, pty: { onDidWrite: written.event, open, close, handleInput } }).show();
  });
}

async function follow(child: KlaimProcess, write: (text: string) => void): Promise<Ending> {
  let stderr = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', write);
  child.stderr.on('data', (text: string) => (stderr = (stderr + text).slice(-KEPT_STDERR)));
  // A child whose channel its parent has closed never emits 'close'.
  await Promise.all([once(child, 'exit'), finished(child.stdout), finished(child.stderr)]).then(
    () => write(`\n[ended${child.exitCode === null ? '' : ` with status ${child.exitCode}`}]\n`),
    ({ message }: Error) => write(`${message}\n`),
  );
  return { status: child.exitCode, stderr };
}
