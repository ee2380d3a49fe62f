import { setTimeout } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { Random } from '../../server/src/collections/random.js';
import { klaim, start } from '../support/command.js';
import { scratch } from '../support/files.js';
import { BAG_OF_TASKS, WITH_SERVICE, WORD_COUNT } from '../support/long-jobs.js';
import { essence } from '../support/run.js';

describe.concurrent('killed at seeded points, the same command ends with the undisturbed result', () => {
  test.for([
    ['a word count', WORD_COUNT],
    ['a bag of tasks with waiting workers', BAG_OF_TASKS],
    ['a job with a service', WITH_SERVICE],
  ])('%s', async ([, { files, options }], { expect, onTestFinished }) => {
    const cwd = scratch(files, onTestFinished);
    const command = ['run', 'a.klaim', ...options];
    const resultOf = async (...more) =>
      JSON.parse((await klaim([...command, '--json', ...more], { cwd })).stdout);
    const undisturbed = await resultOf();

    const random = new Random(Number(process.env.KLAIM_TEST_SEED ?? 2026));
    const shown = [];
    let killedOnItsWay = 0;
    for (const signal of ['SIGKILL', 'SIGKILL', 'SIGINT', 'SIGKILL', 'SIGKILL']) {
      const { child, until, ended } = start([...command, '--db', 'run.db'], { cwd });
      const lines = 1 + random.below(4);
      await until(({ stdout }) => stdout.split('\n').length > lines);
      await setTimeout(random.below(20));
      child.kill(signal);
      const { stdout, status } = await ended;
      shown.push(...stdout.split('\n').slice(0, -1));
      killedOnItsWay += Number(status !== 0);
    }
    expect(killedOnItsWay).toBeGreaterThan(1);
    expect(essence(await resultOf('--db', 'run.db'))).toEqual(essence(undisturbed));
    expect(undisturbed.printed).toEqual(expect.arrayContaining(shown));
  });
});
