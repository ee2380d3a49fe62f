import { spawn, type ChildProcess } from 'node:child_process';
import { EventEmitter, type Pseudoterminal } from 'vscode';

const CTRL_C = '\x03';

/** Shows the output of one `klaim` command. No shell is involved, so its arguments stay text. */
export class CommandTerminal implements Pseudoterminal {
  private readonly written = new EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private child: ChildProcess | undefined;

  constructor(
    private readonly args: readonly string[],
    private readonly cwd: string,
    private readonly heading: string,
  ) {}

  open(): void {
    const write = (text: string): void => this.written.fire(text.replace(/\r?\n/g, '\r\n'));
    write(`${this.heading}\n`);
    // On the desktop execPath is Electron, which this variable turns into plain Node.
    const child = spawn(process.execPath, this.args, {
      cwd: this.cwd,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', write);
    child.on('error', ({ message }) => write(`${message}\n`));
    child.on('close', (status) => write(`\n[ended${status === null ? '' : ` with status ${status}`}]\n`));
    this.child = child;
  }

  handleInput(keys: string): void {
    if (keys === CTRL_C) this.close();
  }

  /** As in a shell, this leaves a run going on the cluster. */
  close(): void {
    this.child?.kill('SIGINT');
  }
}
