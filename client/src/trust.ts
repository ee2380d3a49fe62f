import { commands, window, workspace } from 'vscode';

/** Says whether programs may run here, and if not, tells the user why. */
export function requireTrust(): boolean {
  if (!workspace.isTrusted) void explainRefusal();
  return workspace.isTrusted;
}

async function explainRefusal(): Promise<void> {
  const chosen = await window.showWarningMessage(
    'Trust this workspace to run sKLAIM programs: their services can execute JavaScript.',
    'Manage Workspace Trust',
  );
  if (chosen) await commands.executeCommand('workbench.trust.manage');
}
