import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/files.js';
import { command } from '../support/stored.js';

const SESSIONS = `newloc(open)
newloc(sessions:output(user, start, clicks))
on input(user, ts:number) by ts {
  update(user, !start from ts to start, !n from 0 to n + 1)@open
  sleep(30m)
  if inp(user, start, n)@open { out(user, start, n)@sessions }
}`;
const WITH_LENGTHS = `newloc(open)
newloc(sessions:output(user, start, clicks))
newloc(lengths)
on input(user, ts:number) by ts {
  first = false
  update(user, !start from ts to start, !n from 0 to n + 1)@open
  sleep(30m)
  if inp(user, start, n)@open {
    update(n, !count from 0 to count + 1)@lengths
    out(user, start, n)@sessions
  }
}`;
const clicks = (users, from) =>
  `user,ts\n${Array.from({ length: users }, (_, user) => `u${user},${from + user}\n`).join('')}`;

/** `newStore` gives `{ db, name }` for a run of its own, and `contentsOf` all that such a store holds. */
export function upgrades(newStore, contentsOf) {
  async function stored(text, input, options = {}, files = {}) {
    const [folder, store] = [scratch(files), await newStore()];
    let pieces = 0;
    const run = (text, input, options = {}) => {
      if (input)
        writeFileSync(join(folder, `${++pieces}.${input.includes(',') ? 'in.csv' : 'in.txt'}`), input);
      return command(text, {
        folder,
        store,
        inputs: text.includes('on input') ? { '': '*.in.*' } : {},
        ...options,
      });
    };
    const upgrade = (text, input, options) => run(text, input, { upgrade: true, ...options });
    const refuses = async (changed, message, options) => {
      const before = await contentsOf(store);
      await expect(upgrade(changed, undefined, options)).rejects.toThrow(message);
      expect(await contentsOf(store)).toEqual(before);
    };
    return { folder, first: await run(text, input, options), run, upgrade, refuses };
  }

  test('thousands of sleepers go on in a program that has gained a statistic', async () => {
    const job = await stored(SESSIONS, clicks(3000, 0));
    await expect(job.run(WITH_LENGTHS)).rejects.toThrow('--upgrade');
    const { notices, spaces, files } = await job.upgrade(WITH_LENGTHS, clicks(1000, 60_000));
    expect(notices).toEqual([
      expect.stringMatching(/3,000 processes moved\.\n {2}3,000 from line 5 to line 7: sleep\(30m\)$/),
    ]);
    expect(spaces.lengths.sort()).toEqual([
      [1, 2000],
      [2, 1000],
    ]);
    expect(files).toEqual(
      (await stored(SESSIONS, clicks(3000, 0) + clicks(1000, 60_000).slice(8))).first.files,
    );
    expect(await job.upgrade(WITH_LENGTHS)).toMatchObject({ notices: [], files });
  });

  test('a sleeper keeps its deadline, and a new one has the new length', async () => {
    const text = (length) => `on input(t:number) by t { sleep(${length}) print(t) }`;
    const job = await stored(text(100), '0\n');
    expect((await job.upgrade(text(5), '10\n200\n')).printed).toEqual(['10', '0', '200']);
  });

  test('mending a run-time error lets the process that met it go on, and repeats nothing', async () => {
    const text = (share) => `newloc(seen) newloc(shares)
      proc Share(n) { return ${share} }
      on input(n:number) { out(n)@seen s = Share(n) out(n, s)@shares }`;
    const job = await stored(text('12 / n'), '3\n0\n4\n');
    expect(job.first.error.message).toMatch(/zero/);
    expect((await job.upgrade(text('n == 0 ? null : 12 / n'))).spaces).toEqual({
      seen: [[3], [0], [4]],
      shares: [
        [3, 4],
        [0, null],
        [4, 3],
      ],
    });
  });

  test('a record whose key cannot be computed is kept, and takes its turn once that is mended', async () => {
    const text = (key) => `on input(v) per ${key} { print("begins", v) sleep(5) print("ends", v) }`;
    const job = await stored(text('num(v)'), '1\nzz\n1\n');
    expect(job.first.error.message).toContain('zz');
    expect((await job.upgrade(text('num(v)'))).error).toEqual(job.first.error);
    await expect(job.upgrade(text('num(v) + 0'))).rejects.toThrow('zz');
    const { printed } = await job.upgrade(text('try(num(v), 1)'));
    expect(printed).toEqual(['ends 1', 'begins zz', 'ends zz', 'begins 1', 'ends 1']);
  });

  test("a waiter's template is evaluated again, with the new params, and a main process that has ended stays so", async () => {
    const text = 'param key = "a" newloc(l) out("b", 1)@l print("main") par { in(key, !n)@l print(n) }';
    const job = await stored(text);
    expect(job.first.status).toBe('deadlock');
    expect(await job.upgrade(text, undefined, { set: { key: 'b' } })).toMatchObject({
      status: 'done',
      printed: ['1'],
    });
  });

  test.for([
    ['rewritten', 'y = x + 1 print(y)', ['2']],
    ['moved', 'print("skipped") print("too") out(0)@l in(0)@l print(x)', undefined],
    ['deleted', 'print(x)', ['1']],
  ])(
    'a process whose statement is %s goes on in its loop and returns to its caller',
    async ([, body, printed]) => {
      const text = (middle) => `newloc(l) proc P(x) { ${middle} } for x in [1] { P(x) print("back") }`;
      const job = await stored(text('in(0)@l print(x)'));
      const { status, printed: shown } = await job.upgrade(text(body));
      expect([status, shown]).toEqual(printed ? ['done', [...printed, 'back']] : ['deadlock', []]);
    },
  );

  test.for([
    'if n != 0 { out(12 / n)@l }',
    'if n == 0 { x = 1 } else { out(12 / n)@l }',
    'if n == 0 { nil } out(12 / n)@l',
  ])('the process that has failed passes the guard that mends it: %s', async (mended) => {
    const text = (body) => `newloc(l) on input(n:number) { out(-n)@l ${body} }`;
    const job = await stored(text('out(12 / n)@l'), '0\n4\n');
    expect((await job.upgrade(text(mended))).spaces.l.flat()).toEqual([0, -4, 3]);
  });

  test('a sleeper goes to what waits in its place, in the trigger that has its statements', async () => {
    const count = 'update(!n from 0 to n + 1)@c';
    const job = await stored(
      `newloc(c) on input(t:number) by t { ${count} sleep(100) print("gone", t) }`,
      '1\n2\n',
    );
    const { spaces, printed } = await job.upgrade(`newloc(c) proc Count() { ${count} }
      on input(u:number) by u { print("seen") }
      on input(t:number) at i by t { Count() if inp("stop", 0)@c within 100 { x = 1 } print("gone", t) }`);
    expect([spaces.c, printed]).toEqual([[[2]], ['gone 1', 'gone 2']]);
  });

  test('an input that gets a name keeps its position', async () => {
    const job = await stored('newloc(l) on input(x) { out(x)@l }', 'a\n');
    const { spaces } = await job.upgrade('newloc(l) on input log(x) { out(x)@l }', 'b\n', {
      inputs: { log: '*.txt' },
    });
    expect(spaces.l).toEqual([['a'], ['b']]);
  });

  test('records that wait for their key, and held ones, keep their order', async () => {
    const text = (word) => `on input(k, t:number) by t late 10 per k { sleep(50) print("${word}", t) }`;
    const job = await stored(text('old'), 'k,t\na,0\na,1\na,20\n');
    const changed = `on end { print("end") } ${text('new')}`;
    expect((await job.upgrade(changed, 'k,t\na,15\n')).printed).toEqual([
      'new 0',
      'new 1',
      'new 15',
      'new 20',
      'end',
    ]);
  });

  const COUNT = 'newloc(counts) on input(word) { update(word, !n from 0 to n + 1)@counts }';
  const WIDER = `newloc(counts) on input(word) { update(word, !n from 0 to n + 1, !size from 0 to len(word))@counts }`;
  const CONVERT =
    'on upgrade { while inp(!word, !n)@counts { out(word, n, len(word))@counts } print("converted") }';

  test('`on upgrade` converts tuples, once for each text', async () => {
    const job = await stored(COUNT, 'ab\nc\nab\n');
    const converted = await job.upgrade(`${WIDER} ${CONVERT}`, 'c\n');
    expect([converted.printed, converted.spaces.counts]).toEqual([
      ['converted'],
      [
        ['ab', 2, 2],
        ['c', 2, 1],
      ],
    ]);
    const again = await job.upgrade(`${WIDER} on end { print("end") }\n// again\n${CONVERT}`);
    expect([again.printed, again.spaces]).toEqual([['end'], converted.spaces]);
  });

  describe('an upgrade is refused, and changes nothing,', () => {
    test('if tuples would be left, or their conversion fails or would wait', async () => {
      const job = await stored(COUNT, 'ab\nc\n');
      await job.refuses(WIDER, /leave 2 tuples such as <"ab", 1>, which line 1 /);
      await job.refuses(`${WIDER}\non upgrade { in("c", !n)@counts x = 1 / (n - 1) }`, /line 2: .*zero/);
      await job.refuses(`${WIDER}\non upgrade { in("none")@counts }`, /line 2: 'on upgrade' cannot wait/);
    });

    test('if a process could not go on', async () => {
      const job = await stored('newloc(l)\nproc P(x) { in(x)@l }\nP(1) print(0)');
      await job.refuses('newloc(l) proc Q(x) { in(x)@l } Q(1) print(0)', /line 2 .* no proc 'P'/);
      await job.refuses(
        'newloc(l) proc P(x) { y = 2\n\nin(x)@l print(y) } P(1) print(0)',
        /line 3 .* read 'y'/,
      );
      await job.refuses('newloc(l) proc P(x) { for i in [1] { in(x)@l } } P(1) print(0)', "inside the 'for'");
      await job.refuses('newloc(l) proc P(x) { in(x)@l } print(0)', /line 3 .* no call/);
    });

    test('if its place is in doubt, or a proc value could not be started', async () => {
      const text = (body, proc = 'J(a)', value = 'J(1)') =>
        `newloc(l) proc ${proc} {} out(proc ${value})@l par { in(0)@l in(!p)@l eval(p)@l } ${body}`;
      const body = 'par { x = 1 in(1)@l }';
      const job = await stored(text(body));
      await job.refuses(text('x = 1 in(1)@l'), "into or out of a 'par'");
      await job.refuses(text('par { print(1) print(2) print(3) }'), 'in doubt');
      await job.refuses(text(body, 'J(a, b)', 'J(1, 2)'), 'proc J(…) with 1 argument');
    });

    test('if a trigger, its clock or the columns of its output are gone', async () => {
      const job = await stored(SESSIONS, clicks(2, 0));
      await job.refuses(SESSIONS.replace('on input(', 'on input other('), /line 5 .* no 'on input\(/, {
        inputs: { other: '1.in.csv' },
      });
      await job.refuses(SESSIONS.replace(' by ts', ''), /line 5 .* data's clock/);
      await job.refuses(SESSIONS.replace('start, clicks', 'clicks, start'), /line 2 has stored rows/);
    });

    test('if an output comes back with other columns', async () => {
      const job = await stored('newloc(o:output(a)) out(1)@o');
      await job.upgrade('print(1)');
      rmSync(join(job.folder, 'o.csv'));
      await job.refuses('newloc(o:output(b)) out(1)@o', 'has a view with the columns a.');
    });

    test('after a crash, until the old program has been stopped in order', async () => {
      const text = 'newloc(l) for n in range(0, 50) { out(n)@l }';
      const job = await stored(text, undefined, { kill: { after: 10, commitsEvery: 1 } });
      const changed = text.replace('out(n)', 'out(-n)');
      await job.refuses(changed, 'Run the old program on it and stop that');
      await job.run(text, undefined, { maxSteps: 25 });
      const numbers = (await job.upgrade(changed)).spaces.l.flat();
      expect(numbers.map(Math.abs)).toEqual(Array.from({ length: 50 }, (_, n) => n));
      expect(numbers.at(-1)).toBe(-49);
    });
  });
}
