import { expect, test } from 'vitest';
import { TopologyView } from '../driver/topology-view.js';
import { openWalkthrough, takeStep } from '../driver/walkthrough.js';
import { openWorkbench } from '../driver/workbench.js';

const PROGRAM = 'newloc(box)\nout("<img src=x>")@box\nin(!x)@box\nprint(x)\n';

test('the view and the source lead to each other, through edits', async ({ annotate }) => {
  const long = Array.from({ length: 500 }, (_, index) => `out(${index})@self\n`).join('');
  const editor = await openWorkbench({
    theme: 'Default Light Modern',
    files: { 'box.klaim': PROGRAM, 'long.klaim': long },
  });
  await editor.openProgram('box.klaim');
  await editor.find('.codelens-decoration a', 'Topology').click();
  const view = new TopologyView(editor);
  await view.part('OUTspout("<img src=x>", box)').waitFor();
  expect(await view.frame.locator('img').count()).toBe(0);

  await editor.goTo(3, 2);
  await view.see('.component.selected', 'INbolt(x, box)');
  await view.part('PRINTbolt(x)').click();
  await editor.seeCursor(4, 1);

  const before = await view.placeOf('INbolt');
  await editor.goTo(5);
  await editor.type('out(2)@');
  await view.see('#notice', /Line \d has an error/);
  expect(await view.placeOf('INbolt')).toEqual(before);
  await editor.type('box ');
  await view.see('.component.selected', 'OUTbolt(2, box)');
  await view.seeTexts('#notice', ['']);
  expect(await view.placeOf('INbolt')).toEqual(before);

  await editor.runCommand('sKLAIM: Show Topology');
  await view.seeFocus();
  await editor.press('+');
  await expect.poll(async () => (await view.placeOf('INbolt')).width).toBeGreaterThan(before.width);
  await editor.press('0', 'Home', 'ArrowDown', 'ArrowRight');
  await view.see('.location:focus', 'put by 0 and 3; taken by 1');
  await editor.screenshot('.cache/screenshots/topology-light.png');
  await editor.press('Enter');
  await editor.seeCursor(1, 1);

  await editor.openProgram('long.klaim');
  await view.see('#summary', '500 components');
  await editor.goTo(400);
  await view.see('.component.selected', 'OUTbolt(399, self)');
  await expect.poll(async () => (await view.placeOf('OUTbolt(399,')).y).toBeLessThan(760);
  await annotate(`Panning 500 components: ${await view.frameTimeWhilePanning()} ms a frame`);
});

test('the philosophers are followed to their deadlock and back', async () => {
  const editor = await openWorkbench({ folder: 'examples' });
  await editor.openProgram('philosophers-deadlock.klaim');
  await editor.press('F5');
  await editor.seeStopAt('in("fork", right)');
  await editor.see('.editor-instance .view-line', /@table.*right\s=\s\d/);

  const view = await TopologyView.open(editor);
  await view.part(/^INbolt\("fork", right, table\).*Stopped here\. 0 ready, 5 waiting/).waitFor();
  await view.seeTexts('#processes li', Array(5).fill(expect.stringMatching(/Philosopher.* waits for/)));
  await view.part(/^table.*empty/).waitFor();
  await view.seeTexts('.row.taken.latest text', [expect.stringContaining('<"fork", 4>')]);

  const stepBack = editor.find('.debug-toolbar .codicon-debug-step-back:not(.disabled)');
  await stepBack.click();
  await view.part(/^INbolt\("fork", right, table\).*Stopped here\. 5 ready, 0 waiting/).waitFor();
  await editor.see('.debug-call-stack', 'Paused on step');
  await stepBack.click();
  await editor.seeStopAt('in("fork", left)');
  await view.see('.component.current', 'INbolt("fork", left, table)');
  await view.part(/^table.*5 tuples\. <"fork", 0>.*\+ <"fork", 4>/).waitFor();
  await view.seeTexts('#summary', ['Paused · 5 ready']);
  await editor.screenshot('.cache/screenshots/topology-dark.png');

  await editor.press('Shift+F5');
  await view.see('#summary', '12 components');
  await view.seeTexts('.overlay', []);
});

test('fresh locations are listed by name, and the view outlives a reload', async () => {
  const editor = await openWorkbench({ folder: 'examples', theme: 'Default Light Modern' });
  await editor.openProgram('ring-election.klaim');
  const view = await TopologyView.open(editor);
  await editor.goTo(28);
  await editor.press('F9');
  await editor.see('.codicon-debug-breakpoint');
  await editor.press('F5');
  await editor.seeStopAt('out("vote", ids[i])');
  await editor.press('F10');
  await view.part(/^any location.*node#\S+\. \+ <"vote", 4>/).waitFor();
  await editor.screenshot('.cache/screenshots/topology-any-location.png');

  await editor.press('Shift+F5');
  await editor.seeNo('.debug-toolbar');
  await Promise.all([editor.page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
  await view.see('#summary', '19 components');
});

test('a failed tuple goes back to its spout, and a restart runs the edited buffer', async () => {
  const editor = await openWorkbench({ theme: 'Default High Contrast' });
  await openWalkthrough(editor);
  await takeStep(editor, 'Fail a tuple', 'Open the Replay Example');
  await editor.see('.codelens-decoration', 'Run');
  await editor.screenshot('.cache/screenshots/walkthrough.png');
  await editor.runCommand('View: Close Editors in Other Groups');

  const view = await TopologyView.open(editor);
  await editor.goTo(15);
  await editor.press('F9');
  await editor.see('.codicon-debug-breakpoint');
  await editor.press('F5');
  await editor.seeStopAt('out(x)@c');
  await view.see('.component.current', 'OUTbolt(x, c)');

  const fail = editor.find('.debug-toolbar [aria-label="Fail This Tuple"]:not(.disabled)');
  await fail.click();
  await editor.seeStopAt('out("t1")@a');
  await editor.see('.exception-widget', /The tuple of main failed on line 15[^]*OUTspout emits root 1 again/);
  await view.see('.component.current', 'OUTspout');
  await view.part(/^OUTbolt\(x, c\).*0 acked, 1 failed/).waitFor();
  await view.seeTexts('#summary', ['Paused · 1 ready · 1 failed']);
  await editor.screenshot('.cache/screenshots/topology-high-contrast.png');
  await fail.click();
  await editor.see('.notification-toast', 'Only a tuple on its way to a bolt can be failed');

  await editor.goTo(12, 8);
  await editor.type('0');
  await view.see('#notice', 'The program has changed since this run began');
  await editor.runCommand('Debug: Restart');
  await view.part(/^b, .*<"t10">/).waitFor();
});
