import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../driver/sandbox.js';
import { expectSaved, typeKeys, typeUntilClosed, typeUntilSuggested } from '../driver/typing.js';
import { openWorkbench, type Workbench } from '../driver/workbench.js';

const TUTORIAL = readFileSync(join(CHECKOUT, 'docs/tutorial.md'), 'utf8');
const PROGRAMS = [...TUTORIAL.matchAll(/^```klaim.*\n([^]*?)^```/gm)].map(([, text]) => text!);

/** Lines that end in the other kinds of word that the list offers, each beside a longer one. */
const OTHER_ENDINGS = `proc P(counts, count) {
  x = count
  y = true
  out(x)@self
  if y {
    return
  }
  nil
}
`;

const NAME = 'typed.klaim';

/** As a person does: the editor indents and closes a block, and the list is open when a line ends in a word. */
async function typeProgram(editor: Workbench, text: string) {
  const lines = text.split('\n').map((line) => line.trim());
  for (const [index, line] of lines.slice(0, -1).entries()) {
    const word = /\b[a-z]+$/.exec(line)?.[0];
    if (line === '}') await editor.press('ArrowDown', 'End');
    else if (word) await typeUntilSuggested(editor, line, word);
    else if (line.endsWith('{')) await typeUntilClosed(editor, line);
    else await typeKeys(editor, line);
    if (lines[index + 1] !== '}') await editor.press('Enter');
  }
}

test('the tutorial can be typed key by key', { timeout: 360_000 }, async () => {
  expect(PROGRAMS.length).toBeGreaterThan(5);
  const editor = await openWorkbench({ files: { [NAME]: '' } });
  await editor.openProgram(NAME);
  for (const text of [...PROGRAMS, OTHER_ENDINGS]) {
    await editor.press('ControlOrMeta+A', 'Delete');
    await typeProgram(editor, text);
    await expectSaved(editor, NAME, text);
  }

  // Enter still completes a word that is not whole.
  await editor.press('ControlOrMeta+A', 'Delete');
  await typeUntilSuggested(editor, 'newloc(pantry) out(1)@pa', 'pantry');
  await editor.press('Enter');
  await expectSaved(editor, NAME, 'newloc(pantry) out(1)@pantry');
});
