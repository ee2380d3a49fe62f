import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configFromWire, configToJson, fromWire, toWire } from '../../server/src/storm/ascii.js';
import { connect } from '../../server/src/storm/multilang.js';
import { AWKWARD_VALUES } from '../cluster/fixtures/awkward-values.js';
import { scratch } from '../support/files.js';

const HEARTBEAT = { id: '9', comp: null, stream: '__heartbeat', task: -1, tuple: [] };
const SYNC = { command: 'sync' };
const framed = (message) => `${JSON.stringify(message)}\nend\n`;
const input = (id, ...tuple) => ({ id, comp: 'source', stream: 'words', task: 1, tuple });

/** Storm's end of the two pipes, with the handshake sent. */
function worker(stdin, stdout, conf = {}) {
  const pidDir = scratch();
  let text = '';
  stdout.on('data', (chunk) => (text += chunk));
  const send = (...messages) => stdin.write(messages.map(framed).join(''));
  send({ conf, pidDir, context: { taskid: 3, componentid: 'køen' } });
  const all = () =>
    text
      .split('\nend\n')
      .slice(0, -1)
      .map((json) => JSON.parse(json));
  return { pidDir, send, text: () => text, all, heard: () => tick().then(() => all().slice(1)) };
}

async function connected() {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const storm = worker(stdin, stdout, { answer: 42 });
  return { storm, stdin, stdout, shell: await connect(stdin, stdout) };
}

test('the handshake leaves a pid file and gives the config and the context', async () => {
  const { storm, shell } = await connected();
  await tick();
  expect(storm.all()).toEqual([{ pid: process.pid }]);
  expect(readdirSync(storm.pidDir)).toEqual([String(process.pid)]);
  expect(shell).toMatchObject({ conf: { answer: 42 }, context: { taskid: 3, componentid: 'køen' } });
});

test('an input that ends before the handshake is an error', async () => {
  await expect(connect(new PassThrough().end(), new PassThrough())).rejects.toThrow('handshake');
});

test('a message may be split at any byte', async () => {
  const { stdin, shell } = await connected();
  const values = [];
  shell.serveBolt((tuple) => values.push(tuple.values));
  for (const byte of Buffer.from(framed(input('1', '中文😀\u2028', '\nend\n')))) {
    stdin.write(Buffer.of(byte));
    await tick();
  }
  expect(values).toEqual([['中文😀\u2028', '\nend\n']]);
});

test('awkward values leave as printable ASCII and integers, and come back unchanged', async () => {
  const { storm, shell } = await connected();
  const seen = [];
  shell.serveBolt((tuple) => (seen.push(tuple.values), tuple.emit('køen', AWKWARD_VALUES)));
  storm.send(input('1'));
  const [{ tuple }] = await storm.heard();
  expect(storm.text()).not.toMatch(/[^ -~\n]/);
  expect(tuple.filter((value) => typeof value === 'number')).toEqual([2 ** 53 - 1, -7]);
  expect(tuple.join()).not.toMatch(/[^ -~]/);
  storm.send(input('2', ...tuple));
  await tick();
  expect(seen[1]).toEqual(AWKWARD_VALUES);
});

test('any value and any setting survives a trip through ASCII', () => {
  const unit = fc.oneof(
    fc.constantFrom('~', '#', '~json:'),
    fc.nat(0xffff).map((code) => String.fromCharCode(code)),
  );
  const throughAscii = (json) => JSON.parse(Buffer.from(json, 'ascii').toString('ascii'));
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit }), fc.double()), (value) => {
      expect(fromWire(throughAscii(JSON.stringify(toWire(value))))).toBe(value);
      const config = { plain: String(value), nested: [{ text: String(value) }] };
      expect(configFromWire(throughAscii(JSON.stringify(JSON.parse(configToJson(config)))))).toEqual(config);
    }),
  );
});

test('a spout gets its commands in order, and syncs once after each', async () => {
  const { storm, shell } = await connected();
  const calls = [];
  const gate = new PassThrough();
  storm.send({ command: 'activate' }, { command: 'next' }, { command: 'ack', id: 'a' });
  shell.serveSpout({
    async next(emit) {
      await once(gate, 'open');
      emit('words', ['hi', 1], 'a');
    },
    ack: (id) => calls.push(`ack ${id}`),
    fail(id) {
      throw new Error(`No root ${id}.`);
    },
  });
  storm.send({ command: 'fail', id: 'b' }, { command: 'deactivate' });
  expect(await storm.heard()).toEqual([SYNC]);
  expect(calls).toEqual([]);
  gate.emit('open');
  expect(await storm.heard()).toEqual([
    SYNC,
    { command: 'emit', stream: 'words', tuple: ['hi', 1], id: 'a', need_task_ids: false },
    SYNC,
    SYNC,
    { command: 'error', msg: 'No root b.' },
    SYNC,
    SYNC,
  ]);
  expect(calls).toEqual(['ack a']);
});

test('heartbeats are answered while a bolt starts and while a step goes on', async () => {
  const { storm, shell } = await connected();
  const tuples = [];
  storm.send(input('1'), HEARTBEAT);
  expect(await storm.heard()).toEqual([SYNC]);
  shell.serveBolt((tuple) => tuples.push(tuple));
  storm.send(HEARTBEAT);
  expect(await storm.heard()).toEqual([SYNC, SYNC]);
  expect(tuples).toMatchObject([{ stream: 'words' }]);
});

test('a tuple is settled once, and nothing is anchored to it afterwards', async () => {
  const { storm, shell } = await connected();
  shell.serveBolt((tuple) => {
    tuple.emit('out', [1]);
    tuple.ack();
    tuple.fail();
    tuple.emit('out', [2]);
  });
  storm.send(input('7'));
  expect(await storm.heard()).toEqual([
    { command: 'emit', stream: 'out', tuple: [1], anchors: ['7'], need_task_ids: false },
    { command: 'ack', id: '7' },
    { command: 'error', msg: expect.stringContaining('anchored') },
  ]);
});

test('a bolt that throws fails its tuple', async () => {
  const { storm, shell } = await connected();
  shell.serveBolt(() => {
    throw new Error('Oh dear.');
  });
  storm.send(input('7'));
  expect(await storm.heard()).toEqual([
    { command: 'error', msg: 'Oh dear.' },
    { command: 'fail', id: '7' },
  ]);
});

test('a real subprocess logs what the console is given, and exits when stdin closes', async () => {
  const contents = `
    import { connect } from '../../server/src/storm/multilang.js';
    setInterval(() => {}, 1000);
    connect(process.stdin, process.stdout).then((shell) => {
      shell.closed.then(() => process.exit(0));
      shell.serveBolt((tuple) => { console.log('a\\nend\\n😀'); console.error('b'); tuple.ack(); });
    });`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const [{ text }] = buildSync({ stdin, bundle: true, platform: 'node', write: false }).outputFiles;
  const task = spawn(process.execPath, ['--eval', text], { env: { ...process.env, LANG: 'C' } });
  onTestFinished(() => void task.kill());
  const storm = worker(task.stdin, task.stdout);
  storm.send(input('1'));
  await vi.waitFor(() => expect(storm.all()).toHaveLength(4), 60_000);
  expect(await storm.heard()).toEqual([
    { command: 'log', msg: 'a\nend\n😀' },
    { command: 'log', msg: 'b' },
    { command: 'ack', id: '1' },
  ]);
  task.stdin.end();
  expect(await once(task, 'exit')).toEqual([0, null]);
});
