import type { Workbench } from './workbench.js';

export async function openWalkthrough(editor: Workbench) {
  await editor.runCommand('Welcome: Open Walkthrough...');
  await editor.input.fill('sKLAIM');
  await editor.see('.quick-input-list .monaco-list-row.focused', 'Get Started with sKLAIM');
  await editor.press('Enter');
}

export async function takeStep(editor: Workbench, step: string, button: string) {
  await editor.find('.getting-started-step .step-title', step).click();
  await editor.find('.getting-started-step .monaco-button', button).click();
}
