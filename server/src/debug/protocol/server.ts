import type { Writable } from 'node:stream';
import { OutputEvent } from '@vscode/debugadapter';
import { messageOf } from '../../model/errors.js';
import { divert } from '../../system/module-output.js';
import { KlaimDebugSession } from './session.js';

/** Serves one debug session on stdio. What service modules write goes to the debug console. */
export function serveDebugger(output: Writable): void {
  const session = new KlaimDebugSession(output);
  divert(process.stdout, (text) => session.sendEvent(new OutputEvent(text, 'console')));
  const complain = (text: string): void => session.sendEvent(new OutputEvent(text, 'stderr'));
  divert(process.stderr, complain);
  process.on('uncaughtException', (error) =>
    complain(`A service module threw outside a call: ${messageOf(error)}\n`),
  );
  process.stdin.on('end', () => session.shutdown());
  session.start(process.stdin, output);
}
