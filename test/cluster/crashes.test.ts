import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { klaim } from '../support/command.js';
import { BAG_OF_TASKS, WORD_COUNT } from '../support/long-jobs.js';
import { essence } from '../support/run.js';
import { restartNimbus, restartPostgres, taskPids, workerPids } from './cluster.js';
import { eventually, project, sql } from './support.js';

// Both jobs get their work through a pipe, a piece before each fault, so that every fault strikes in the middle of it.
const JOBS = [
  ['a word count', WORD_COUNT.files['a.klaim'], WORD_COUNT.files['in.txt'].split('\n')],
  [
    'a bag of tasks with waiting workers',
    `${BAG_OF_TASKS.files['a.klaim'].replace('for n in', 'in("go")@self for n in')} on input(_) { out("go")@self }`,
    Array(40).fill('go'),
  ],
];

test.for(JOBS)('%s ends as if undisturbed, after every kind of crash', async ([, text, lines]) => {
  const { begin, kill, cwd, name } = project({ 'a.klaim': text });
  const options = ['--input', '-', '--json'];
  let client = begin(...options);
  let given = '';
  const attachAgain = async () => {
    await client.ended;
    client = begin(...options);
    client.child.stdin.write(given);
  };
  const faults = [
    () => undefined,
    // The next piece shows that it has attached. Until then it would take a server's restart for a wrong address.
    () => (client.child.kill('SIGKILL'), attachAgain()),
    () => process.kill(workerPids()[0], 'SIGKILL'),
    () => process.kill(taskPids().at(-1), 'SIGKILL'),
    restartPostgres,
    restartNimbus,
    async () => {
      expect((await kill()).stderr).toContain(`Stopped ${name}.`);
      expect((await client.ended).stderr).toContain('The same command resumes the run.');
      await attachAgain();
    },
    () => undefined,
  ];

  const printed = () =>
    sql(`SELECT count(*)::int FROM ${name}.printed`).then(
      ([[count]]) => count,
      () => 0,
    );
  const piece = lines.length / faults.length;
  for (const [position, fault] of faults.entries()) {
    const more = `${lines.slice(position * piece, (position + 1) * piece).join('\n')}\n`;
    given += more;
    client.child.stdin.write(more);
    await setTimeout(150);
    await fault();
    await eventually(async () => (await printed()) >= 5 * (position + 1));
  }
  client.child.stdin.end();

  const { stdout, stderr } = await client.ended;
  const undisturbed = await klaim(['run', 'a.klaim', ...options], { cwd, stdin: given });
  expect(stderr).toBe('');
  expect(essence(JSON.parse(stdout))).toEqual(essence(JSON.parse(undisturbed.stdout)));
});
