import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { EventEmitter, type Pseudoterminal } from 'vscode';
import { interrupt, type KlaimProcess } from '../klaim-process.js';

const CTRL_C = '\x03';

/** Shows the output of one `klaim` command. */
export class CommandTerminal implements Pseudoterminal {
  private readonly written = new EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private child: KlaimProcess | undefined;

  constructor(
    private readonly start: () => KlaimProcess,
    private readonly heading: string,
  ) {}

  open(): void {
    const write = (text: string): void => this.written.fire(text.replace(/\r?\n/g, '\r\n'));
    write(`${this.heading}\n`);
    const child = this.start();
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', write);
    // A child whose channel its parent has closed never emits 'close'.
    Promise.all([once(child, 'exit'), finished(child.stdout), finished(child.stderr)]).then(
      () => write(`\n[ended${child.exitCode === null ? '' : ` with status ${child.exitCode}`}]\n`),
      ({ message }: Error) => write(`${message}\n`),
    );
    this.child = child;
  }

  handleInput(keys: string): void {
    if (keys === CTRL_C) this.close();
  }

  /** As in a shell, this leaves a run going on the cluster. */
  close(): void {
    if (this.child) interrupt(this.child);
  }
}
