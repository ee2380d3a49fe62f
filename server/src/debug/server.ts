import { OutputEvent } from '@vscode/debugadapter';
import { messageOf } from '../model/errors.js';
import { divert, reserveStdout } from '../runtime/module-output.js';
import { KlaimDebugSession } from './session.js';

/** Serves one debug session on stdio. What service modules write goes to the debug console. */
export function serveDebugger(): void {
  const output = reserveStdout((text) => session.sendEvent(new OutputEvent(text, 'console')));
  const session: KlaimDebugSession = new KlaimDebugSession(output);
  const complain = (text: string): void => session.sendEvent(new OutputEvent(text, 'stderr'));
  divert(process.stderr, complain);
  process.on('uncaughtException', (error) =>
    complain(`A service module threw outside a call: ${messageOf(error)}\n`),
  );
  process.stdin.on('end', () => session.shutdown());
  session.start(process.stdin, output);
}
