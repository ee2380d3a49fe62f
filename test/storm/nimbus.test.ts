import { Thrift } from 'thrift';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UsageError } from '../../server/src/model/errors.js';
import { Nimbus } from '../../server/src/storm/nimbus.js';
import { i32, list, map, string, struct } from '../../server/src/storm/thrift-data.js';
import { closedPort, exception, fakeNimbus, leaderAt, listen, supervisors } from './fake-nimbus.js';

const { STRING, STRUCT, LIST } = Thrift.Type;
const NO_TOPOLOGY = { spouts: {}, bolts: {} };

test.each([
  ['storm.example', 'storm.example:6627'],
  ['localhost:7000', 'localhost:7000'],
  ['[::1]', '[::1]:6627'],
  ['a, b:7000', 'a:6627,b:7000'],
])('%s is the address %s', (given, address) => {
  expect(new Nimbus(given).address).toBe(address);
});

test.each(['', ':1', 'a:', 'a:0', 'a:65536', 'a:b', 'thrift://a', 'a b', 'a,'])(
  "'%s' is no address",
  (given) => {
    expect(() => new Nimbus(given)).toThrow(UsageError);
  },
);

test('the slots of all supervisors are counted by the leader, and no connection stays open', async () => {
  const leader = await fakeNimbus({ getClusterInfo: supervisors([4, 1], [2, 2]) });
  const seed = await fakeNimbus({ getLeader: leaderAt(leader.port) });
  expect(await seed.nimbus.slots()).toMatchObject({ total: 6, free: 3 });
  await vi.waitFor(() => expect(seed.sockets.size + leader.sockets.size).toBe(0), 60_000);
});

test('the slots of a blacklisted supervisor are not free', async () => {
  const { nimbus } = await fakeNimbus({ getClusterInfo: supervisors([4, 1, true], [2, 1]) });
  expect(await nimbus.slots()).toEqual({ total: 6, free: 1, blacklisted: 3 });
});

test('of several, any one that answers will do, and none is waited for', async () => {
  const leader = await fakeNimbus({ getClusterInfo: supervisors([2, 0]) });
  const standby = await fakeNimbus({ getLeader: leaderAt(leader.port) });
  const silent = await listen((socket) => socket.resume());
  const ports = [await closedPort(), silent.port, standby.port];
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await new Nimbus(ports.map((port) => `127.0.0.1:${port}`).join()).slots()).toMatchObject({
    total: 2,
    free: 2,
  });
});

test('if none of several answers, each has its reason', async () => {
  const [closed, leaderless] = [
    `127.0.0.1:${await closedPort()}`,
    (await fakeNimbus({ getLeader: () => ({}) })).nimbus.address,
  ];
  await expect(new Nimbus(`${closed},${leaderless}`).slots()).rejects.toMatchObject({
    kind: 'unreachable',
    message: `Cannot reach Nimbus at ${closed}: nothing listens there. Nimbus at ${leaderless} is not ready: it has no leader yet.`,
  });
});

test('a leader whose own address leads nowhere is reached at the given one', async () => {
  const getLeader = leaderAt(await closedPort());
  const { nimbus } = await fakeNimbus({ getLeader, getClusterInfo: supervisors([2, 0]) });
  expect(await nimbus.slots()).toMatchObject({ total: 2, free: 2 });
});

test('the errors of all components come newest first', async () => {
  const reports = (...times) =>
    list(
      STRUCT,
      times.map((time) => struct({ 1: string(`at ${time}`), 2: i32(time) })),
    );
  const errors = map(STRING, LIST, [
    [string('a'), reports(3, 1)],
    [string('b'), reports(2)],
  ]);
  const { nimbus } = await fakeNimbus({
    getTopologyInfoByName: () => ({ 0: struct({ 1: string('t-1'), 5: string('ACTIVE'), 6: errors }) }),
  });
  expect(await nimbus.topology('t')).toEqual({
    id: 't-1',
    status: 'ACTIVE',
    errors: ['at 3', 'at 2', 'at 1'],
  });
});

test('a topology that is not alive is absent, and cannot be killed', async () => {
  const notAlive = exception(1, 't is not alive');
  const { nimbus } = await fakeNimbus({ getTopologyInfoByName: notAlive, killTopologyWithOpts: notAlive });
  expect(await nimbus.topology('t')).toBeUndefined();
  expect(await nimbus.kill('t')).toBe(false);
});

test('a submit uploads in chunks that fit a frame, and describes each component', async () => {
  const { nimbus, calls } = await fakeNimbus({ beginFileUpload: () => ({ 0: string('inbox/1') }) });
  const archive = '0123456'.repeat(200_000);
  const count = {
    object: { command: 'node', script: 'task.cjs', conf: { role: 'count' } },
    common: {
      inputs: [{ component: 'split', stream: 'words', grouping: { type: 'fields', fields: ['word'] } }],
      streams: { totals: ['word', 'n'] },
      parallelism: 2,
      config: { 'topology.max.spout.pending': 5 },
    },
  };
  await nimbus.submit('t', Buffer.from(archive), { 'topology.workers': 2 }, { spouts: {}, bolts: { count } });

  const chunks = calls.filter(([method]) => method === 'uploadChunk').map(([, fields]) => fields[2]);
  expect(chunks.join('')).toBe(archive);
  expect(Math.max(...chunks.map((chunk) => chunk.length))).toBeLessThan(1_000_000);
  const common = {
    1: [[{ 1: 'split', 2: 'words' }, { 1: ['word'] }]],
    2: [['totals', { 1: ['word', 'n'], 2: false }]],
    3: 2,
    4: '{"role":"count","topology.max.spout.pending":5}',
  };
  const bolts = [['count', { 1: { 2: { 1: 'node', 2: 'task.cjs' } }, 2: common }]];
  expect(calls.slice(-2)).toEqual([
    ['finishFileUpload', { 1: 'inbox/1' }],
    ['submitTopology', { 1: 't', 2: 'inbox/1', 3: '{"topology.workers":2}', 4: { 1: [], 2: bolts, 3: [] } }],
  ]);
});

test.each([
  [1, 'name-taken'],
  [2, 'invalid'],
  [3, 'authentication'],
])('exception %i of a submit is %s', async (field, kind) => {
  const { nimbus } = await fakeNimbus({ submitTopology: exception(field, 'the reason') });
  await expect(nimbus.submit('t', new Uint8Array(1), {}, NO_TOPOLOGY)).rejects.toMatchObject({
    kind,
    message: expect.stringMatching(/: the reason\.$/),
  });
});

async function expectUnreachable(nimbus, reason) {
  const message = `Cannot reach Nimbus at ${nimbus.address}: ${reason}.`;
  await expect(nimbus.slots()).rejects.toMatchObject({ kind: 'unreachable', message });
}

test('a closed port is unreachable', async () => {
  await expectUnreachable(new Nimbus(`127.0.0.1:${await closedPort()}`), 'nothing listens there');
});

test.each([
  ['hangs up', '', 'it closed the connection'],
  ['speaks HTTP', 'HTTP/1.1 400 Bad Request\r\n\r\n', 'what answers there is not a Nimbus'],
  ['sends a frame of nonsense', '\0\0\0\x02hi', 'what answers there is not a Nimbus'],
])('a server that %s is unreachable', async (_, answer, reason) => {
  const { nimbus } = await listen((socket) => socket.once('data', () => socket.end(answer)));
  await expectUnreachable(nimbus, reason);
});

test('a Nimbus that has no leader yet is unreachable', async () => {
  const getLeader = () => {
    throw new Error('No leader');
  };
  const { nimbus } = await fakeNimbus({ getLeader });
  await expectUnreachable(nimbus, 'it is not ready, or failed (No leader); its log says more');
});

test('a silent server is given up on', async () => {
  const { nimbus } = await listen((socket) => socket.once('data', () => vi.advanceTimersByTime(10_000)));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await expectUnreachable(nimbus, 'no answer in 10 s');
});

test('a Nimbus that answers only SASL wants authentication', async () => {
  const { nimbus } = await listen((socket) =>
    socket.once('data', ([first]) => socket.end(first === 1 ? '\x03\0\0\0\0' : '')),
  );
  await expect(nimbus.slots()).rejects.toMatchObject({ kind: 'authentication' });
});

test('a Nimbus that has no leader yet counts as unreachable', async () => {
  const { nimbus } = await fakeNimbus({ getLeader: () => ({}) });
  await expect(nimbus.topology('job')).rejects.toMatchObject({ kind: 'unreachable' });
});
