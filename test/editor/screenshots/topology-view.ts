import { test } from 'vitest';
import { TopologyView } from '../driver/topology-view.js';
import { openWorkbench } from '../driver/workbench.js';

test('the deadlocked philosophers in the topology view', async () => {
  const editor = await openWorkbench({
    folder: 'examples',
    settings: {
      'window.title': '${activeEditorShort}',
      'debug.toolBarLocation': 'commandCenter',
      'editor.wordWrap': 'on',
    },
  });
  await editor.page.setViewportSize({ width: 1500, height: 960 });
  await editor.openProgram('philosophers-deadlock.klaim');
  const view = await TopologyView.open(editor);
  await editor.press('F5');
  await editor.seeStopAt('in("fork", right)');
  await view.see('.badge', '5 waiting');
  await editor.runCommand('View: Toggle Panel Visibility');
  await editor.seeNo('.part.panel');
  await editor.see('.debug-variables .monaco-list-row', 'right');
  await editor.find('.exception-widget .action-label').click();
  await editor.seeNo('.exception-widget');
  await editor.page.mouse.move(700, 300);
  await editor.page.mouse.wheel(0, -1000);
  await editor.see('.codelens-decoration', 'Topology');
  await editor.page.mouse.move(0, 0);
  await editor.see('.debug-call-stack .stack-frame', 'CALLbolt');
  await editor.screenshot('docs/images/topology-view.png');
});
