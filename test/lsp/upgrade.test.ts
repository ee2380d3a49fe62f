import { expect, test } from 'vitest';
import { analyseText } from '../../server/src/language/analysis.js';
import { completionsAt } from '../../server/src/lsp/completion/complete.js';
import { formatProgram } from '../../server/src/lsp/formatter.js';
import { hoverAt } from '../../server/src/lsp/hover.js';
import { renameAt } from '../../server/src/lsp/rename.js';
import { foldsOf, outlineOf } from '../../server/src/lsp/structure.js';
import { applied, atCursor } from '../support/editor.js';

const TEXT = 'on upgrade {\n  in("n", !v)@self\n  out("n", v, 0)@self\n}\n';
const at = (part) => atCursor(TEXT.replace(part.replace('▮', ''), part));
const labels = (text) => completionsAt(...atCursor(text)).map(({ label }) => label);

test.for([
  ['▮upgrade', 'converts the tuples of a stored run'],
  ['▮in(', 'Before: nothing, as the upgrade begins here'],
  ['▮out', 'After: the upgrade is done'],
  ['!▮v', 'the hashmap of `on upgrade`'],
])('the hover at %s', ([part, words]) => {
  expect(hoverAt(...at(part)).contents.value).toContain(words);
});

test('completion offers it, and in it only what it may use', () => {
  expect(labels('on ▮')).toContain('upgrade');
  expect(labels('on upgrade {\n  x = 1\n  ▮').join()).toBe(
    'out,in,read,update,newloc,print,assert,if,while,for,choose,choose … in,nil,x',
  );
  expect(['on upgrade ▮', 'on upgrade { if inp(1)@self ▮ { } }'].flatMap(labels)).toEqual([]);
});

test('it is formatted, outlined and folded, and its variables are renamed', () => {
  const untidy = 'on   upgrade{\nin("n",!v)@self\nout("n",v,0)@self}';
  expect(formatProgram(analyseText(untidy).syntax, untidy)).toBe(TEXT);
  const [source, position] = at('!▮v');
  expect(outlineOf(source.analysis)).toMatchObject([{ name: 'on upgrade', children: [{ name: 'v' }] }]);
  expect(foldsOf(source.analysis)).toMatchObject([{ startLine: 0, endLine: 2 }]);
  const edits = Object.values(renameAt(source, position, 'upgrade')).flat();
  expect(applied(source, edits)).toBe(TEXT.replaceAll('v', 'upgrade'));
});
