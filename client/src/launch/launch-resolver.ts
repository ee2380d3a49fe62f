import {
  debug,
  window,
  workspace,
  type DebugConfigurationProvider,
  type Disposable,
  type TextDocument,
  type WorkspaceFolder,
} from 'vscode';
import { DEBUG_TYPE, LANGUAGE_ID } from '../ids.js';
import type { LanguageServer } from '../language-server.js';
import { plainMessage } from '../plain-message.js';
import { launchPathOf, programName, requireCurrentProgram } from '../programs.js';
import { requireTrust } from '../trust.js';
import {
  DEFAULT_NAME,
  defaultLaunch,
  programUri,
  unescaped,
  workingFolder,
  type LaunchConfiguration,
} from './launch-configuration.js';
import type { Questions } from './questions.js';
import { showFirstError } from './show-first-error.js';

export function registerLaunchResolver(server: LanguageServer, questions: Questions): Disposable {
  return debug.registerDebugConfigurationProvider(DEBUG_TYPE, new LaunchResolver(server, questions));
}

/** Completes a launch, in two steps. Returning undefined from either cancels it quietly. */
class LaunchResolver implements DebugConfigurationProvider {
  constructor(
    private readonly server: LanguageServer,
    private readonly questions: Questions,
  ) {}

  /** Chooses the program. F5 without a launch.json arrives here with no fields. */
  resolveDebugConfiguration(
    _folder: WorkspaceFolder | undefined,
    launch: LaunchConfiguration,
  ): LaunchConfiguration | undefined {
    if (!requireTrust()) return undefined;
    // VS Code cannot substitute `${file}` for an untitled buffer.
    if (launch.program && launch.program !== '${file}') return launch;
    const program = requireCurrentProgram();
    return program && { ...defaultLaunch(program), ...launch, program: program.toString() };
  }

  async resolveDebugConfigurationWithSubstitutedVariables(
    folder: WorkspaceFolder | undefined,
    launch: LaunchConfiguration,
  ): Promise<LaunchConfiguration | undefined> {
    const complete = launch.text === undefined ? await this.complete(folder, launch) : launch;
    // An earlier run of the program is replaced, so VS Code need not ask whether to start another.
    return (
      complete && {
        ...complete,
        stateEvents: true,
        offersUpgrade: true,
        suppressMultipleSessionWarning: true,
      }
    );
  }

  /** Adds whatever must stay text, now that substitution is over: names and answers. */
  private async complete(
    folder: WorkspaceFolder | undefined,
    launch: LaunchConfiguration,
  ): Promise<LaunchConfiguration | undefined> {
    const document = await openProgram(launch.program ?? '', folder);
    if (!document) return undefined;

    const located: LaunchConfiguration = {
      internalConsoleOptions: 'openOnSessionStart',
      ...unescaped(launch),
      name: launch.name === DEFAULT_NAME ? programName(document.uri) : launch.name,
      program: launchPathOf(document.uri),
      cwd: workingFolder(document.uri, launch.cwd, folder),
    };
    // The server knows only sKLAIM documents. For any other file the adapter says what is missing.
    if (document.languageId !== LANGUAGE_ID) return located;

    const needs = await this.server.needs(document, located.test);
    if (needs.firstError) {
      await showFirstError(document, needs.firstError);
      return undefined;
    }
    const answers = await this.questions.askForMissing(document.uri, needs, located);
    const isSettled = answers && (await this.questions.settleOutputs(document.uri, needs, located));
    return isSettled ? { ...located, ...answers } : undefined;
  }
}

async function openProgram(
  program: string,
  folder: WorkspaceFolder | undefined,
): Promise<TextDocument | undefined> {
  try {
    return await workspace.openTextDocument(programUri(program, folder));
  } catch {
    void window.showErrorMessage(plainMessage(`Cannot open ${program}. Check "program" in launch.json.`));
    return undefined;
  }
}
