import { commands, debug, Disposable, Uri, workspace } from 'vscode';
import { DEBUG_COMMAND, RUN_COMMAND } from './ids.js';
import { defaultLaunch } from './launch/launch-configuration.js';
import { requireCurrentProgram } from './programs.js';
import { requireTrust } from './trust.js';

export function registerCommands(): Disposable {
  return Disposable.from(
    commands.registerCommand(RUN_COMMAND, (target: unknown) => launch(target, { noDebug: true })),
    commands.registerCommand(DEBUG_COMMAND, (target: unknown) => launch(target, { noDebug: false })),
  );
}

/** A button or a lens passes its document as the target; the palette passes nothing. */
async function launch(target: unknown, options: { noDebug: boolean }): Promise<boolean> {
  if (!requireTrust()) return false;
  const program = target instanceof Uri ? target : requireCurrentProgram();
  if (!program) return false;
  return debug.startDebugging(workspace.getWorkspaceFolder(program), defaultLaunch(program), options);
}
