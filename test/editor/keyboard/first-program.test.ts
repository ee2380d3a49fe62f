import { expect, test } from 'vitest';
import { openWorkbench } from '../driver/workbench.js';

test('a first program is squiggled, fixed, explained and stepped', async () => {
  const editor = await openWorkbench({ files: { 'first.klaim': '' } });
  await editor.openProgram('first.klaim');
  await editor.type('out("storm")@main in(!x)@main out(x)@s1');
  await editor.see('.statusbar-item[aria-label^="Errors: 3"]');
  await editor.see('.squiggly-error');

  await editor.goTo(1, 15);
  await editor.quickFix('Add newloc(main:sql)');
  await editor.see('.statusbar-item[aria-label^="Errors: 1"]');
  await editor.press('ControlOrMeta+Z');
  await editor.see('.statusbar-item[aria-label^="Errors: 3"]');
  await editor.goTo(1, 15);
  await editor.quickFix('Add all missing');
  await editor.seeNo('.squiggly-error');

  const line = (await editor.texts('.editor-instance .view-line')).length;
  await editor.hover(line, 20);
  await editor.see('.monaco-hover', /INbolt\(x,\smain\)/);
  await editor.screenshot('.cache/screenshots/hover.png');

  await editor.press('Escape', 'F9');
  await editor.see('.codicon-debug-breakpoint');
  await editor.press('F5');
  await editor.seeStopAt('out("storm")');
  await editor.see('.debug-variables .monaco-list-row', 'Variables');
  const variables = () => editor.texts('.debug-variables .monaco-list-row');
  expect(await variables()).not.toContainEqual(expect.stringMatching(/^x\b/));

  await editor.press('F10');
  await editor.see('.debug-call-stack .stack-frame', 'INbolt(x, main)');
  await editor.press('F10');
  await expect.poll(variables).toContainEqual(expect.stringMatching(/^x\b.*"storm"/));
});

test('F5 stops at a breakpoint in an untitled buffer', async () => {
  const editor = await openWorkbench({ settings: { 'files.defaultLanguage': 'klaim' } });
  await editor.runCommand('File: New Untitled Text File');
  await editor.see('.codelens-decoration', 'Run');
  await editor.type('n = 6 * 7;\nprint(n)');
  await editor.press('F9');
  await editor.see('.codicon-debug-breakpoint');
  await editor.press('F5');
  await editor.seeStopAt('print(n)');
  await editor.see('.debug-variables .monaco-list-row', /n\b.*42/);
  expect(await editor.texts('.tab')).toHaveLength(1);
});
