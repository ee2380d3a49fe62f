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

test('a run is kept in SQLite, and an edit is offered the upgrade', async () => {
  const launch = { type: 'klaim', request: 'launch', name: 'Stored', program: '${file}', db: 'run.db' };
  const files = {
    'job.klaim': 'print("stored", 6 * 7)\nsleep(1h)\n',
    '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
  };
  const editor = await openWorkbench({ files });
  const restartWith = async (first: string, last: string): Promise<void> => {
    await editor.find('.view-line', 'sleep').click();
    await editor.press('Control+Home');
    await editor.type(first);
    await editor.press('Control+End');
    await editor.type(last);
    await editor.press('Control+Shift+F5');
    await editor.see('.monaco-dialog-box', 'Upgrade the run in run.db?');
  };
  await editor.openProgram('job.klaim');
  await editor.press('F5');
  await editor.see('.repl .monaco-list-row', 'stored 42');

  await restartWith('', 'x = 1 ');
  await editor.press('Enter');
  await editor.see('.repl .monaco-list-row', '1 from line 2 to line 2');

  // The sleeper has no y.
  await restartWith('y = 1 ', 'x = y ');
  await editor.press('Escape');
  await editor.seeNo('.debug-toolbar');
  await editor.press('F5');
  await editor.see('.monaco-dialog-box', 'holds a run of another program');
  await editor.press('Enter');
  await editor.see('.notification-toast', 'The upgrade is refused');
  await editor.see('.repl .monaco-list-row', 'The upgrade is refused');
  await editor.seeNo('.debug-toolbar');
});
