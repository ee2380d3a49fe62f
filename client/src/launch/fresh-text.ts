import type { DebugProtocol } from '@vscode/debugprotocol';
import { debug, workspace, type Disposable } from 'vscode';
import type { LaunchFields } from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE } from '../ids.js';

/**
 * Has a restart run the present text of an untitled buffer. VS Code does not resolve a launch again for a restart,
 * so the request is amended on its way to the adapter.
 */
export function registerFreshText(): Disposable {
  return debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
    createDebugAdapterTracker: () => ({ onWillReceiveMessage: amendRestart }),
  });
}

function amendRestart(request: DebugProtocol.Request): void {
  if (request.command !== 'restart') return;
  const args = request.arguments as { arguments?: LaunchFields } | undefined;
  const program = args?.arguments?.program;
  const buffer = workspace.textDocuments.find(
    ({ isUntitled, uri }) => isUntitled && uri.toString() === program,
  );
  if (args && buffer) args.arguments = { ...args.arguments, text: buffer.getText() };
}
