import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, test } from 'vitest';
import { klaim } from '../support/command.js';
import { CASES, programsIn, scratch } from '../support/files.js';
import { expectResult } from './expectations.js';

const cases = programsIn(CASES).map((program) => ({
  ...program,
  expected: JSON.parse(readFileSync(program.path.replace(/klaim$/, 'expect.json'), 'utf8')),
}));

// A case that injects its own faults counts deliveries, which further options would change.
const runs = cases.filter(({ expected }) => !expected.command && !expected.args?.includes('--fail'));

describe.concurrent.for([
  ['with default options', cases, []],
  ['with a seed and three tasks', runs, ['--seed', '7', '--parallelism', '3']],
  ['under chaos, with a database', runs, ['--chaos', '0.1', '--db']],
])('%s', ([, selection, options]) => {
  test.for(selection)('$name', async ({ path, expected }, { expect, onTestFinished }) => {
    const database = options.includes('--db') ? [join(scratch({}, onTestFinished), 'run.db')] : [];
    const { command = 'run', args = [] } = expected;
    const json = command === 'topology' ? ['--format', 'json'] : ['--json'];
    expectResult(
      expect,
      await klaim([command, basename(path), ...args, ...options, ...database, ...json], {
        cwd: dirname(path),
      }),
      expected,
    );
  });
});
