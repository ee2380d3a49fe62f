import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { onTestFinished, test } from 'vitest';
import { openWorkbench } from '../driver/workbench.js';

test('Run on Storm asks for what it lacks, and shows what the command says', async () => {
  const editor = await openWorkbench({ files: { 'job.klaim': 'out(x)@self\n' } });
  await editor.openProgram('job.klaim');
  await editor.runCommand('sKLAIM: Run on Storm');
  const hangsUp = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void hangsUp.close());
  await once(hangsUp, 'listening');
  const address = `127.0.0.1:${(hangsUp.address() as AddressInfo).port}`;
  await editor.answer('Nimbus of the Storm cluster', address);
  await editor.answer('PostgreSQL database for the run', `postgres://klaim@${address}/none`);
  await editor.answer('Value of x', '${x} "quoted"');
  await editor.see('.xterm-rows', `Cannot use the schema job at postgres://${address}/none`);
  await editor.see('.xterm-rows', 'ended with status 2');
});

test('the installed extension keeps a run in SQLite', async () => {
  const launch = { type: 'klaim', request: 'launch', name: 'Stored', program: '${file}', db: 'run.db' };
  const files = {
    'job.klaim': 'print("stored", 6 * 7)\n',
    '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
  };
  const editor = await openWorkbench({ files });
  await editor.openProgram('job.klaim');
  await editor.press('F5');
  await editor.see('.repl .monaco-list-row', 'stored 42');
  await editor.runCommand('View: Show Explorer');
  await editor.see('.explorer-folders-view .monaco-list-row', 'run.db');
});

test('Restart after an edit offers to upgrade the stored run', async () => {
  const launch = { type: 'klaim', request: 'launch', name: 'Stored', program: '${file}', db: 'run.db' };
  const files = {
    'job.klaim': 'print("begun")\nsleep(1h)\n',
    '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
  };
  const editor = await openWorkbench({ files });
  await editor.openProgram('job.klaim');
  await editor.press('F5');
  await editor.see('.repl .monaco-list-row', 'begun');
  await editor.find('.view-line', 'begun').click();
  await editor.press('Control+End');
  await editor.type('x = 1');
  await editor.press('Control+Shift+F5');
  await editor.see('.monaco-dialog-box', 'Upgrade the run in run.db?');
  await editor.screenshot('.cache/screenshots/upgrade-question.png');
  await editor.press('Escape');
  await editor.seeNo('.debug-toolbar');

  await editor.press('F5');
  await editor.see('.monaco-dialog-box', 'holds a run of another program');
  await editor.press('Enter');
  await editor.see('.repl .monaco-list-row', '1 from line 2 to line 2');
});
