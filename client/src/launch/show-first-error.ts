import { DiagnosticSeverity, languages, Position, Range, window, type TextDocument } from 'vscode';
import type { Needs } from '../../../server/src/model/protocol.js';
import { plainMessage } from '../plain-message.js';
import { programName } from '../programs.js';

/** Says why a program cannot run, and puts the cursor where a quick fix is on offer. */
export async function showFirstError(
  document: TextDocument,
  { line, message }: NonNullable<Needs['firstError']>,
): Promise<void> {
  const squiggle = languages
    .getDiagnostics(document.uri)
    .find(({ severity, range }) => severity === DiagnosticSeverity.Error && range.start.line === line - 1);
  const start = squiggle?.range.start ?? new Position(line - 1, 0);
  void window.showErrorMessage(
    plainMessage(`${programName(document.uri)} has an error on line ${line}. ${message}`),
  );
  await window.showTextDocument(document, { selection: new Range(start, start) });
}
