// Programs with `by`, `per` or `after`, which one task leads.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { klaim } from '../support/command.js';
import { EXAMPLES } from '../support/files.js';
import { contentsOf, eventually, isAlive, project, sql } from './support.js';

const SESSIONS = readFileSync(join(EXAMPLES, 'sessions.klaim'), 'utf8');
const refusal = (words) => ({ status: 2, stderr: expect.stringContaining(words) });
const click = (number) =>
  `u${(number * number) % 41},${new Date(Date.UTC(2027, 0, 1) + number * 60_000).toISOString()}`;
const clicks = (from, to) =>
  Array.from({ length: to - from }, (_, offset) => click(from + offset)).join('\n');

test('sessions given in pieces, with half a line and a bad record that is mended, are those of the whole', async () => {
  const first = `user,ts\n${clicks(0, 12_000)}`;
  const { submit, cwd, name } = project({ 'a.klaim': SESSIONS, 'in.csv': first });
  const [input, files] = [join(cwd, 'in.csv'), ['--input', 'in.csv', '--output', 'out.csv']];
  const expectWhole = async () => {
    await klaim(['run', 'a.klaim', '--input', 'in.csv', '--output', 'whole.csv'], { cwd });
    expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe(readFileSync(join(cwd, 'whole.csv'), 'utf8'));
  };
  expect(await submit([...files, '--no-chain'])).toMatchObject(refusal('Leave out --no-chain'));
  expect(await submit(['--input', 'in.csv', '--follow', '--detach'])).toMatchObject(
    refusal('needs a client'),
  );
  expect(await sql('SELECT to_regnamespace($1)', [name])).toEqual([[null]]);
  expect(await submit(files)).toMatchObject({ status: 0 });
  await expectWhole();

  appendFileSync(input, `\n${clicks(12_000, 12_100)}\nu1,yesterday\n${clicks(12_100, 12_200)}\n`);
  expect(await submit(files)).toMatchObject(refusal('in.csv:12102: '));
  writeFileSync(input, readFileSync(input, 'utf8').replace('u1,yesterday\n', ''));
  expect(await submit(files)).toMatchObject({ status: 0 });
  await expectWhole();
});

test('calls go to the services tasks in the order of each key, and run takes the records that a topology has left', async () => {
  const text = (trigger, factor) => `newloc(s:service "./s.mjs") newloc(rows:output(key, n, pid))
    ${trigger} {
      newloc(own)
      pid = 0
      if n < 40 { out(n, own)@s in(n, own, !pid)@s }
      out(n % 3, n * ${factor}, pid)@rows
    }
    on error(e) { print(e["line"]) }`;
  const TRIGGER = 'on input(n:number) per n % 3';
  const { submit, run, kill, status, cwd, name } = project({
    'a.klaim': text(TRIGGER, 1),
    's.mjs': `let hasThrown = false;
      export default async ([n, own]) => {
        if (n === 1 && !hasThrown && (hasThrown = true)) throw new Error("not yet");
        if (n >= 30 && !process.env.VITEST) await new Promise(() => {});
        return [[n, own, process.pid]];
      };`,
  });
  const lines = Array.from({ length: 20_000 }, (_, n) => (n === 19_990 ? 'bad' : n)).join('\n');
  expect(await submit(['--input', '-', '--detach'], `${lines}\n`)).toMatchObject({ status: 0 });
  const rows = () => sql(`SELECT key::int, n::int, pid FROM ${name}.rows`);
  await eventually(async () => (await rows()).length === 30);
  expect(new Set((await rows()).map(([, , pid]) => pid)).size).toBe(2);
  expect((await status()).stdout).toContain('input: 20,000 records read');
  expect(await submit(['--input', '-', '--append'], '7\n')).toMatchObject(
    refusal('Let it finish, or stop it'),
  );

  await kill();
  await eventually(async () => !(await isAlive(name)));
  const before = await contentsOf(name);
  writeFileSync(join(cwd, 'a.klaim'), text('on input(n:number) at line per n % 3', -1));
  expect(await run(['--append', '--upgrade'])).toMatchObject(refusal('have not started yet'));
  expect(await contentsOf(name)).toEqual(before);

  writeFileSync(join(cwd, 'a.klaim'), text(TRIGGER, -1));
  const carriedOn = await run(['--input', '-', '--append', '--upgrade', '--output', 'rows.csv'], '20000\n');
  expect(carriedOn).toMatchObject({
    status: 0,
    stdout: '19991\n',
    stderr: expect.stringContaining('Upgraded'),
  });
  const numbers = (key) =>
    Array.from({ length: 20_001 }, (_, n) => n).filter((n) => n % 3 === key && n !== 19_990);
  const stored = await rows();
  for (const key of [0, 1, 2])
    expect(stored.filter(([own]) => own === key).map(([, n]) => n)).toEqual(
      numbers(key).map((n) => (n < 30 ? n : -n)),
    );
});

test('records that wait behind a bad look-up table have not started, so it can be mended or given an on error', async () => {
  const text = `newloc(names) on input table(n:number) { out(n)@names }
    on input uses(n:number) after table { if readp(n)@names { print(n) } }`;
  const { submit, run, cwd } = project({
    'a.klaim': text,
    'table.txt': '1\nbad\n3\n',
    'uses.txt': '1\n2\n3\n',
  });
  const inputs = ['--input', 'table=table.txt', '--input', 'uses=uses.txt'];
  expect(await submit(inputs)).toMatchObject(refusal('table.txt:2: '));
  writeFileSync(join(cwd, 'a.klaim'), `${text} on error(e) { print(e["text"]) }`);
  expect(await run([...inputs, '--upgrade'])).toMatchObject({ status: 0, stdout: 'bad\n1\n3\n' });
});
