import { expect, test } from 'vitest';
import { TopologyView } from '../driver/topology-view.js';
import { openWalkthrough, takeStep } from '../driver/walkthrough.js';
import { openWorkbench } from '../driver/workbench.js';

const CONSOLE = '.repl .monaco-list-row';

test('the walkthrough keeps the program in sight, and F5 starts it from the view', async () => {
  const editor = await openWorkbench();
  const inSight = () => editor.texts('.tab.active');
  await openWalkthrough(editor);
  await editor.find('.getting-started-step .monaco-button', 'Open an Example').click();
  await editor.see('.quick-input-list .monaco-list-row.focused', 'service');
  await editor.press('Enter');
  await editor.see('.codelens-decoration', 'Run');

  await takeStep(editor, 'See its topology', 'Show Topology');
  const withView = (name: string) => [
    expect.any(String),
    expect.stringContaining(name),
    `Topology of ${name}`,
  ];
  await expect.poll(inSight).toEqual(withView('Untitled-1'));
  const view = new TopologyView(editor);
  await view.see('#summary', '4 components');
  await editor.screenshot('.cache/screenshots/walkthrough-topology.png');

  await editor.find('.tab', 'Topology of').click();
  await view.seeFocus();
  await editor.press('F5');
  await editor.answer('Value of x for Untitled-1', 'Storm');
  await editor.see(CONSOLE, 'Storm_3');
  await editor.seeNo('.debug-toolbar');

  await editor.find('.tab', 'Topology of').click();
  await takeStep(editor, 'Step back from a deadlock', 'Open the Philosophers');
  await expect.poll(inSight).toEqual(withView('Untitled-2'));
  await editor.press('F5');
  await editor.see('.exception-widget', /Deadlock[^]* Untitled-2:\d+: Philosopher/);
  await editor.screenshot('.cache/screenshots/walkthrough-deadlock.png');

  await editor.runCommand('Debug Console: Focus on Debug Console View');
  await editor.see('.repl .monaco-editor.focused');
  await editor.type('out("fork", 1)@table\n');
  await editor.see(CONSOLE, 'put <"fork", 1> at table');
  await editor.see('.debug-call-stack .thread', /Philosopher\(0\)\s*The run can go on/i);
  await editor.seeNo('.exception-widget');
});
