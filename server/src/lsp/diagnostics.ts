import { DiagnosticSeverity, DiagnosticTag, type Diagnostic } from 'vscode-languageserver-types';
import { SEVERITIES, type Problem } from '../language/problem.js';

const LEVELS = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

export function toDiagnostic({ code, range, message }: Problem): Diagnostic {
  const tags = code === 'unused' ? [DiagnosticTag.Unnecessary] : undefined;
  return { source: 'klaim', code, severity: LEVELS[SEVERITIES[code]], range, message, tags };
}
