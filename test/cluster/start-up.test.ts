// The client on a real database, with a Nimbus that misbehaves on cue and starts no worker.
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { window } from 'vscode';
import { startKlaim } from '../../client/src/klaim-process.js';
import { runInTerminal } from '../../client/src/storm/command-terminal.js';
import { Connection } from '../../server/src/store/postgres/connection.js';
import { string } from '../../server/src/storm/thrift-data.js';
import { alive, exception, fakeNimbus, supervisors } from '../storm/fake-nimbus.js';
import { BIN, start } from '../support/command.js';
import { scratch } from '../support/files.js';
import { POSTGRES } from './cluster.js';
import { eventually, newName, sql } from './support.js';

vi.mock('vscode', () => ({
  window: { createTerminal: vi.fn(() => ({ show: () => undefined })) },
  EventEmitter: class {
    event = (listener) => (this.fire = listener);
  },
}));

const down = () => {
  throw new Error('No leader');
};

/** Its `methods` can be changed while it runs. */
async function cluster(launchSeconds = 120, files = { 'a.klaim': 'nil' }) {
  const config = { 'nimbus.task.launch.secs': launchSeconds, 'supervisor.worker.start.timeout.secs': 1 };
  const methods = {
    getClusterInfo: supervisors([2, 0]),
    getNimbusConf: () => ({ 0: string(JSON.stringify(config)) }),
    getTopologyInfoByName: exception(1, 'not alive'),
    submitTopology: () => void (methods.getTopologyInfoByName = alive),
  };
  const { nimbus, calls } = await fakeNimbus(methods);
  const [name, cwd] = [newName(), scratch(files)];
  const args = ['submit', 'a.klaim', '--db', POSTGRES, '--name', name, '--nimbus', nimbus.address];
  const count = (method) => calls.filter(([called]) => called === method).length;
  return {
    name,
    methods,
    count,
    removal: `klaim kill ${name} --nimbus ${nimbus.address}`,
    submitted: () => eventually(() => count('submitTopology') > 0),
    finishRun: () =>
      sql(`DELETE FROM ${name}.klaim_roots; INSERT INTO ${name}.klaim_run VALUES ('isFinished', 'true')`),
    run: (...options) => start(['run', ...args.slice(1, -2), ...options], { cwd }).ended,
    state: async (key) =>
      JSON.parse((await sql(`SELECT value FROM ${name}.klaim_run WHERE key = $1`, [key]))[0][0]),
    submit: (...options) => {
      const running = start([...args, ...options], { cwd });
      onTestFinished(() => void running.child.kill('SIGKILL'));
      return running;
    },
    startInEditor: () => startKlaim(BIN, args, cwd),
  };
}

test('a run is submitted again only once the workers of its last topology have gone, and under a new id', async () => {
  const { submit, methods, count, state, name } = await cluster(1);
  await submit().ended;
  methods.getTopologyInfoByName = exception(1, 'not alive');
  const [runId, worker] = [await state('runId'), new Connection({ url: POSTGRES, name }, 'shared')];
  await worker.query('SELECT 1');
  const { ended } = submit();
  await setTimeout(2000);
  expect(count('submitTopology')).toBe(1);
  await worker.close();
  await ended;
  expect([count('submitTopology'), await state('runId')]).toEqual([2, expect.not.stringMatching(runId)]);
});

test('a leader is told how many records a run has read that has no count of them, as one of format 1', async () => {
  const { run, submit, state, name } = await cluster(1, {
    'a.klaim': 'on input(k) per k { }',
    'in.txt': 'a\nb\nc\n',
  });
  await run('--input', 'in.txt', '--max-steps', '1');
  const { inputs } = await state('streams');
  await sql(`DELETE FROM ${name}.klaim_run WHERE key = 'streams'`);
  await submit('--input', 'in.txt').ended;
  expect([(await state('streams')).inputs, Object.values(inputs)[0].taken > 0]).toEqual([inputs, true]);
});

test('tasks get as long to start as the cluster gives its workers', async () => {
  const { submit, count } = await cluster(2);
  expect(await submit().ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Only 0 of 2 tasks have started in the 2 s that the cluster allows.'),
  });
  expect(count('killTopologyWithOpts')).toBe(1);
});

test('a blacklisted supervisor is enough, since Nimbus falls back on it', async () => {
  const { submit, submitted, methods, finishRun } = await cluster();
  methods.getClusterInfo = supervisors([2, 0, true]);
  const { ended } = submit();
  await submitted();
  await finishRun();
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});

test('a change of leader while the tasks start is waited out', async () => {
  const { submit, submitted, methods, count, finishRun } = await cluster();
  const { child, ended } = submit();
  await submitted();
  methods.getLeader = down;
  const asked = count('getLeader');
  await eventually(() => count('getLeader') > asked + 3 || child.exitCode !== null);
  delete methods.getLeader;
  await finishRun();
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});

test('a topology that cannot be removed at the end is pointed out, with the command for it', async () => {
  const { submit, submitted, methods, finishRun, removal } = await cluster();
  methods.killTopologyWithOpts = down;
  const { ended } = submit();
  await submitted();
  await finishRun();
  expect(await ended).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(
      new RegExp(`^Cannot reach Nimbus.*\\n.*may still hold its slots.*${removal}\\n$`),
    ),
  });
});

test('a line that could not be written does not count as shown', async () => {
  const { submit, submitted, finishRun, name } = await cluster();
  const { child, ended } = submit();
  child.stdout.destroy();
  await submitted();
  await sql(`INSERT INTO ${name}.klaim_output VALUES (1, '"lost"')`);
  await finishRun();
  await ended;
  expect(await sql(`SELECT value FROM ${name}.klaim_run WHERE key = 'linesShown'`)).toEqual([]);
});

test.for(['at once', 'while the tasks start'])(
  "Ctrl+C in the editor's terminal, %s, leaves no topology behind, even where a signal runs no handler",
  async (when) => {
    const { startInEditor, submitted, count } = await cluster();
    void runInTerminal('Storm', 'Running.', () => {
      const child = startInEditor();
      // As on Windows.
      child.kill = child.kill.bind(child, 'SIGKILL');
      onTestFinished(() => void child.kill());
      return child;
    });
    const [{ pty: terminal }] = window.createTerminal.mock.lastCall;
    let shown = '';
    terminal.onDidWrite((text) => (shown += text));
    terminal.open();
    if (when !== 'at once') await submitted();
    terminal.handleInput('\x03');
    await eventually(() => shown.includes('[ended'));
    expect(shown).toContain('[ended with status 130]');
    expect(count('killTopologyWithOpts')).toBe(count('submitTopology'));
  },
);
