import { expect, test } from 'vitest';
import { quickFixesIn } from '../../server/src/lsp/fixes/quick-fixes.js';
import { applied, atCursor } from '../support/editor.js';

function fixes(text) {
  const [source, position] = atCursor(text);
  const actions = quickFixesIn(source, { start: position, end: position });
  return Object.fromEntries(
    actions.map(({ title, edit }) => [title, applied(source, Object.values(edit.changes)[0])]),
  );
}

test('a missing newloc can be added as sql, as a service, or with all the others', () => {
  const text = 'out("storm")@main in(!x)@main out(x)@s1';
  expect(fixes(text.replace('@', '@▮'))).toEqual({
    'Add newloc(main:sql)': `newloc(main:sql)\n${text}`,
    'Add newloc(main:service)': `newloc(main:service)\n${text}`,
    'Add all missing newlocs (2 locations)': `newloc(main:sql)\nnewloc(s1:sql)\n${text}`,
  });
});

test.for([
  [
    'Add newloc(b:sql)',
    'newloc(a) // first\r\n\r\nout(1)@▮b\r\n',
    'newloc(a) // first\r\nnewloc(b:sql)\r\n\r\nout(1)@b\r\n',
  ],
  ['Add newloc(b:sql)', 'newloc(a).out(1)@▮b', 'newloc(a) newloc(b:sql).out(1)@b'],
  [
    'Add newloc(b:sql)',
    'newloc(a) /* two\nlines */\nout(1)@▮b',
    'newloc(a) newloc(b:sql) /* two\nlines */\nout(1)@b',
  ],
  [
    'Add newloc(b:sql)',
    'newloc(a)\nout(1)@b\nnewloc(c)\nout(2)@▮b',
    'newloc(a)\nnewloc(b:sql)\nout(1)@b\nnewloc(c)\nout(2)@b',
  ],
  ['Add newloc(b:sql)', '// Title\nout(1)@▮b', '// Title\nnewloc(b:sql)\nout(1)@b'],
  [
    'Add newloc(b:sql)',
    'param n = 1\n\n// Puts.\nproc P() { out(n)@▮b }',
    'param n = 1\n\nnewloc(b:sql)\n// Puts.\nproc P() { out(n)@b }',
  ],
  ['Add newloc(b:sql)', '\uFEFFout(1)@▮b', '\uFEFFnewloc(b:sql)\nout(1)@b'],
  ["Change to 'table'", 'newloc(table) out(1)@▮tabel', 'newloc(table) out(1)@table'],
  [
    'Move newloc(b) up',
    'newloc(a)\nout(1)@▮b\nnewloc(b:service) // late\nnil\n',
    'newloc(a)\nnewloc(b:service) // late\nout(1)@b\nnil\n',
  ],
  ['Move newloc(b) up', 'out(1)@▮b. newloc(b). nil', 'newloc(b)\nout(1)@b. nil'],
  ['Move param b up', 'param a = ▮b\nparam b = 1\n', 'param b = 1\nparam a = b\n'],
  [
    'Insert out("k", "x", 0, null)@self',
    '  ▮in("k", !x, !n:number, _)@self',
    '  out("k", "x", 0, null)@self\n  in("k", !x, !n:number, _)@self',
  ],
  [
    'Insert out("value")@s',
    'newloc(s:service) ▮in(!a, _, _, _)@s',
    'newloc(s:service) out("value")@s in(!a, _, _, _)@s',
  ],
  ['Bind it: !y', 'out(1)@self in(▮y)@self', 'out(1)@self in(!y)@self'],
  ["Change to 'total'", 'total = 1 print(▮totl)', 'total = 1 print(total)'],
  ["Change to 'len'", 'print(▮length("a"))', 'print(len("a"))'],
  ["Change to 'Double'", 'proc Double() { } ▮Dubble()', 'proc Double() { } Double()'],
  ["Remove the proc 'P'", 'nil\nproc ▮P() {\n  nil\n}\nnil', 'nil\nnil'],
  ["Remove the location 'a'", 'newloc(▮a) // keep\nnil', '// keep\nnil'],
  [
    "Replace 'x' with _",
    'on end { in(!▮x)@self read(!x:number)@self }',
    'on end { in(_)@self read(!_:number)@self }',
  ],
])('%s in %j', ([title, text, fixed]) => {
  expect(fixes(text)[title]).toBe(fixed);
});
