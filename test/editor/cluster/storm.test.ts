import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTopic, produce, topicUrl } from '../../../scripts/cluster/topics.mjs';
import { openWorkbench } from '../driver/workbench.js';

const TERMINAL = '.xterm-rows';
const PROGRAM = `newloc(counts)
newloc(rows:output(word, n))
on input(word) per word { update(word, !n from 0 to n + 1)@counts }
`;
const ENDING = 'on end { while inp(!word, !n)@counts { out(word, n)@rows } print("counted") }';

test(
  'a run on Storm is detached, stopped, upgraded and followed to its result',
  { timeout: 360_000 },
  async () => {
    const database = new URL(process.env.KLAIM_POSTGRES!);
    const { password } = database;
    database.password = '';
    const [editor, topic] = await Promise.all([
      openWorkbench({
        files: { 'word count.klaim': PROGRAM },
        settings: { 'klaim.storm.nimbus': process.env.KLAIM_NIMBUS, 'klaim.storm.database': database.href },
      }),
      createTopic(1),
    ]);
    // The editor's home is the folder above its workspace.
    writeFileSync(join(editor.folder, '../.pgpass'), `*:*:*:*:${password}\n`, { mode: 0o600 });
    editor.page.setDefaultTimeout(120_000);
    const setFollow = async (answer: string) => {
      await editor.runCommand('sKLAIM: Set Options…');
      await editor.pickRow('Options of', 'Follow');
      await editor.pickRow('Follow the input', answer);
      await editor.see('.quick-input-title', 'Options of');
      await editor.press('Escape');
    };

    await editor.openProgram('word count.klaim');
    await setFollow('Yes');
    await editor.runCommand('sKLAIM: Run on Storm and Detach');
    await editor.pickRow('Input for word count.klaim', 'A Kafka topic…');
    await editor.answer('Topic for word count.klaim', topicUrl(topic));
    await editor.see(TERMINAL, /goes on running on Storm.*\[ended with status 0\]/);
    await editor.runCommand('sKLAIM: Stop on Storm…');
    await editor.see('.quick-input-title', 'Run to stop');
    await editor.press('Enter');
    await editor.see(TERMINAL, /Stopped word_count\..*\[ended with status 0\]/);

    await produce(topic, [{ word: 'ash' }, { word: 'elm' }, { word: 'elm' }]);
    await editor.openProgram('word count.klaim');
    await editor.goTo(4);
    await editor.type(ENDING);
    await setFollow('No');
    await editor.runCommand('sKLAIM: Run on Storm');
    await editor.pickRow('Input for word count.klaim', topic);
    await editor.pickRow("Output 'rows'", 'rows.csv');
    await editor.see('.monaco-dialog-box', 'holds a run of another program');
    await editor.screenshot('.cache/screenshots/storm-upgrade.png');
    await editor.press('Enter');
    await editor.see(TERMINAL, /Upgraded.*counted\s*\[ended with status 0\]/);
    await editor.see('.view-line', 'elm,2');
    const rows = readFileSync(join(editor.folder, 'rows.csv'), 'utf8');
    expect(rows.trim().split('\n').sort()).toEqual(['ash,1', 'elm,2', 'word,n']);
  },
);
