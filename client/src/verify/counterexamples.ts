import {
  CodeAction,
  CodeActionKind,
  commands,
  debug,
  Diagnostic,
  DiagnosticRelatedInformation,
  Disposable,
  languages,
  Location,
  Range,
  window,
  workspace,
  type TextDocument,
  type Uri,
} from 'vscode';
import type { LaunchFields, VerifyResult } from '../../../server/src/model/protocol.js';
import { COUNTEREXAMPLE_COMMAND, LANGUAGE_ID, TOPOLOGY_COMMAND, VERIFY_COMMAND } from '../ids.js';
import { defaultLaunch } from '../launch/launch-configuration.js';
import { plainMessage } from '../plain-message.js';
import { programName } from '../programs.js';

export const OPEN_IN_DEBUGGER = 'Open in Debugger';
const SOURCE = 'klaim verify';
/** The debugger shows the earlier ones. */
const MOST_STEPS_LISTED = 40;

/** The latest counterexample of each program, until its text changes: a diagnostic, and a way into the debugger. */
export class Counterexamples implements Disposable {
  private readonly launches = new Map<string, LaunchFields>();
  private readonly diagnostics = languages.createDiagnosticCollection(SOURCE);
  private readonly registrations = Disposable.from(
    this.diagnostics,
    workspace.onDidChangeTextDocument(
      ({ document, contentChanges }) => contentChanges.length > 0 && this.forget(document.uri),
    ),
    workspace.onDidCloseTextDocument(({ uri }) => this.forget(uri)),
    commands.registerCommand(COUNTEREXAMPLE_COMMAND, (program: Uri) => this.open(program)),
    languages.registerCodeActionsProvider(LANGUAGE_ID, {
      provideCodeActions: ({ uri }, _range, { diagnostics }) =>
        diagnostics.some(({ source }) => source === SOURCE) ? [actionFor(uri)] : [],
    }),
  );

  add(document: TextDocument, result: VerifyResult, answers: LaunchFields): void {
    if (result.schedule)
      this.launches.set(document.uri.toString(), {
        ...answers,
        schedule: result.schedule,
        stopOnEntry: true,
      });
    this.diagnostics.set(document.uri, diagnosticsOf(document, result));
  }

  forget(program: Uri): void {
    if (this.diagnostics.has(program)) this.diagnostics.delete(program);
    this.launches.delete(program.toString());
  }

  async open(program: Uri): Promise<void> {
    const fields = this.launches.get(program.toString());
    if (!fields) return offerToVerify(program);
    await commands.executeCommand(TOPOLOGY_COMMAND, program);
    await debug.startDebugging(workspace.getWorkspaceFolder(program), defaultLaunch(program, fields));
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

/** A notification outlives its counterexample. */
async function offerToVerify(program: Uri): Promise<void> {
  const chosen = await window.showWarningMessage(
    plainMessage(`The counterexample is gone, since ${programName(program)} has been edited or closed.`),
    'Verify Again',
  );
  if (chosen) await commands.executeCommand(VERIFY_COMMAND, program);
}

function actionFor(program: Uri): CodeAction {
  const title = 'Step through the counterexample in the debugger';
  return Object.assign(new CodeAction(title, CodeActionKind.QuickFix), {
    command: { command: COUNTEREXAMPLE_COMMAND, title, arguments: [program] },
  });
}

function diagnosticsOf(document: TextDocument, { trace, blocked = [], error }: VerifyResult): Diagnostic[] {
  const rangeOf = (line: number): Range => {
    const { firstNonWhitespaceCharacterIndex, text } = document.lineAt(line - 1);
    return new Range(line - 1, firstNonWhitespaceCharacterIndex, line - 1, text.trimEnd().length);
  };
  const steps = trace
    .filter(({ effect }) => effect !== undefined)
    .slice(-MOST_STEPS_LISTED)
    .map(
      ({ line, process, effect }) =>
        new DiagnosticRelatedInformation(new Location(document.uri, rangeOf(line)), `${process} ${effect}`),
    );

  const messages = new Map<number, string>();
  if (error) messages.set(error.line ?? 1, `A run can fail here: ${error.message}`);
  for (const { line, waitsFor } of error ? [] : blocked) {
    const others = blocked.filter((other) => other.line === line).length - 1;
    const more = others > 0 ? `, and ${others} more ${others === 1 ? 'is' : 'are'} stuck here too` : '';
    if (!messages.has(line))
      messages.set(line, `A run can deadlock: a process waits here for ever for ${waitsFor}${more}.`);
  }
  return [...messages].map(([line, message], position) =>
    Object.assign(new Diagnostic(rangeOf(line), message), {
      source: SOURCE,
      relatedInformation: position === 0 ? steps : [],
    }),
  );
}
