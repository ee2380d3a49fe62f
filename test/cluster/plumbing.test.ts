import { buildSync } from 'esbuild';
import { afterEach, expect, test, vi } from 'vitest';
import { reliableConfig } from '../../server/src/cluster/client/deployment.js';
import { buildArchive } from '../../server/src/storm/archive.js';
import { Nimbus } from '../../server/src/storm/nimbus.js';
import {
  daemonLogs,
  NIMBUS,
  PATH_WITHOUT_NODE,
  restartNimbus,
  restartSupervisor,
  taskPids,
  withSecureNimbus,
  workerLogs,
  workerPids,
} from './cluster.js';
import { AWKWARD_VALUES } from './fixtures/awkward-values.js';

const NAME = 'plumbing';
const GREETING = 'køen 😀';
const nimbus = new Nimbus(NIMBUS);

const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 250 });

function component(role, parallelism, inputs, streams) {
  return {
    object: { command: 'node', script: 'task.cjs', conf: { role } },
    common: { inputs, streams, parallelism, config: {} },
  };
}

const byIndex = { type: 'fields', fields: ['index'] };
const ECHO = {
  spouts: { '1 OUT("køen")': component('source', 1, [], { værdier: ['index', 'value'] }) },
  bolts: {
    relay: component('relay', 2, [{ component: '1 OUT("køen")', stream: 'værdier', grouping: byIndex }], {
      relayed: ['index', 'value'],
    }),
    // Each worker has a judge, and each judge gets every value, so every value crosses between workers.
    judge: component('judge', 2, [{ component: 'relay', stream: 'relayed', grouping: { type: 'all' } }], {}),
  },
};

async function submit(topology = ECHO) {
  const entryPoints = [`${import.meta.dirname}/fixtures/echo-task.ts`];
  const [task] = buildSync({ entryPoints, bundle: true, platform: 'node', write: false }).outputFiles;
  const archive = await buildArchive(new Map([['task.cjs', task.contents]]));
  await nimbus.submit(NAME, archive, { ...reliableConfig(2), greeting: GREETING }, topology);
}

async function remove() {
  await nimbus.kill(NAME);
  await eventually(async () => {
    expect(await nimbus.topology(NAME)).toBeUndefined();
    expect(await nimbus.slots()).toMatchObject({ total: 2, free: 2 });
    expect(workerPids()).toEqual([]);
  });
}

afterEach(remove);

test('a topology of Node tasks carries awkward values between two workers, outlives Nimbus, and is killed', async () => {
  await eventually(async () => expect(await nimbus.slots()).toMatchObject({ total: 2, free: 2 }));
  await submit();
  await expect(submit()).rejects.toMatchObject({ kind: 'name-taken' });

  const outcomes = () => workerLogs().match(/(acked|failed) -?\d+\./g) ?? [];
  await eventually(() => expect(outcomes()).toHaveLength(AWKWARD_VALUES.length + 1));
  expect(outcomes().sort()).toEqual([...AWKWARD_VALUES.map((_, i) => `acked ${i}.`), 'failed -1.'].sort());
  expect(workerLogs().match(/\d OUT.* has the greeting.*/)[0]).toContain(
    `("køen") has the greeting "${GREETING}"`,
  );
  expect(workerPids()).toHaveLength(2);
  const tasks = taskPids();
  expect(tasks).toHaveLength(5);
  expect(await nimbus.slots()).toMatchObject({ total: 2, free: 0 });

  await restartNimbus();
  const state = await nimbus.topology(NAME);
  expect(state).toMatchObject({ status: 'ACTIVE' });
  expect(state.errors[0]).toContain('Value -1 differs.');
  expect(await nimbus.configOf(state.id)).toMatchObject({ greeting: GREETING });
  expect(daemonLogs()).toContain(state.id);

  expect(await nimbus.kill(NAME)).toBe(true);
  await remove();
  expect(await nimbus.kill(NAME)).toBe(false);
  await eventually(() => tasks.forEach((pid) => expect(() => process.kill(pid, 0)).toThrow('ESRCH')));
});

test('a bolt that listens to no known component is refused', async () => {
  await expect(submit({ ...ECHO, bolts: { judge: ECHO.bolts.judge } })).rejects.toMatchObject({
    kind: 'invalid',
    message: expect.stringContaining('relay'),
  });
});

test('a worker without node says so among the errors of the topology', async () => {
  await restartSupervisor({ env: { PATH: PATH_WITHOUT_NODE } });
  try {
    await submit();
    await eventually(async () => {
      expect((await nimbus.topology(NAME)).errors[0]).toContain('Cannot run program "node"');
    });
  } finally {
    await remove();
    await restartSupervisor();
  }
});

test('a Nimbus that wants SASL is told from one that is down', async () => {
  await withSecureNimbus((address) =>
    expect(new Nimbus(address).slots()).rejects.toMatchObject({ kind: 'authentication' }),
  );
});
