import type { DebugProtocol } from '@vscode/debugprotocol';
import { debug, workspace, type DebugSession, type Disposable, type TextDocument } from 'vscode';
import type { LaunchFields } from '../../../server/src/model/protocol.js';
import { DEBUG_TYPE, LANGUAGE_ID } from '../ids.js';
import { CONSOLE, keyOf, overridden, valuesOfKind, type Values } from '../options/option.js';
import type { ProgramOptions } from '../options/program-options.js';
import { launchPathOf } from '../programs.js';
import { isSelfContained, programUri } from './launch-configuration.js';

/**
 * Has a launch run what the editor shows, with the options that are set now. A restart repeats the launch without
 * resolving it again, so both are added to the request on its way to the adapter. That also keeps a password out
 * of the session's configuration.
 */
export class FreshLaunch implements Disposable {
  private readonly overrides = new Map<string | undefined, Values>();
  private readonly registration = debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
    createDebugAdapterTracker: () => ({
      onWillReceiveMessage: (request: DebugProtocol.Request) => {
        if (request.command === 'launch')
          request.arguments = this.refreshed(request.arguments as LaunchFields);
      },
    }),
  });

  constructor(private readonly options: ProgramOptions) {}

  /** Call before each adapter starts, since a request on its way cannot wait. */
  async prepare({ configuration, workspaceFolder }: DebugSession): Promise<void> {
    const launch = configuration as LaunchFields;
    const { program = '', text } = launch;
    if (text !== undefined || isSelfContained(launch)) return;
    // The adapter says so if the file is gone.
    const document = await workspace
      .openTextDocument(programUri(program, workspaceFolder))
      .then(undefined, () => undefined);
    if (document?.languageId === LANGUAGE_ID)
      this.overrides.set(program, await this.overridesFor(document, launch));
    else this.overrides.delete(program);
  }

  dispose(): void {
    this.registration.dispose();
  }

  /** A restart cannot be called off, so the rows go to the console if the user wants to keep a file. */
  private async overridesFor(document: TextDocument, launch: LaunchFields): Promise<Values> {
    const values = { ...(await this.options.overrides(document, launch)) };
    for (const [name, path] of valuesOfKind(values, 'output'))
      if (path !== CONSOLE && !(await this.options.written.mayReplace(document.uri, path)))
        values[keyOf({ kind: 'output', name })] = CONSOLE;
    return values;
  }

  private refreshed(launch: LaunchFields): LaunchFields {
    if (launch.text !== undefined) return launch;
    const overrides = isSelfContained(launch) ? undefined : this.overrides.get(launch.program);
    return {
      ...(overrides ? overridden(launch, overrides) : launch),
      text: unsaved(launch)?.getText(),
      texts: { ...unsavedFiles(), ...launch.texts },
    };
  }
}

function unsaved({ program }: LaunchFields): TextDocument | undefined {
  return workspace.textDocuments.find(
    ({ uri, isDirty }) => launchPathOf(uri) === program && (isDirty || uri.scheme !== 'file'),
  );
}

/** Any of them may be used. */
function unsavedFiles(): Record<string, string> {
  const documents = workspace.textDocuments.filter(
    ({ uri, isDirty, languageId }) => isDirty && uri.scheme === 'file' && languageId === LANGUAGE_ID,
  );
  return Object.fromEntries(documents.map((document) => [document.uri.fsPath, document.getText()]));
}
