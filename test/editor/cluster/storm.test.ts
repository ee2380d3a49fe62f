import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorkbench } from '../driver/workbench.js';

const TERMINAL = '.xterm-rows';
const PROGRAM = `newloc(counts)
newloc(rows:output(word, n))
on input(word) { update(word, !n from 0 to n + 1)@counts }
on end { while inp(!word, !n)@counts { out(word, n)@rows } print("counted") }
`;

test('Run on Storm comes to its result', async () => {
  const database = new URL(process.env.KLAIM_POSTGRES!);
  const { password } = database;
  database.password = '';
  const editor = await openWorkbench({
    files: { 'count.klaim': PROGRAM, 'words.txt': 'ash\nelm\nelm\n' },
    settings: { 'klaim.storm.nimbus': process.env.KLAIM_NIMBUS, 'klaim.storm.database': database.href },
  });
  writeFileSync(join(editor.folder, '../.pgpass'), `*:*:*:*:${password}\n`, { mode: 0o600 });
  editor.page.setDefaultTimeout(120_000);
  await editor.openProgram('count.klaim');
  await editor.runCommand('sKLAIM: Run on Storm');
  await editor.pickRow('Input for count.klaim', 'Several files');
  await editor.answer('Input files for count.klaim', '*.txt');
  await editor.pickRow("Output 'rows'", 'rows.csv');
  await editor.see(TERMINAL, /counted\s*\[ended with status 0\]/);
  await editor.see('.view-line', 'elm,2');
  const rows = readFileSync(join(editor.folder, 'rows.csv'), 'utf8');
  expect(rows.trim().split('\n').sort()).toEqual(['ash,1', 'elm,2', 'word,n']);
});
