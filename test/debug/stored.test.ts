import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UPGRADE_REQUEST } from '../../server/src/model/protocol.js';
import { debugging, launched, Session } from '../support/debug-client.js';
import { scratch } from '../support/files.js';

const SUMS = `newloc(rows:output(what, value))
on input(n:number) {
  update("sum", !s from 0 to s + n)@self
  out("n", n)@rows
  print(n)
}
on end {
  in("sum", !s)@self
  out("sum", s)@rows
}
`;

function storedJob() {
  const folder = scratch({ 'main.klaim': SUMS, 'n.csv': 'n\n1\n2\n' });
  const path = (name) => join(folder, name);
  const fields = { program: path('main.klaim'), db: 'run.db', input: 'n.csv', output: 'rows.csv' };
  return { path, fields, rows: () => readFileSync(path('rows.csv'), 'utf8').split('\n').slice(1, -1) };
}

async function finished(fields) {
  const session = await launched('', fields);
  expect([await session.go('configurationDone'), session.exitCode]).toEqual(['terminated', 0]);
  return session;
}

/** As VS Code does, it goes on to `configurationDone` while the user is asked. */
async function offered(fields) {
  const session = new Session();
  session.path = fields.program;
  await session.request('initialize', { adapterID: 'klaim' });
  const offer = await session.request('launch', { ...fields, offersUpgrade: true });
  await session.request('configurationDone');
  return Object.assign(session, { offer });
}

test('a run that was stopped goes on, and a grown file takes its end back', async () => {
  const { path, fields, rows } = storedJob();
  const first = await debugging('', { ...fields, breakpoints: [{ line: 4, condition: 'n == 2' }] });
  await first.request('disconnect');
  const second = await finished(fields);
  expect(first.printed() + second.printed()).toBe('1\n2\n');
  expect(rows()).toEqual(['n,1', 'n,2', 'sum,3']);

  appendFileSync(path('n.csv'), '4\n');
  const third = await debugging('', { ...fields, breakpoints: [9] });
  expect([await third.values('Variables'), rows()]).toEqual([{ s: '7' }, ['n,1', 'n,2', 'n,4']]);
  await third.go('continue');
  expect([third.printed(), rows().slice(3)]).toEqual(['4\n', ['sum,7']]);
});

test('a changed program is offered the upgrade, which says what it did or why it is refused', async () => {
  const { fields, rows } = storedJob();
  await finished(fields);
  const changed = SUMS.replaceAll('"sum", !s', '"total", !s');
  writeFileSync(fields.program, changed);
  const refused = await offered(fields);
  expect(refused.offer).toMatchObject({
    toUpgrade: expect.stringMatching(/run\.db$/),
    reason: expect.stringMatching(/holds a run of another program\.$/),
  });
  const end = refused.nextHalt();
  await expect(refused.request(UPGRADE_REQUEST)).rejects.toThrow('The upgrade is refused');
  expect([await end, refused.exitCode, rows().at(-1)]).toEqual(['terminated', 2, 'sum,3']);
  expect(refused.printed('stderr')).toContain('<"sum", 3>');
  await expect(refused.request('launch', fields)).rejects.toThrow('the field "upgrade"');

  writeFileSync(
    fields.program,
    `${changed}on upgrade {\n  in("sum", !s)@self\n  out("total", 10 * s)@self\n}`,
  );
  const accepted = await offered(fields);
  expect((await accepted.breakAt(12, 9)).breakpoints).toMatchObject([
    { verified: false, message: expect.stringContaining("'on upgrade' runs in one go") },
    { verified: true },
  ]);
  await accepted.go(UPGRADE_REQUEST);
  expect(await accepted.values('Variables')).toEqual({ s: '30' });
  expect(accepted.printed('console')).toMatch(/^Upgraded the run in .*'on upgrade' has run/);
  await accepted.go('continue');
  expect(rows()).toEqual(['n,1', 'n,2', 'sum,30']);
});

test('the error that has stopped a run is shown again', async () => {
  const program = join(scratch({ 'main.klaim': 'x = 0\nprint(1 / x)' }), 'main.klaim');
  const first = await launched('', { program, db: 'run.db', noDebug: true });
  await first.go('configurationDone');
  const again = await debugging('', { program, db: 'run.db' });
  expect([again.stop.reason, await again.line()]).toEqual(['exception', 2]);
  expect(again.printed('stderr')).toContain('main.klaim:2: Division by zero.');
});
