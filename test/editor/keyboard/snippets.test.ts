import { test } from 'vitest';
import { expectSaved, typeKeys, typeUntilSuggested } from '../driver/typing.js';
import { openWorkbench } from '../driver/workbench.js';

test('values typed into a snippet stay as typed, and Format says why it leaves a broken text', async () => {
  const editor = await openWorkbench({ files: { 'snippets.klaim': '' } });
  await editor.openProgram('snippets.klaim');
  const fillIn = async (word: string, ...parts: string[]) => {
    await typeUntilSuggested(editor, word, word);
    for (const part of parts) {
      await editor.press('Tab');
      await typeKeys(editor, part);
    }
  };

  await fillIn('for', 'k', '[2, 1]', '');
  await fillIn('update', '"hits"', 'seen', '[]', 'seen + [1]', 'self');
  await expectSaved(
    editor,
    'snippets.klaim',
    'for k in [2, 1] {\n  update("hits", !seen from [] to seen + [1])@self\n}',
  );

  await typeKeys(editor, ' )');
  await editor.runCommand('Format Document');
  await editor.see('.notification-toast', 'The program is not formatted, since line 2 has a syntax error.');
});
