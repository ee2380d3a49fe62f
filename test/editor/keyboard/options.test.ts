import { expect, test } from 'vitest';
import { openWorkbench, type Workbench } from '../driver/workbench.js';

const LENS = '.codelens-decoration a';
const ROW = '.quick-input-list .monaco-list-row';
const OUTPUT = '.repl .monaco-list-row';
const GREET = 'param word = "hi"\nparam n = 1\non input(line) { print("<" + word + ">", n, line) }\n';
const LAUNCH = {
  type: 'klaim',
  request: 'launch',
  name: 'Two',
  program: '${workspaceFolder}/greet.klaim',
  set: { n: 2 },
  input: 'a.txt',
};

async function change(editor: Workbench, label: string, title: string, text: string) {
  await editor.pickRow('Options of', label);
  await editor.answer(title, text);
}

async function closeList(editor: Workbench) {
  await editor.see('.quick-input-title', 'Options of');
  await editor.press('Escape');
  await editor.seeNo('.quick-input-title');
}

test('options are set beside Run, go before launch.json, and follow their file', async () => {
  const editor = await openWorkbench({
    files: {
      'greet.klaim': GREET,
      'a.txt': 'ada\n',
      'b.txt': 'bob\n',
      '.vscode/launch.json': JSON.stringify({ configurations: [LAUNCH] }),
    },
  });
  await editor.openProgram('greet.klaim');
  await editor.find(LENS, 'Options: “Two”').click();
  await editor.see(ROW, /n\s*= 2 from “Two”/);
  await change(editor, 'word', 'Value of word', '');
  await editor.pickRow('Options of', 'Input');
  await editor.pickRow('Input for', 'A file…');
  await expect.poll(() => editor.input.inputValue()).toBe(`${editor.folder}/a.txt`);
  await editor.see(ROW, 'b.txt');
  await editor.answer('Input file for', `${editor.folder}/b.txt`);
  await editor.pickRow('Options of', 'Seed');
  await editor.see('.quick-input-title', 'Seed for');
  await editor.type('-1');
  await editor.see('.quick-input-message', 'The seed must be a whole number');
  await editor.answer('Seed for', '7');
  await change(editor, 'Database', 'Database for', 'postgres://ada:hunter2@127.0.0.1:1/runs');
  await editor.see(ROW, 'postgres://ada@127.0.0.1:1/runs');
  await editor.screenshot('.cache/screenshots/options-list.png');
  await closeList(editor);
  await editor.see(LENS, 'Options: word = "", b.txt, seed 7, PostgreSQL, “Two”');
  expect(await editor.page.content()).not.toContain('hunter2');
  await editor.screenshot('.cache/screenshots/options-lens.png');
  await editor.find(LENS, 'Options').click();
  await editor.pickRow('Options of', 'Reset…');
  await editor.pickRow('Reset options of', 'Database');
  await closeList(editor);

  await editor.goTo(3, 18);
  await editor.press('F9', 'F5');
  await editor.seeStopAt('print(');
  await editor.runCommand('sKLAIM: Set Options…');
  await change(editor, 'word', 'Value of word', '$(zap)${cwd}');
  await closeList(editor);
  await editor.see(LENS, 'word = $\u200B(zap)${cwd}');
  await editor.press('F9', 'ControlOrMeta+Shift+F5');
  await editor.see(OUTPUT, '<$(zap)${cwd}> 2 bob');

  await editor.seeNo('.debug-toolbar');
  await editor.press('ControlOrMeta+Shift+E');
  await editor.see('.explorer-folders-view .monaco-list-row.focused', 'greet.klaim');
  await editor.press('F2');
  await editor.see('.explorer-folders-view input');
  await editor.type('hello');
  await editor.press('Enter');
  await editor.see('.tab.active', 'hello.klaim');
  await editor.see(LENS, /b\.txt, seed 7$/);
  await Promise.all([editor.page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
  await editor.see(LENS, /b\.txt, seed 7$/);

  // The remembered `word` now names no param.
  await editor.find('.view-line').click();
  await editor.press('ControlOrMeta+A');
  await editor.type('on input(line) { print(upper(line)) }');
  await editor.see(LENS, 'Options: b.txt, seed 7');
  await editor.find(LENS, 'Run').click();
  await editor.see(OUTPUT, 'BOB');
  await editor.runCommand('sKLAIM: Set Options…');
  await editor.see(ROW, /word\s*is gone/);
  await editor.pickRow('Options of', 'Reset…');
  await editor.pickRow('Reset options of', 'All options');
  await closeList(editor);
  await editor.see(LENS, /Options$/);
});
