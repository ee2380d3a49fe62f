import type { DebugProtocol } from '@vscode/debugprotocol';
import { debug, workspace, type Disposable } from 'vscode';
import type { LaunchFields } from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE } from '../ids.js';
import { launchPathOf } from '../programs.js';

/**
 * Has a launch run what the editor shows, where that is not on disk. A restart repeats the launch without
 * resolving it again, so the text is added to the request on its way to the adapter.
 */
export function registerFreshText(): Disposable {
  return debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
    createDebugAdapterTracker: () => ({ onWillReceiveMessage: addText }),
  });
}

function addText(request: DebugProtocol.Request): void {
  if (request.command !== 'launch') return;
  const launch = request.arguments as LaunchFields;
  const buffer = workspace.textDocuments.find(({ uri }) => launchPathOf(uri) === launch.program);
  if (buffer && (buffer.isDirty || buffer.uri.scheme !== 'file'))
    request.arguments = { text: buffer.getText(), ...launch };
}
