import { expect, test } from 'vitest';
import { openWorkbench } from '../driver/workbench.js';

test('an untrusted workspace edits but refuses to run', async () => {
  const editor = await openWorkbench({ trusted: false, files: { 'risky.klaim': 'out(1)@main\n' } });
  await editor.see('.statusbar-item', 'Restricted Mode');
  await editor.openProgram('risky.klaim');
  await editor.see('.squiggly-error');
  await editor.goTo(1, 9);
  await editor.quickFix('Add newloc(main:sql)');
  await editor.seeNo('.squiggly-error');

  await editor.runCommand('sKLAIM: Run Program');
  await editor.see('.notification-toast', 'Trust this workspace to run sKLAIM programs');
  await editor.press('F5');
  await editor.see('.monaco-dialog-box', 'trust');
  expect(await editor.texts('.repl .monaco-list-row')).toEqual([]);
});

test('F5 on a program with an error jumps to it', async () => {
  const editor = await openWorkbench({ files: { 'broken.klaim': 'print(1)\nout(1)@nowhere\n' } });
  await editor.openProgram('broken.klaim');
  await editor.see('.squiggly-error');
  await editor.press('F5');
  await editor.see(
    '.notification-toast',
    "broken.klaim has an error on line 2. There is no location 'nowhere'",
  );
  await editor.seeCursor(2, 8);
  expect(await editor.texts('.monaco-dialog-box')).toEqual([]);
});
