import { join } from 'node:path';
import { test } from 'vitest';
import { TopologyView } from '../driver/topology-view.js';
import { openWorkbench } from '../driver/workbench.js';

test('the sessions job under event time', async () => {
  const editor = await openWorkbench({
    folder: 'examples',
    settings: {
      'window.title': '${activeEditorShort}',
      'debug.toolBarLocation': 'commandCenter',
      'debug.inlineValues': 'off',
      'editor.wordWrap': 'on',
    },
  });
  await editor.page.setViewportSize({ width: 1500, height: 760 });
  await editor.openProgram('sessions.klaim');
  await editor.goTo(13, 33);
  await editor.press('Shift+F9');
  const view = await TopologyView.open(editor);
  await editor.press('F5');
  await editor.pickRow('Input for', 'A file…');
  await editor.see('.quick-input-list .monaco-list-row', 'data');
  await editor.input.fill(`${editor.folder}/data/`);
  await editor.see('.quick-input-list .monaco-list-row', 'clicks.csv');
  await editor.answer('Input file', join(editor.folder, 'data/clicks.csv'));
  await editor.see('.quick-input-list .monaco-list-row.focused', 'sessions.csv');
  await editor.press('Enter');
  await editor.seeStopAt('out(user');
  await editor.press('F5');
  await view.see('.output', '1 row written');
  await editor.runCommand('View: Toggle Panel Visibility');
  await editor.seeNo('.part.panel');
  for (const pane of ['Watch', 'Call Stack']) await editor.find('.pane-header .title', pane).click();
  await editor.find('.debug-variables .monaco-list-row', 'Clock').click();
  await editor.see('.debug-variables .monaco-list-row', 'held records');
  await editor.page.mouse.move(0, 0);
  await editor.screenshot('docs/images/streams.png');
});
