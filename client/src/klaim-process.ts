import { fork, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { CancellationToken } from 'vscode';
import { READING_FLAGS, type LaunchFields } from '../../server/src/model/protocol.js';
import { SWITCHES, type ListField } from './options/option.js';

export type KlaimProcess = ChildProcessByStdio<null, Readable, Readable>;

/** Starts the `klaim` command. No shell is involved, so its arguments stay text. */
export function startKlaim(klaimScript: string, args: readonly string[], cwd: string): KlaimProcess {
  // On the desktop execPath is Electron, which this variable turns into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  return fork(klaimScript, args, {
    cwd,
    env,
    execArgv: [],
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  }) as KlaimProcess;
}

/** Runs a command that writes JSON, to its end. `complaint` says why if there is none. */
export async function runKlaim<Message>(
  klaimScript: string,
  args: readonly string[],
  cwd: string,
  onMessage: (message: Message) => void,
  cancellation: CancellationToken,
): Promise<{ json: string; complaint: string }> {
  const child = startKlaim(klaimScript, args, cwd);
  child.on('message', (message) => onMessage(message as Message));
  const stopper = cancellation.onCancellationRequested(() => child.kill('SIGKILL'));
  const [json, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  stopper.dispose();
  return { json, complaint: stderr.trim().replace(/^klaim: (--set )?/, '') };
}

/**
 * Does what Ctrl+C does in a shell: the command winds up, and a second one ends it at once.
 * It is asked by closing its channel, since on Windows a signal runs no handler.
 */
export function interrupt(child: KlaimProcess): void {
  if (child.connected) child.disconnect();
  else child.kill('SIGKILL');
}

export function optionsFor(fields: LaunchFields): string[] {
  const flags = Object.entries({ input: '--input', output: '--output', ...READING_FLAGS });
  return [
    ...Object.entries(fields.set ?? {}).map(([name, value]) => `--set=${name}=${String(value)}`),
    ...flags.flatMap(([field, flag]) =>
      [fields[field as ListField] ?? []].flat().map((value) => `${flag}=${value}`),
    ),
    ...SWITCHES.filter((field) => fields[field]).map((field) => `--${field}`),
  ];
}
