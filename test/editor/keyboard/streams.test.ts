import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../driver/sandbox.js';
import { TopologyView } from '../driver/topology-view.js';
import { typeKeys, typeUntilSuggested } from '../driver/typing.js';
import { openWorkbench } from '../driver/workbench.js';

const LENS = '.codelens-decoration a';
const ROW = '.quick-input-list .monaco-list-row';
const SUGGESTION = '.suggest-widget.visible .monaco-list-row';
const example = (path: string) => readFileSync(join(CHECKOUT, 'examples', path), 'utf8');

test('a stream job is typed with its columns, and its output opens beside it', async () => {
  const editor = await openWorkbench({
    files: { 'job.klaim': '', 'clicks.csv': example('data/clicks.csv'), 'sessions.csv': 'mine\n' },
  });
  const read = (name: string) => readFileSync(join(editor.folder, name), 'utf8');
  await editor.openFile('job.klaim');
  await typeKeys(editor, 'newloc(sessions:output(user, start, clicks))\n');
  await editor.see(LENS, 'Run');
  // A list that has opened stays through the space, so what it offers for the next word depends on this pause.
  await typeUntilSuggested(editor, 'on', 'on input');
  await typeUntilSuggested(editor, ' inp', 'on input');
  await editor.press('Enter');
  await editor.see(`${SUGGESTION}.focused`, 'Choose a file…');
  await editor.press('Enter');
  await editor.pickRow('Input for job.klaim', 'A file…');
  await editor.see(ROW, 'clicks.csv');
  await editor.answer('Input file for job.klaim', join(editor.folder, 'clicks.csv'));
  await editor.see(`${SUGGESTION}.focused`, 'user: u1');
  await editor.press('Enter');
  await typeUntilSuggested(editor, ', t', 'ts:time');
  await editor.press('Enter', 'ArrowRight');
  await typeKeys(editor, ' by ts late 5m');
  await editor.press('Escape', 'Escape', 'ArrowDown', 'End');
  await typeKeys(editor, 'update(user, !start from ts to start, !n from 0 to n + 1)@open \nsleep(30m)\n');
  await typeKeys(editor, 'if inp(user, start, n)@open { out(user, date(start), n)@sessions }');
  await editor.goTo(3, 64);
  await editor.quickFix('newloc(open:sql)');
  await editor.hover(3, 17);
  await editor.see('.monaco-hover', 'Reads ts of clicks.csv');
  await editor.press('Escape');

  await editor.press('ControlOrMeta+F5');
  await editor.see('.quick-input-title', "Output 'sessions' of job.klaim");
  await editor.see(`${ROW}.focused`, 'sessions-2.csv');
  await editor.press('Escape');
  await editor.seeNo('.quick-input-title');
  await editor.find(LENS, 'Run').click();
  await editor.see(`${ROW}.focused`, 'sessions-2.csv');
  await editor.press('Enter');
  await editor.see('.view-line', 'user,start,clicks');
  await editor.see(LENS, 'Options: clicks.csv, → sessions-2.csv');
  expect(read('sessions.csv')).toBe('mine\n');

  // VS Code saves the edit before the run.
  await editor.find('.view-line', 'user,start,clicks').click();
  await editor.type('edited');
  await editor.find(LENS, 'Run').click();
  await editor.see('.monaco-dialog-box', 'Replace sessions-2.csv?');
  expect(read('sessions-2.csv')).toContain('edited');
  await editor.press('Enter');
  await editor.seeNo('.view-line', 'edited');
  expect(await editor.texts('.tab')).toEqual(['job.klaim', 'sessions-2.csv']);
});

test('a followed stream shows its clock and rows in the debugger', async () => {
  const launch = {
    type: 'klaim',
    request: 'launch',
    name: 'Clicks',
    program: 'sessions.klaim',
    input: ['c*.csv'],
    output: 'rows.csv',
    follow: true,
  };
  const editor = await openWorkbench({
    files: {
      'sessions.klaim': example('sessions.klaim'),
      'clicks.csv': example('data/clicks.csv'),
      '.vscode/launch.json': JSON.stringify({ configurations: [launch] }),
    },
  });
  const rows = () => readFileSync(join(editor.folder, 'rows.csv'), 'utf8').trimEnd().split('\n').length - 1;
  await editor.page.setViewportSize({ width: 1500, height: 960 });
  await editor.openProgram('sessions.klaim');
  await editor.goTo(13, 33);
  await editor.press('Shift+F9');
  const view = await TopologyView.open(editor);
  await editor.press('F5');
  await editor.seeStopAt('out(user');
  await view.see('#clock', /Clock: 2027-01-01.*held/);
  await editor.press('F5');
  await view.see('.output', '1 row written');
  await editor.find('.debug-variables .monaco-list-row', 'Clock').click();
  await editor.see('.debug-variables .monaco-list-row', 'held records');
  expect(rows()).toBe(1);
  await editor.find('.debug-toolbar [aria-label^="Reverse"]').click();
  await view.see('.output', '0 rows written');
  expect(rows()).toBe(0);
  await editor.runCommand('Remove All Breakpoints');
  await editor.runCommand('Debug: Restart');
  await view.see('#summary', 'Running');
  await view.see('.output', /[1-9] rows? written/);
  expect(await editor.texts('.tab')).not.toContain('rows.csv');
  await editor.runCommand('Debug: Stop');
  await editor.see('.view-line', 'user,start,clicks');
});
