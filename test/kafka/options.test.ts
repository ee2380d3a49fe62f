import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseInputs } from '../../server/src/io/input/options.js';
import { topicAddress } from '../../server/src/io/kafka/address.js';
import { securityFrom } from '../../server/src/io/kafka/security.js';
import { topicInputs } from '../../server/src/io/kafka/topic-inputs.js';
import { klaim } from '../support/command.js';
import { scratch } from '../support/files.js';
import { programOf } from '../support/run.js';

test('a URL gives brokers, TLS and the topic', () => {
  expect(topicAddress('kafkas://a.example:9093,[::1],b/my.topic-1?accept-loss')).toEqual({
    url: 'kafkas://a.example:9093,[::1],b/my.topic-1',
    brokers: [
      { host: 'a.example', port: 9093 },
      { host: '::1', port: 9092 },
      { host: 'b', port: 9092 },
    ],
    hasTls: true,
    topic: 'my.topic-1',
    acceptsLoss: true,
  });
});

test.for([
  'kafka://b',
  'kafka://b/',
  'kafka:///t',
  'kafka://b:0/t',
  'kafka://b:70000/t',
  'kafka://b,/t',
  'kafka://b/t/u',
])('%s is refused', (url) =>
  expect(() => topicAddress(url)).toThrow('Write a topic as kafka://HOST:PORT/TOPIC'),
);

test.concurrent.for(['kafka://me:hunter2@b/t', 'kafka+ssl://me:hunter2@b/t', 'kafka://b/t?password=hunter2'])(
  'the password in %s is not repeated',
  async (url, { expect, onTestFinished }) => {
    const cwd = scratch({ 'main.klaim': 'on input(a) { }' }, onTestFinished);
    const { status, stdout, stderr } = await klaim(['run', 'main.klaim', '--input', url], { cwd });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^klaim: .*topic/);
    expect(stderr).not.toContain('hunter2');
  },
);

const inputsOf = (text, given, options) =>
  topicInputs(programOf(text), { inputs: parseInputs(given), ...options });

test.for([
  [['kafka://b/t', 'more.jsonl'], {}, 'has to be the only --input'],
  [['kafka://b/t'], { inputFormat: 'csv' }, 'as json or text, not as csv'],
  [['kafka://b/t'], { inputFormat: 'text' }, 'the trigger on line 1 has more than one parameter'],
])('%j with %j is refused', ([given, options, message]) => {
  expect(() => inputsOf('on input(a, b) { }', given, options)).toThrow(message);
});

test('a topic that another input waits for is not followed', () => {
  const text = 'on input a(x) { } on input b(x) after a { }';
  const inputs = inputsOf(text, ['a=kafka://b/t', 'b=kafka://b/u'], { follow: true });
  expect(inputs.map(({ isFollowed }) => isFollowed)).toEqual([false, true]);
});

const LOGIN = { KLAIM_KAFKA_USER: 'me', KLAIM_KAFKA_PASSWORD: 'hunter2' };

test('a login is SCRAM unless the environment says otherwise', () => {
  expect(securityFrom({}, { hasTls: false })).toEqual({});
  expect(securityFrom(LOGIN, { hasTls: false }).sasl.mechanism).toBe('SCRAM-SHA-512');
  expect(securityFrom({ ...LOGIN, KLAIM_KAFKA_MECHANISM: 'plain' }, { hasTls: true })).toEqual({
    tls: {},
    sasl: { mechanism: 'PLAIN', username: 'me', password: 'hunter2' },
  });
});

test('settings that cannot work, or would expose the password, are refused', () => {
  const folder = scratch({ 'empty.pem': '' });
  for (const [env, topic, message] of [
    [{ ...LOGIN, KLAIM_KAFKA_MECHANISM: 'PLAIN' }, {}, 'anyone on the network could read the password'],
    [{ ...LOGIN, KLAIM_KAFKA_MECHANISM: 'GSSAPI' }, {}, 'must be SCRAM-SHA-512, SCRAM-SHA-256 or PLAIN'],
    [{ KLAIM_KAFKA_USER: 'me' }, {}, 'Set both'],
    [{}, { hasLogin: true }, 'are not set where it is read'],
    [{ KLAIM_KAFKA_CA: join(folder, 'none.pem') }, { hasTls: true }, 'there is no such file'],
    [{ KLAIM_KAFKA_CA: join(folder, 'empty.pem') }, { hasTls: true }, 'has no certificate'],
  ])
    expect(() => securityFrom(env, topic)).toThrow(message);
});
