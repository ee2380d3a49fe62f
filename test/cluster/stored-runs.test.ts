import { describe, expect, test } from 'vitest';
import { storedLaws } from '../store/laws.js';
import { upgrades } from '../store/upgrades.js';
import { klaim, start } from '../support/command.js';
import { scratch } from '../support/files.js';
import { command } from '../support/stored.js';
import { POSTGRES } from './cluster.js';
import { contentsOf, newName, project, sql } from './support.js';

const newStore = () => ({ db: POSTGRES, name: newName() });

storedLaws(newStore, Number(process.env.KLAIM_TEST_RUNS ?? 3));

upgrades(newStore, ({ name }) => contentsOf(name));

describe("an output's view", () => {
  const rowsOf = async (name, view) =>
    (await sql(`SELECT to_json(each_row) FROM ${name}.${view} AS each_row`)).flat();
  const drop = (name) => klaim(['kill', name, '--drop', '--db', POSTGRES]);

  test('has its name and columns, as far as PostgreSQL can have them, and is dropped with the run', async () => {
    const [store, long] = [newStore(), 'é'.repeat(40)];
    const text = String.raw`newloc(Order:output(number, "a \"b\"; --", "${long}1", "${long}2"))
      newloc(tuples:output(fields)) newloc(pg_views:output(a))
      out(1.5, "x\u0000", [1], null)@Order out(true)@tuples out("own")@pg_views print("line")`;
    await command(text, { folder: scratch(), store });
    const { name } = store;
    expect(await rowsOf(name, '"Order"')).toEqual([
      { number: '1.5', 'a "b"; --': 'x\ufffd', [long.slice(9)]: '[1]', [`${long.slice(10)}_2`]: null },
    ]);
    expect(await rowsOf(name, 'output_tuples')).toEqual([{ fields: 'true' }]);
    expect(await rowsOf(name, 'pg_views')).toEqual([{ a: 'own' }]);
    expect(await sql(`SELECT line FROM ${name}.printed`)).toEqual([['line']]);
    expect((await drop(name)).status).toBe(0);
    expect(await sql('SELECT to_regnamespace($1)', [name])).toEqual([[null]]);
  });

  test("gains a column in an upgrade, under a user's own view, and outlives its output", async () => {
    const store = newStore();
    const folder = () => scratch({ '1.txt': 'a\n', '2.txt': 'bc\n' });
    const run = (text, files) =>
      command(text, { folder: folder(), store, inputs: { '': files }, upgrade: true });
    const { name } = store;
    await run('newloc(rows:output(word)) on input(word) { out(word)@rows }', '1.txt');
    await sql(`CREATE VIEW public.${name} AS SELECT word FROM ${name}.rows`);
    await run('newloc(rows:output(word, size)) on input(word) { out(word, len(word))@rows }', '*.txt');
    await run('on input(word) { print(word) }', '*.txt');
    await expect(run('newloc(rows:output(size)) on input(word) { out(1)@rows }', '*.txt')).rejects.toThrow(
      /^In .* 'rows' has a view with the columns word, size\. Add/,
    );
    const rows = [
      { word: 'a', size: null },
      { word: 'bc', size: '2' },
    ];
    expect(await rowsOf(name, 'rows')).toEqual(rows);

    expect(await drop(name)).toMatchObject({ status: 2, stderr: expect.stringContaining('depend') });
    expect(await rowsOf(name, 'rows')).toEqual(rows);
    await sql(`DROP VIEW public.${name}`);
    expect((await drop(name)).status).toBe(0);
  });
});

test('status shows a run while it goes on, and at its provisional end', async () => {
  const { cwd, name, status } = project({
    'a.klaim': 'newloc(seen)\non input(t:number) by t { out(t)@seen print(t)\nsleep(100) }',
  });
  expect(await status()).toMatchObject({ status: 2, stderr: expect.stringContaining('holds no run') });
  const going = start(['run', 'a.klaim', '--db', POSTGRES, '--name', name, '--input', '-'], { cwd });
  going.child.stdin.write('1\n2\n');
  await going.until(({ stdout }) => stdout === '1\n2\n');
  const during = await status('--json');
  going.child.stdin.end();
  await going.ended;
  expect(JSON.parse(during.stdout)).toEqual({
    phase: 'input',
    isProvisional: false,
    error: null,
    inputs: [{ name: null, records: 2 }],
    clock: { time: 2, heldBackBy: null },
    spaces: { seen: 2 },
    moving: 0,
    waiting: [{ line: 3, statement: 'sleep(100)', processes: 2 }],
  });
  expect((await status()).stdout).toMatch(
    /^phase: end, until more input comes\ninput: 2 records read\n.*space seen: 2 tuples\n$/s,
  );
});
