import { test } from 'vitest';
import { schemaOf } from '../formats/cases.mjs';
import { expectToGoOn, storedRuns } from '../formats/stored-runs.js';
import { scratch } from '../support/files.js';
import { POSTGRES } from './cluster.js';
import { sql } from './support.js';

test.concurrent.for(storedRuns)(
  'a run of format $format goes on to its result: $name',
  async (storedRun, { expect, onTestFinished }) => {
    const { name, format, files, stored, holds } = storedRun;
    const schema = schemaOf(format, name);
    await sql(stored[`${name}.sql`].toString());
    expect(await sql(`SELECT value FROM ${schema}.klaim_run WHERE key = 'format'`)).toEqual([[format]]);
    for (const table of holds)
      expect(await sql(`SELECT 1 FROM ${schema}.klaim_${table}`), table).not.toEqual([]);

    await expectToGoOn(expect, storedRun, scratch(files, onTestFinished), POSTGRES, '--name', schema);
  },
);
