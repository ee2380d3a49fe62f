import { expect, test } from 'vitest';
import { analyseText } from '../../server/src/language/analysis.js';
import { completionsAt } from '../../server/src/lsp/completion/complete.js';
import { quickFixesIn } from '../../server/src/lsp/fixes/quick-fixes.js';
import { formatProgram } from '../../server/src/lsp/formatter.js';
import { hoverAt } from '../../server/src/lsp/hover.js';
import { columnHints } from '../../server/src/lsp/inlay-hints.js';
import { definitionsAt, referencesAt } from '../../server/src/lsp/navigation.js';
import { renameAt } from '../../server/src/lsp/rename.js';
import { signatureAt } from '../../server/src/lsp/signature-help.js';
import { outlineOf } from '../../server/src/lsp/structure.js';
import { applied, atCursor, marked, sourceOf } from '../support/editor.js';
import { STREAMS } from '../support/streams.js';

const hover = (text) => hoverAt(...atCursor(text))?.contents.value;
const inStreams = (part) => STREAMS.text.replace(part.replace('▮', ''), part);
const ROWS = 'newloc(r:output(a, "b c"))';

test.for([
  ['▮as e', 'binds the whole record'],
  ['▮at n', "the record's number"],
  ['▮by t', "the clock of `sleep`, `within` and `on every` is the data's"],
  ['▮late', 'An older one is a bad record'],
  ['▮per item', 'one at a time'],
  ['▮after', 'look-up tables'],
  ['after ▮prices', 'on input prices(item, price:number)'],
  ['date(▮t)', "The record's time, in milliseconds, named on line 5."],
  ['ts:▮time', 'a bare number is refused'],
  ['▮??', 'unless that is `null`'],
  ['▮1d', '`1d` is 86,400,000 milliseconds.'],
  ['▮at t', "binds the tick's time"],
  ['▮every', "the clock is the data's"],
  ['▮error', '- `"message"`: why it is bad'],
  ['0, ▮e[', '- `"message"`: why it is bad'],
  ['"▮line"', 'the line where the record begins'],
  ['▮when', 'newloc(rows:output(when, "<b> & c"))'],
  ['null)@▮rows', '`--output rows=…`'],
  ['▮out(0', 'SINKbolt'],
  ['▮date', 'date(ms, format?, zone?)'],
])('the hover at %s', ([part, words]) => {
  expect(hover(inStreams(part))).toContain(words);
});

test.for(['▮sleep(1)', 'if inp(1)@self ▮within 1 { }'])(
  "%s is on the data's clock only beside a by",
  (text) => {
    const programs = [text, `${text} on input() by 1 { }`, `test "t" { ${text} } on input() by 1 { }`];
    expect(programs.map((each) => hover(each).includes("the data's"))).toEqual([false, true, false]);
  },
);

const KEYS = ['"input"', '"file"', '"line"', '"text"', '"message"'];
const labels = (text) => completionsAt(...atCursor(text)).map(({ label }) => label);

test.for([
  ['on input(a) ▮', ['by', 'per', 'after', 'at', 'as']],
  ['on input(by) per by ▮ as e { }', ['by', 'after', 'at']],
  ['on input x(a) at n\n  by f(a) ▮ {\n}', ['late', 'per', 'after', 'as']],
  ['on input(a) by a late 1m as e at n per▮ { }', ['per', 'after']],
  ['on every(1s) ▮ { }', ['at']],
  ['on input a() { } on input b() after ▮ { } on input c() { }', ['a', 'c']],
  ['on input(a) as ▮', []],
  ['on error(▮', []],
  ['newloc(r:output(a, ▮', []],
  [`${ROWS} newloc(s) out(f(1), 2)@▮`, ['r', 's', 'self']],
  [`${ROWS} newloc(s) in()@▮`, ['s', 'self']],
  ['on error(bad) { print(bad["▮"]) }', KEYS],
  ['on error(e) {\n  x = e[▮\n}', KEYS],
  ['on error(e) { print(x["▮"]) }', []],
])('%j offers just %j', ([text, expected]) => {
  expect(labels(text)).toEqual(expected);
});

test.for([
  ['on input(a, b) by ▮ at n { c = 1 }', ['a', 'b', 'n', 'p']],
  ['on input(a) by t = a per lower(▮', ['a', 'p']],
  ['on input(a) by a late ▮ { }', ['p']],
  ['on input(a) as e by t = a { print(▮) }', ['a', 'e', 't', 'p']],
])('%j offers the names %j', ([text, expected]) => {
  const offered = labels(`param p = 1 ${text}`);
  expect(offered.slice(0, offered.indexOf('str'))).toEqual(expected);
});

test('a key replaces no more than its own string', () => {
  const [source, position] = atCursor('on error(e) { print(e["m▮]) }');
  const { textEdit } = completionsAt(source, position, '"').at(-1);
  expect(applied(source, [textEdit])).toBe('on error(e) { print(e["message"]) }');
});

test.for([
  ['x = time("", ▮', 'time(text, format?, zone?)', 1],
  [`${ROWS} out(1, ▮)@r`, 'out(a, "b c")@r', 1],
  ['newloc(r:output(a, ▮', 'output(column, …)', 0],
  ['on input log(▮', undefined, undefined],
])('the signature in %j', ([text, label, active]) => {
  const help = signatureAt(...atCursor(text));
  expect([help?.signatures[0].label, help?.activeParameter]).toEqual([label, active]);
});

test('a field gets the name of its column, unless it says so itself', () => {
  const source = sourceOf(`${ROWS} a = 1 out(str(a), 2)@r`);
  const edits = columnHints(source, source.range(0, 99)).map(({ position, label }) => ({
    range: { start: position, end: position },
    newText: label,
  }));
  expect(applied(source, edits)).toContain('out(str(a), b c:2)@r');
});

function fixes(text) {
  const [source, position] = atCursor(text);
  const actions = quickFixesIn(source, { start: position, end: position });
  return actions.map(({ edit }) => applied(source, Object.values(edit.changes)[0]));
}

test.for([
  ['on input sales() { } on input() after ▮sale { }', 'on input sales() { } on input() after sales { }'],
  ['out(x, date(x), 1)@▮r', 'newloc(r:output(x, x2, column3))\nout(x, date(x), 1)@r'],
  [`${ROWS} ▮out(1, 2, n)@r`, 'newloc(r:output(a, "b c", n)) out(1, 2, n)@r'],
  [`${ROWS} ▮out(1)@r`, `${ROWS} out(1, null)@r`],
  ['newloc(r:▮output) out(n)@r', 'newloc(r:output(n)) out(n)@r'],
  ['newloc(r:sql(▮a)) out(1)@r', 'newloc(r:output(a)) out(1)@r'],
  ['on input(k) by 0 per k { ▮sleep(1) print(k) }', 'on input(k) by 0 per k { par { sleep(1) print(k) } }'],
  [
    'on input(k) by 0 per k {\n  x = 1\n  if k { ▮sleep(1) }\n\n  print(x) // why\n}',
    'on input(k) by 0 per k {\n  x = 1\n  par {\n    if k { sleep(1) }\n\n    print(x) // why\n  }\n}',
  ],
])('a fix for %j', ([text, expected]) => {
  expect(fixes(text)).toContain(expected);
});

test('no fix trades one mistake for another', () => {
  expect(fixes('on input(k) by 0 per k { ▮sleep(1) k = 1 }')).toEqual([]);
  expect(fixes(`${ROWS} out(1, 2)@r ▮out(1, 2, 3)@r`)).toEqual([]);
  expect(fixes('out(1)@▮r in(1)@r').join()).not.toContain('output');
});

const renamed = (text, name) => {
  const [source, position] = atCursor(text);
  return applied(source, renameAt(source, position, name)[source.document.uri]);
};

test.for([
  'on input() as ▮X per X { print(X) }',
  'on input(a) by X = a { print(▮X) }',
  'on every(1) at ▮X { print(X) } on error(x) { }',
  'on error(X) { print(▮X) }',
  'on input X(x) { } on input X() { } on input() after ▮X { }',
])('rename in %s', (text) => {
  expect(renamed(text.replaceAll('X', 'x'), 'y')).toBe(text.replaceAll('X', 'y').replace('▮', ''));
});

test('an input is found from its after, and is not renamed to another', () => {
  const text = 'on input a() { } on input b() after ▮a { }';
  const [source, position] = atCursor(text);
  const shown = (locations) =>
    marked(
      source,
      locations.map(({ range }) => range),
    );
  expect(shown(definitionsAt(source, position))).toBe('on input «a»() { } on input b() after a { }');
  expect(shown(referencesAt(source, position, false))).toBe('on input a() { } on input b() after «a» { }');
  expect(() => renamed(text, 'b')).toThrow("'b' is already an input");
});

test('the outline has the columns, the clauses and their variables', () => {
  const [, rows, , sales, , errors] = outlineOf(analyseText(STREAMS.text));
  expect([rows.detail, sales.name, sales.children.map(({ name }) => name).join(), errors.name]).toEqual([
    'newloc(rows:output(when, "<b> & c"))',
    'on input(item, ts:time) as e at n by t = ts late 5m per item after prices',
    'item,ts,e,n,t,p',
    'on error(e)',
  ]);
});

test.for([
  [STREAMS.text, STREAMS.text],
  [
    'newloc( r : output ( a,"b" ) )on  error ( e ){x=e??1d}',
    'newloc(r:output(a, "b")) on error(e) { x = e ?? 1d }\n',
  ],
  [
    'on input(a)by(a)late 1m\nper[a,-a]\n      after b\n{\nnil\n}',
    'on input(a) by (a) late 1m\n  per [a, -a]\n  after b {\n  nil\n}\n',
  ],
])('%j is formatted', ([text, expected]) => {
  for (const each of [text, expected]) expect(formatProgram(analyseText(each).syntax, each)).toBe(expected);
});
