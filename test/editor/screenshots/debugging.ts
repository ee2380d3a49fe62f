import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { openWorkbench } from '../driver/workbench.js';

test('debugging the service example', async () => {
  const editor = await openWorkbench({
    folder: 'examples',
    settings: { 'editor.fontSize': 15, 'editor.hover.above': false, 'window.title': '${activeEditorShort}' },
  });
  const lines = readFileSync(join(editor.folder, 'service.klaim'), 'utf8').split('\n');
  const lastLine = lines.findIndex((line) => line.startsWith('in(!a')) + 1;

  await editor.openProgram('service.klaim');
  await editor.goTo(lastLine);
  await editor.press('F9');
  await editor.see('.codicon-debug-breakpoint');
  await editor.press('F5');
  await editor.answer('Value of x', 'Storm');
  await editor.seeStopAt('in(!a');
  await editor.runCommand('View: Toggle Panel Visibility');
  await editor.find('.debug-variables .monaco-list-row', 'Spaces').click();
  await editor.see('.debug-variables .monaco-list-row', 's1');
  await editor.page.mouse.move(0, 0);
  await editor.hover(lastLine, 2);
  await editor.see('.monaco-hover', 'INbolt');
  await editor.screenshot('docs/images/debugging.png');
});
