import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { debugging } from '../support/debug-client.js';
import { EXAMPLES, scratch } from '../support/files.js';

test('the Clock scope shows time, held records and timers, and a step back restores them and the file', async () => {
  const output = join(scratch(), 'sessions.csv');
  const program = join(EXAMPLES, 'sessions.klaim');
  const session = await debugging('', {
    program,
    input: 'data/clicks.csv',
    output,
    breakpoints: [{ line: 11, condition: 'user == "u3"' }],
  });
  const clock = async () => {
    const rows = await session.children(await session.scope('Clock'));
    const listed = await Promise.all(
      rows.map((row) => (row.variablesReference ? session.children(row) : [])),
    );
    return rows.flatMap((row, at) => [row, ...listed[at]]).map(({ name, value }) => `${name}: ${value}`);
  };
  const atFirstStop = await clock();
  expect(atFirstStop).toEqual([
    'time: 2027-01-01T09:38:00Z',
    'held records: 3 records',
    'input #5 ("u2", "2027-01-01T09:40:00Z"): 2027-01-01T09:40:00Z, in 2m',
    'input #7 ("u2", "2027-01-01T09:41:00Z"): 2027-01-01T09:41:00Z, in 3m',
    'input #8 ("u1", "2027-01-01T11:15:00Z"): 2027-01-01T11:15:00Z, in 1h 37m',
    'timers: 2 timers',
    'input #3 ("u2", "2027-01-01T09:10:00Z"): 2027-01-01T09:40:00Z, in 2m (line 12)',
    'input #4 ("u1", "2027-01-01T09:31:00Z"): 2027-01-01T10:01:00Z, in 23m (line 12)',
    'input: 8 records read; none to come before 2027-01-01T11:10:00Z',
  ]);
  expect((await session.values('Variables')).ts).toBe('1798796280000 // 2027-01-01T09:38:00Z');

  await session.breakAt({ line: 13, condition: 'user == "u3"' });
  await session.go('continue');
  expect(readFileSync(output, 'utf8').split('\n')).toHaveLength(4);
  await session.breakAt({ line: 11, condition: 'user == "u3"' });
  await session.go('reverseContinue');
  expect([await clock(), readFileSync(output, 'utf8')]).toEqual([atFirstStop, 'user,start,clicks\n']);

  await session.breakAt();
  await session.go('continue');
  expect(readFileSync(output, 'utf8').split('\n')).toHaveLength(7);
  expect([session.printed(), session.printed('console')]).toEqual(['', `${output} has 5 rows.\n`]);
});
