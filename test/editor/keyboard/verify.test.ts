import { test } from 'vitest';
import { TopologyView } from '../driver/topology-view.js';
import { openWorkbench } from '../driver/workbench.js';

const TOAST = '.notification-list-item';
const RACE = 'param name\npar { out(name)@self }\nout("mine")@self\nin(!x)@self\nassert(x == "mine")\n';

test('Verify marks a counterexample, which opens in the debugger', async () => {
  const editor = await openWorkbench({ files: { 'race.klaim': RACE } });
  await editor.openProgram('race.klaim');
  await editor.find('.codelens-decoration a', 'Verify').click();
  await editor.answer('Value of name', '${workspaceFolder}');
  await editor.see(TOAST, 'race.klaim can fail on line 5');
  await editor.hover(5, 2);
  await editor.see('.monaco-hover', /A run can fail here[^]*takes <"\$\{workspaceFolder\}">/);
  await editor.screenshot('.cache/screenshots/verify-diagnostic.png');

  await editor.press('Escape');
  await editor.quickFix('Step through the counterexample in the debugger');
  await editor.seeStopAt('par {');
  await new TopologyView(editor).part(/Stopped here/).waitFor();
  await editor.find('.debug-toolbar .codicon-debug-step-over:not(.disabled)').click();
  await editor.seeStopAt('out("mine")');
  await editor.find('.debug-toolbar .codicon-debug-step-back:not(.disabled)').click();
  await editor.seeStopAt('par {');
  await editor.find('.debug-toolbar .codicon-debug-continue:not(.disabled)').click();
  await editor.seeStopAt('assert(');
  await editor.see('.debug-variables', /x\s*=\s*"\$\{workspaceFolder\}"/);

  await editor.goTo(5, 8);
  await editor.type('x == x or ');
  await editor.runCommand('Debug: Restart');
  await editor.see('.repl .monaco-list-row', 'it runs without the counterexample');
  await editor.seeNo('.debug-toolbar');

  await editor.runCommand('Notifications: Show Notifications');
  await editor.find(TOAST, 'can fail on line 5').click();
  await editor.find(`${TOAST} .monaco-button`, 'Open in Debugger').click();
  await editor.see(TOAST, 'The counterexample is gone, since race.klaim has been edited');
});

test('Verify shows its progress, can be cancelled, and says when all is well', async () => {
  const endless =
    'par k in range(0, 30) { while true { out(k)@self in(k)@self read(_)@self } } out(99)@self\n';
  const editor = await openWorkbench({
    files: { 'endless.klaim': endless, 'fine.klaim': 'out(1)@self\nin(1)@self\n' },
  });
  await editor.openProgram('endless.klaim');
  await editor.runCommand('sKLAIM: Verify Program');
  await editor.see(TOAST, /Verifying endless\.klaim: [\d,]+ states/);
  await editor.find(`${TOAST} .monaco-button`, 'Cancel').click();
  await editor.seeNo(TOAST, 'Verifying');

  await editor.openProgram('fine.klaim');
  await editor.runCommand('sKLAIM: Verify Program');
  await editor.see(TOAST, 'fine.klaim is verified');
});
