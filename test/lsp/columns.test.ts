import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { firstErrorOf } from '../../server/src/language/analysis.js';
import { columnsAt } from '../../server/src/lsp/completion/columns.js';
import { columnNoteAt } from '../../server/src/lsp/input-columns.js';
import { needsOf } from '../../server/src/lsp/needs.js';
import { applied, atCursor, sourceOf } from '../support/editor.js';
import { scratch } from '../support/files.js';

const PRICES = 'Item;Price (EUR);When\n`tea` **x**;3,25;2027-01-01\n';
const ALL = ['item', 'price_eur:number', 'when:time'];

/** An editor in which only the input of that name has a file. */
function choosing(content = PRICES, name = '', fields = {}) {
  const folder = scratch({ 'Data (2027)/prices.csv': content });
  const file = join(folder, 'Data (2027)/pr*.csv');
  return async ({ input }) => (input === name ? { file, ...fields } : null);
}

const offered = (text, chosen = choosing()) => columnsAt(...atCursor(text), chosen);
const labels = async (text, chosen = choosing()) => (await offered(text, chosen))?.map(({ label }) => label);

async function accepted(text, label, chosen = choosing()) {
  const item = (await offered(text, chosen)).find((each) => each.label.startsWith(label));
  return applied(atCursor(text)[0], [item.textEdit]);
}

test.for([
  ['on input(▮) { }', [...ALL, 'All columns', 'Choose another file…']],
  ['on input(▮\nprint(item)', [...ALL, 'All columns', 'Choose another file…']],
  ['on input(pr▮) { }', ALL],
  ['on input(ITEM, ▮, "when" as t) { }', ['price_eur:number', 'Choose another file…']],
  ['on input other(▮) { }', ['Choose a file…']],
  ['on input(item:▮) { }', undefined],
  ['on input(/* ▮ */) { }', undefined],
  ['on input(item) { print(▮) }', undefined],
])('the list at %j', async ([text, expected]) => {
  expect(await labels(text)).toEqual(expected);
});

test.for([
  ['on input(item, ▮) { }', 'All other', 'on input(item, price_eur:number, when:time) { }'],
  ['on input(▮item) { }', 'when', 'on input(when:time, item) { }'],
  ['on input(pr▮:string) { }', 'price', 'on input(price_eur:string) { }'],
  ['on input("Pr▮") { }', '"Price', 'on input("Price (EUR)" as price_eur:number) { }'],
  ['on input("Pr▮) { }', '"Price', 'on input("Price (EUR)" as price_eur:number) { }'],
  ['on input("Pr▮" as p) { }', '"Price', 'on input("Price (EUR)" as p) { }'],
])('accepting at %j', async ([text, label, expected]) => {
  expect(await accepted(text, label)).toBe(expected);
});

test('a topic has no columns, and its broker is left alone', async () => {
  const onConnection = vi.fn((socket) => socket.destroy());
  const broker = createServer(onConnection).listen(0, '127.0.0.1');
  onTestFinished(() => void broker.close());
  await once(broker, 'listening');
  const file = `kafka://127.0.0.1:${broker.address().port}/clicks`;
  expect(await offered('on input(▮) { }', async () => ({ file }))).toMatchObject([
    { detail: 'A topic shows no columns' },
  ]);
  expect(onConnection).not.toHaveBeenCalled();
});

test('a column that no bare name finds is quoted, and all of them make a valid program', async () => {
  const chosen = choosing('in,2027,%,a b,A-B,userId,gap,date,x,x\na,b,c,d,e,f,g,h,i,j\n');
  const text = await accepted('param gap = 1 on input(▮) { }', 'All', chosen);
  expect(text).toBe(
    'param gap = 1 on input(in_, "2027" as column_2027, "%" as column, "a b" as a_b, "A-B" as a_b_2, userId, "gap" as gap_2, date) { }',
  );
  expect(firstErrorOf(sourceOf(text).analysis)).toBeUndefined();
});

test("an item shows its column and an example, read with the input's options", async () => {
  const chosen = choosing('1,ada\n2,bob\n', 'users', { columns: ['users=Id,Name'] });
  expect((await offered('on input users(▮) { }', chosen)).slice(0, 2)).toMatchObject([
    { label: 'id:number', detail: 'Id: 1' },
    { label: 'name', detail: 'Name: ada' },
  ]);
});

test.for([
  ['on input(▮price_eur:number) { }', 'Reads `Price (EUR)` of `pr*.csv`, such as `3,25`.'],
  ['on input("item" as i) { print(▮i) }', 'Reads `Item` of `pr*.csv`, such as `` `tea` **x** ``.'],
  ['on input(▮cost) { }', 'The beginning of `pr*.csv` has no such column.'],
  ['proc P(▮item) { }', undefined],
])('the hover at %j', async ([text, note]) => {
  expect(await columnNoteAt(...atCursor(text), choosing())).toBe(note);
});

test('a run needs a place for each output, and a test for none', () => {
  const { analysis } = sourceOf('newloc(a:output(x)) newloc(l) newloc(b:output(y)) test "t" { }');
  expect([needsOf(analysis).outputs, needsOf(analysis, 't').outputs]).toEqual([['a', 'b'], undefined]);
});
