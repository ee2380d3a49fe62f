import { basename, resolve } from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';
import {
  commands,
  debug,
  Uri,
  ViewColumn,
  window,
  workspace,
  type DebugAdapterTracker,
  type DebugSession,
  type Disposable,
  type Tab,
} from 'vscode';
import type { LaunchFields } from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE } from '../ids.js';
import { programUri } from '../launch/launch-configuration.js';
import { beginsRun } from '../launch/offer-upgrade.js';
import { splitName } from '../options/option.js';
import { plainMessage } from '../plain-message.js';
import { editorOf, folderOf } from '../programs.js';
import type { WrittenFiles } from './written-files.js';

/** Opens the files of a run's outputs when it has ended or been stopped. */
export function registerShowOutputs(written: WrittenFiles): Disposable {
  return debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
    createDebugAdapterTracker: (session) => track(session, written),
  });
}

export function outputPaths(program: Uri, { output = [], cwd = folderOf(program) }: LaunchFields): string[] {
  return [output].flat().map((text) => resolve(cwd, splitName(text).value));
}

function track({ workspaceFolder }: DebugSession, written: WrittenFiles): DebugAdapterTracker {
  let launch: DebugProtocol.Request | undefined;
  let isRestarting = false;
  let end: (() => void) | undefined;
  return {
    onWillReceiveMessage: (request: DebugProtocol.Request) => {
      if (request.command === 'launch') launch = request;
      if (request.command === 'disconnect')
        isRestarting = (request.arguments as DebugProtocol.DisconnectArguments | undefined)?.restart === true;
    },
    onDidSendMessage: (response: DebugProtocol.Response) => {
      if (!beginsRun(response)) return;
      // By now the request has the options too.
      const fields = launch?.arguments as LaunchFields;
      const program = programUri(fields.program ?? '', workspaceFolder);
      const paths = outputPaths(program, fields);
      const stopWriting = written.startWriting(program, paths);
      end = () => {
        stopWriting();
        if (!isRestarting) void showBeside(program, paths);
      };
    },
    onExit: () => end?.(),
  };
}

export async function showBeside(program: Uri, paths: readonly string[]): Promise<void> {
  const own = editorOf(program)?.viewColumn;
  for (const file of paths.map((path) => Uri.file(path))) {
    const isFile = (uri: Uri | undefined): boolean => uri?.toString() === file.toString();
    const tabs = window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }: Tab) => isFile((input as { uri?: Uri } | undefined)?.uri));
    if (!tabs.some(({ isActive }) => isActive)) {
      // A tab behind the program would cover it.
      const column = tabs.map(({ group }) => group.viewColumn).find((other) => other !== own);
      const viewColumn = column ?? (own === undefined ? ViewColumn.Beside : own + 1);
      const options = { viewColumn, preview: false, preserveFocus: true };
      // The command makes the file's group the active one, but only it can open a very large file.
      await window
        .showTextDocument(file, options)
        .then(undefined, () => commands.executeCommand('vscode.open', file, options));
    }
    if (workspace.textDocuments.some(({ uri, isDirty }) => isDirty && isFile(uri))) void offerNewRows(file);
  }
}

/** VS Code does not reload a file with unsaved changes, so the old rows would pass for the new. */
async function offerNewRows(file: Uri): Promise<void> {
  const chosen = await window.showWarningMessage(
    plainMessage(`${basename(file.fsPath)} has unsaved changes, so its editor does not show the new rows.`),
    'Compare',
  );
  if (chosen) await commands.executeCommand('workbench.files.action.compareWithSaved', file);
}
