import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorkbench, type Workbench } from '../driver/workbench.js';

const CONSOLE = '.repl .monaco-list-row';

async function debugTo(editor: Workbench, name: string, line: number, statement: string) {
  await editor.openProgram(name);
  await editor.goTo(line);
  await editor.press('F9');
  await editor.see('.codicon-debug-breakpoint');
  await editor.runCommand('sKLAIM: Debug Program');
  await editor.seeStopAt(statement);
}

test('Restart runs the new modules, and ends cleanly at an error', async () => {
  const editor = await openWorkbench({
    files: {
      'main.klaim': 'newloc(s:service "./s.mjs")\nout(1)@s\nin(!a, !b)@s\nprint(a, b)\nlast = 6 * 7\n',
      's.mjs': 'import a from "./a.mjs"; import b from "./b.cjs"; export default () => [[a, b]];',
      'a.mjs': 'export default "old";',
      'b.cjs': 'module.exports = "stale";',
    },
  });
  await debugTo(editor, 'main.klaim', 5, 'last =');
  await editor.see(CONSOLE, 'old stale');
  writeFileSync(join(editor.folder, 'a.mjs'), 'export default "new";');
  writeFileSync(join(editor.folder, 'b.cjs'), 'module.exports = "fresh";');
  await editor.runCommand('Debug: Restart');
  await editor.see(CONSOLE, 'new fresh');
  await editor.seeStopAt('last =');

  await editor.goTo(4, 7);
  await editor.type('z');
  await editor.find('.debug-toolbar .codicon-debug-restart').click();
  await editor.see('.notification-toast', /main\.klaim:4: .*'za'/);
  await editor.seeNo('.debug-toolbar');
  await editor.screenshot('.cache/screenshots/restart-error.png');

  await editor.press('Escape');
  await editor.goTo(4, 7);
  await editor.press('Delete');
  await editor.seeNo('.squiggly-error');
  await editor.press('F5');
  await editor.seeStopAt('last =');
  await editor.press('F10');
  await editor.see('.debug-variables .monaco-list-row', /last\b.*42/);
  await editor.screenshot('.cache/screenshots/last-stop.png');
  await editor.press('F5');
  await editor.seeNo('.debug-toolbar');
});

test('Restart follows an edit of launch.json', async () => {
  const launchFile = (n: number) =>
    JSON.stringify({
      configurations: [{ type: 'klaim', request: 'launch', name: 'Mine', stopOnEntry: true, set: { n } }],
    });
  const editor = await openWorkbench({
    files: { '.vscode/launch.json': launchFile(1), 'main.klaim': 'out(n)@self\n' },
  });
  await editor.openProgram('main.klaim');
  await editor.press('F5');
  await editor.see('.debug-variables .monaco-list-row', /n\b.*"1"/);
  writeFileSync(join(editor.folder, '.vscode/launch.json'), launchFile(2));
  await editor.runCommand('Debug: Restart');
  await editor.see('.debug-variables .monaco-list-row', /n\b.*"2"/);
});

test('a new run shows its output, and replaces an old one of the same file', async () => {
  const editor = await openWorkbench({
    files: {
      'paused.klaim': 'print("before")\nprint("after")\n',
      'short.klaim': 'print("short", 6 * 7)\n',
      'pair.klaim': 'par n in [1, 2] {\n  print("child", n)\n}\n',
      'endless.klaim': 'print("edition", 1)\nwhile true { if inp(0)@self within 1h { } }\n',
    },
  });
  const run = () => editor.runCommand('sKLAIM: Run Program');
  await debugTo(editor, 'paused.klaim', 2, 'print("after")');
  await editor.openProgram('short.klaim');
  await run();
  await editor.see(CONSOLE, /short\.klaim has ended/);
  await editor.see(CONSOLE, 'short 42');
  await editor.screenshot('.cache/screenshots/second-program.png');

  // The editor stays with the new session when the process that it follows ends.
  await debugTo(editor, 'pair.klaim', 2, 'print("child", n)');
  await editor.press('F10');
  await editor.see('.debug-variables .monaco-list-row', /^n\b.*2/);
  await editor.press('Shift+F5');
  await editor.seeNo('.debug-call-stack .session', 'pair.klaim');

  await editor.openProgram('endless.klaim');
  await run();
  await editor.see(CONSOLE, 'edition 1');
  await editor.goTo(1, 19);
  await editor.type('0');
  await run();
  await editor.see(CONSOLE, 'edition 10');
  await expect
    .poll(() => editor.texts('.debug-call-stack .session .name'))
    .toEqual(['paused.klaim', 'endless.klaim']);
  await editor.screenshot('.cache/screenshots/replaced-run.png');

  await editor.press('Shift+F5');
  await editor.see(CONSOLE, 'before');
  await editor.find('.debug-toolbar .codicon-debug-continue:not(.disabled)').click();
  await editor.see(CONSOLE, 'after');
  await editor.seeNo('.debug-toolbar');
});
