import { expect, test } from 'vitest';
import { createTopic, produce, topicUrl } from '../../../scripts/cluster/topics.mjs';
import { openWorkbench } from '../driver/workbench.js';

const LENS = '.codelens-decoration a';
const CONSOLE = '.repl .monaco-list-row';
const VARIABLE = '.debug-variables .monaco-list-row';
const PROGRAM = `on input(word) {
  loud = upper(word)
  print(loud)
  assert(word != "oak", "no oaks")
}
`;

test('a program is debugged and verified with a topic for its input', async () => {
  const url = topicUrl('trees');
  const launch = { type: 'klaim', request: 'launch', name: 'Trees', program: 'trees.klaim', input: url };
  const files = {
    'asked.klaim': PROGRAM,
    'trees.klaim': PROGRAM,
    '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
  };
  const [editor] = await Promise.all([
    openWorkbench({ files }),
    createTopic(1, 'trees').then((topic) => produce(topic, [{ word: 'ash' }, { word: 'elm' }])),
  ]);
  await editor.openProgram('asked.klaim');
  await editor.runCommand('sKLAIM: Debug Program');
  await editor.pickRow('Input for asked.klaim', 'A Kafka topic…');
  await editor.see('.quick-input-title', 'Topic for');
  await editor.type(url.replace('//', '//ada:hunter2@'));
  await editor.press('Enter');
  await editor.see('.quick-input-message', 'Leave out the user and the password');
  await editor.answer('Topic for asked.klaim', topicUrl('tres'));
  await editor.see('.monaco-dialog-box', "there is no topic 'tres'");
  await editor.press('Escape');

  await editor.runCommand('sKLAIM: Set Options…');
  await editor.pickRow('Options of', 'Input');
  await editor.pickRow('Input for asked.klaim', 'A Kafka topic…');
  await editor.answer('Topic for asked.klaim', url);
  await editor.see('.quick-input-list .monaco-list-row', url);
  await editor.press('Escape');
  await editor.see(LENS, 'Options: topic trees');
  await editor.goTo(2);
  await editor.press('F9');
  await editor.runCommand('sKLAIM: Debug Program');
  await editor.seeStopAt('upper(word)');
  await editor.see(VARIABLE, /"ash"/);
  await editor.press('F10');
  await editor.see(VARIABLE, /"ASH"/);
  await editor.find('.debug-toolbar [aria-label^="Step Back"]').click();
  await editor.seeNo(VARIABLE, /"ASH"/);
  await editor.seeStopAt('upper(word)');
  await editor.press('F5');
  await editor.see(VARIABLE, /"elm"/);
  await editor.press('ControlOrMeta+Shift+F5');
  await editor.see(VARIABLE, /"ash"/);
  await editor.runCommand('Remove All Breakpoints');
  await editor.press('F5');
  await editor.see(CONSOLE, /ELM/);
  await editor.seeNo('.debug-toolbar');

  await produce('trees', [{ word: 'oak' }]);
  await editor.openProgram('trees.klaim');
  await editor.see(LENS, 'Options: “Trees”');
  await editor.runCommand('sKLAIM: Verify Program');
  await editor.see('.notification-toast', 'no oaks');
  expect(await editor.page.content()).not.toContain('hunter2');
});
