import { join } from 'node:path';
import { test } from 'vitest';
import { scratch } from '../support/files.js';
import { query } from '../support/storage.js';
import { expectToGoOn, storedRuns } from './stored-runs.js';

test.concurrent.for(storedRuns)(
  'a run of format $format goes on to its result: $name',
  async (storedRun, { expect, onTestFinished }) => {
    const { name, format, files, stored, holds } = storedRun;
    // A reader would fold the log of a killed run into its file, so it gets a copy.
    const copy = join(scratch(stored, onTestFinished), `${name}.db`);
    expect(query(copy, 'PRAGMA user_version')).toEqual([[Number(format)]]);
    for (const table of holds) expect(query(copy, `SELECT 1 FROM klaim_${table}`), table).not.toEqual([]);

    await expectToGoOn(expect, storedRun, scratch({ ...files, ...stored }, onTestFinished), `${name}.db`);
  },
);
