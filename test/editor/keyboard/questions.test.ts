import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorkbench } from '../driver/workbench.js';

test('F5 on the service example asks for x, and remembers the answer', async () => {
  const editor = await openWorkbench({ folder: 'examples' });
  await editor.openProgram('service.klaim');
  await editor.press('F5');
  await editor.answer('Value of x', '${workspaceFolder}');
  await editor.see('.repl .monaco-list-row', '${workspaceFolder}_3');
  await editor.seeNo('.debug-toolbar');

  await editor.runCommand('sKLAIM: Run Program');
  await editor.see('.quick-input-title', 'Value of x');
  expect(await editor.input.inputValue()).toBe('${workspaceFolder}');
  await editor.press('Escape');
  await editor.seeNo('.quick-input-title');

  // A dialog or a session left by the cancelled launch would be in the way of this one.
  await editor.find('.codelens-decoration a', 'Run').click();
  await editor.answer('Value of x', 'Storm');
  await editor.see('.repl .monaco-list-row', 'Storm_3');
  expect(await editor.texts('.notification-toast, .monaco-dialog-box')).toEqual([]);
});

test('the Run button asks for a missing input file', async () => {
  const editor = await openWorkbench({
    theme: 'Default Light Modern',
    files: {
      'shout.klaim': 'on input(line) {\n  print(upper(line))\n}\n',
      '${cwd}.txt': 'quiet words\n',
      'a.log': 'more words\n',
    },
  });
  const file = join(editor.folder, '${cwd}.txt');
  const runButton = editor.find('.editor-actions [aria-label^="Run Program"]');
  await editor.openProgram('shout.klaim');
  await runButton.click();
  await editor.pickRow('Input for shout.klaim', 'A file…');
  await editor.see('.quick-input-list .monaco-list-row', '${cwd}.txt');
  await editor.answer('Input file for shout.klaim', file);
  await editor.see('.repl .monaco-list-row', 'QUIET WORDS');
  await editor.seeNo('.debug-toolbar');

  await runButton.click();
  await editor.see('.quick-input-list .monaco-list-row.focused', /\$\{cwd\}\.txt\s*as before/);
  await editor.pickRow('Input for shout.klaim', 'Several files or a glob…');
  await editor.answer('Input files for shout.klaim', '*.log; *.txt');
  await editor.see('.repl .monaco-list-row', 'MORE WORDS');
});
