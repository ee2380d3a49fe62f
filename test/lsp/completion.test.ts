import { describe, expect, test } from 'vitest';
import { InsertTextFormat } from 'vscode-languageserver-types';
import { completionsAt } from '../../server/src/lsp/completion/complete.js';
import * as snippets from '../../server/src/lsp/completion/snippets.js';
import { signatureAt } from '../../server/src/lsp/signature-help.js';
import { applied, atCursor } from '../support/editor.js';

const labels = (text) => completionsAt(...atCursor(text)).map(({ label }) => label);

test.for([
  ['newloc(a) out(1)@▮\nnewloc(late)', ['a', 'self']],
  ['proc P(where) { out(1)@wh▮ } newloc(late)', ['late', 'self', 'where']],
  ['newloc(a:▮)', ['sql', 'service', 'output']],
  ['on input("Unit Price" ▮', ['as']],
  ['on ▮', ['input', 'every', 'end', 'error', 'upgrade']],
  ['proc P() { } eval(▮', ['P']],
  ['in(!x:▮)@self', ['string', 'number', 'boolean', 'list', 'record', 'location', 'proc']],
  ['on input(a:▮)', ['string', 'number', 'boolean', 'list', 'record', 'time']],
  ['proc P() { } job = 1 eval(▮', ['P', 'job']],
  ['proc P() { } a = 1 out(proc ▮', ['P']],
  ['proc P() { } always { n = 1 ▮ }', ['assert', 'if', 'for', 'n']],
  ['daemon ▮', ['proc']],
  ['daemon p▮ P() { }', ['proc']],
  ['update(1, !n ▮', ['from', 'to']],
  ['update(1, !n\n  ▮)@self', ['from', 'to']],
  ['update(1, !n\n  from 0 ▮', ['from', 'to']],
  ['if inp(1)@self ▮ { }', ['within']],
  ...[
    '// ▮',
    '/* ▮ */',
    'print("▮")',
    'print("▮',
    'x = 1▮',
    'in(!▮',
    'proc P(▮',
    'param ▮',
    'for ▮',
    'choose ▮',
    'choose x ▮',
    'choose { } or ▮',
    'in(!job:proc ▮',
    'on input(a, ▮',
    'on input("a" as ▮',
  ].map((text) => [text, []]),
])('%j offers just %j', ([text, expected]) => {
  expect(labels(text)).toEqual(expected);
});

test.for([
  ['a = 1 if true { b = 2 } print(▮) c = 3', ['a', 'len', 'true'], ['b', 'c', 'out']],
  ['out(x)@self print(▮', ['x'], []],
  ['out(1)@self in(!a, ▮', ['!name', '_'], ['a']],
  ['main = 1 proc P(arg) { for item in arg {\n  print(▮\n} }', ['arg', 'item'], ['main']],
  ['proc P(arg) { }\nprint(▮)', [], ['arg']],
  ['if inp(!got)@self { print(▮) }', ['got'], []],
  ['if inp(!got)@self { } else { print(▮) }', [], ['got']],
  ['update(1, !n from 0 to ▮', ['n'], []],
  ['param a = 1 param b = ▮\nparam c = 1', ['a'], ['b', 'c', 'readall']],
  ['proc P() { } x = ▮', ['P', 'readall', 'words'], ['x', 'inp']],
  ['if not (▮', ['inp', 'readp'], []],
  ['if not inp(!got)@self { nil } print(▮)', ['got'], []],
  ['choose { in(!a)@self } or { in(!b)@self print(▮) }', ['b'], ['a']],
  ['choose { } ▮', ['or', 'choose', 'sleep', 'eventually', 'always'], ['else']],
  ['par { ▮ }', ['choose … in', 'eval { … }'], ['or', 'always']],
  ['xs = [] choose x in ▮', ['xs', 'range'], ['x', 'out']],
  ['choose = 1 x = choose\n▮', ['out'], []],
  ['proc P(a) { } b = 1 out(proc P(▮', ['b', 'proc'], ['a']],
  ['always { if ▮', ['readp'], ['inp']],
  ['while ▮', ['inp', 'readp', 'not'], ['readall']],
  ['proc P() { }\n▮', ['out', 'proc', 'on input', 'P'], ['return', 'else', 'len']],
  ['proc P() { if true { } ▮ }', ['else', 'return'], ['proc']],
])('%j offers %j but not %j', ([text, present, absent]) => {
  expect(labels(text)).toEqual(expect.arrayContaining(present));
  expect(labels(text).filter((label) => absent.includes(label))).toEqual([]);
});

describe.for([
  'out(1@box',
  'out("a)@box',
  'x = [1, max(2, 3',
  'update(1, !n from 0 to 1@box',
  'newloc(other',
  'if inp(1@box',
])('a bracket that is left open in %s', (mistake) => {
  test.for([
    ['MISTAKE\n▮', ['out', 'proc'], []],
    ['MISTAKE\nou▮\nprint(1)', ['out', 'proc'], []],
    ['MISTAKE\nprint(1) ▮', ['out', 'proc'], []],
    ['MISTAKE\ny = 1 ▮', ['out', 'proc'], []],
    ['MISTAKE\nprint(1,\n  ▮', ['len'], ['out']],
    ['proc P(arg) {\n  MISTAKE\n  ▮\n}', ['out', 'return', 'arg'], ['proc']],
    ['proc P(arg) {\n  MISTAKE\n}\n▮', ['out', 'proc'], ['return', 'arg']],
  ])('does not hide %j', ([lines, present, absent]) => {
    const offered = labels(`newloc(box)\n${lines.replace('MISTAKE', mistake)}`);
    expect(offered).toEqual(expect.arrayContaining(present));
    expect(offered.filter((label) => absent.includes(label))).toEqual([]);
  });

  test('has no signature help on the lines below', () => {
    expect(signatureAt(...atCursor(`${mistake}\nx = ▮`))).toBeUndefined();
  });
});

test('a colon opens the list for a type, but not for a value', () => {
  const afterColon = (text) => completionsAt(...atCursor(text), ':').map(({ label }) => label);
  expect([afterColon('newloc(a:▮'), afterColon('x = {a:▮')]).toEqual([['sql', 'service', 'output'], []]);
});

test('a word without tab stops is plain text, so that Enter after it can start a new line', () => {
  const items = completionsAt(...atCursor('proc P() { ▮ }'));
  const plain = items.filter(({ insertTextFormat }) => insertTextFormat !== InsertTextFormat.Snippet);
  expect(plain.map(({ label }) => label)).toEqual(['nil', 'return']);
});

test('a snippet has a placeholder only for a name, over which no quote or bracket is typed', () => {
  const bodies = Object.values(snippets)
    .flat(2)
    .filter((part) => typeof part === 'string');
  const leads = bodies.flatMap((body) => body.match(/(\w+[( ]|"\.\/|.)(?=\$\{)/g) ?? []);
  expect(new Set(leads)).toEqual(
    new Set([
      'at ',
      'as ',
      'error(',
      'output(',
      '!',
      'for ',
      'choose ',
      'par ',
      'param ',
      'proc ',
      'newloc(',
      '"./',
      '@',
    ]),
  );
});

test('an item replaces the word being typed, and adds no second bracket', () => {
  const complete = (text) => {
    const [source, position] = atCursor(text);
    return applied(source, [completionsAt(source, position).find(({ label }) => label === 'lower').textEdit]);
  };
  expect([complete('x = lo▮'), complete('x = up▮per("a")')]).toEqual(['x = lower($1)', 'x = lower("a")']);
});

test.for([
  ['x = slice("a,b", [1, 2▮', 'slice(value, from, to)', 'from'],
  ['x = max(len("a"), ▮)', 'max(a, b)', 'b'],
  ['proc P(one, two) { } eval(P(1, ▮', 'P(one, two)', 'two'],
  ['out(1, (2▮', 'out(value, …)@location', 'value, …'],
])('signature help in %j', ([text, label, active]) => {
  const { signatures, activeParameter } = signatureAt(...atCursor(text));
  expect([signatures[0].label, label.slice(...signatures[0].parameters[activeParameter].label)]).toEqual([
    label,
    active,
  ]);
});

test.for([
  ['sleep(▮', 'sleep(time)'],
  ['proc sleep(a, b) { } sleep(▮', 'sleep(a, b)'],
  ['proc P(one) { } out(proc P(▮', 'P(one)'],
  ['proc P(▮', undefined],
])('the signature in %j is %s', ([text, label]) => {
  expect(signatureAt(...atCursor(text))?.signatures[0].label).toBe(label);
});
