import { Event, Response } from '@vscode/debugadapter/lib/messages.js';
import { ProtocolServer } from '@vscode/debugadapter/lib/protocol.js';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { EXIT } from '../model/exit-status.js';
import type { LastWords } from './supervisor.js';

/** Less than the two seconds after which VS Code stops waiting. */
const PATIENCE_MS = 1500;

/** Listens in on a debug session, and ends it properly when the adapter's own thread cannot. */
export class DebugWatch extends ProtocolServer {
  constructor() {
    super();
    // The adapter answers what is malformed.
    this.on('error', () => undefined);
    this.start(process.stdin, process.stdout);
    process.stdin.pause().on('end', () => setTimeout(() => process.exit(EXIT.done), PATIENCE_MS));
  }

  readonly lastWords: LastWords = (message, exitCode) => {
    this.sendEvent(new Event('output', { category: 'stderr', output: `${message}\n` }));
    this.sendEvent(new Event('exited', { exitCode }));
    this.sendEvent(new Event('terminated'));
  };

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    if (request.command !== 'disconnect') return;
    setTimeout(() => {
      this.sendResponse(new Response(request));
      process.exit(EXIT.done);
    }, PATIENCE_MS);
  }
}
