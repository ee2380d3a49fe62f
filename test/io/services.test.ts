import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { run } from '../support/run.js';

const withService = (service, text, options = {}) =>
  run(`newloc(s:service "./s.mjs")\n${text}`, { services: { s: service }, ...options });

test('calls overlap, at most 16 at a time', async () => {
  let [inFlight, most] = [0, 0];
  const service = async ([n]) => {
    most = Math.max(most, ++inFlight);
    await setTimeout(2);
    inFlight--;
    return [[n]];
  };
  const { spaces } = await withService(service, 'par n in range(0, 100) { out(n)@s }');
  expect([most, spaces.s.length]).toEqual([16, 100]);
});

test('a service that throws is tried five times, and the run then fails with its words', async () => {
  let calls = 0;
  const service = () => {
    throw new Error(`busy ${++calls}`, { cause: new Error('why') });
  };
  const { error } = await withService(service, 'print(1)\nout(1)@s');
  expect(error).toEqual({ line: 3, message: "The service at 's' failed 5 times, last with: busy 5 (why)" });
});

test('a slow call never times out, however long the others run meanwhile', async () => {
  let [calls, answer] = [0];
  const service = ([word]) =>
    word === 'ask' ? new Promise((resolve) => (calls++, (answer = resolve))) : (answer([['late']]), []);
  const { spaces } = await withService(
    service,
    'par { out("ask")@s } for _ in range(0, 600000) { } out("release")@s',
  );
  expect([calls, spaces.s]).toEqual([1, [['late']]]);
});

test('a failure after a call does not repeat it', async () => {
  let calls = 0;
  const { spaces } = await withService(() => [[++calls]], 'out(1)@s print(1)', {
    failures: [{ component: 1, times: 3 }],
  });
  expect(spaces.s).toEqual([[1]]);
});

test('values reach a module as plain data, and only a real location comes back as one', async () => {
  let seen;
  const service = (tuple) => [[...(seen = tuple), { $location: 's' }]];
  const text =
    'out([1, {"a b": null}], self)@s in(!data, !real:location, !fake:record)@s print(data, real == self)';
  expect((await withService(service, text)).printed).toEqual(['[1,{"a b":null}] true']);
  expect(seen).toEqual([[1, { 'a b': null }], { $location: 'self' }]);
});

test.for([
  [undefined, 'Return an array of arrays'],
  [[1], 'Return an array of arrays'],
  [[[undefined]], 'undefined is not a value'],
  [[[NaN]], 'NaN is not a value'],
  [[[2 ** 60]], 'is beyond'],
  [[[new Date(0)]], 'A Date is not a value'],
  [[[() => 1]], 'A function is not a value'],
])('the answer %o is an error, and none of it is stored', async ([answer, words]) => {
  const { error, spaces } = await withService(
    () => (Array.isArray(answer?.[0]) ? [['fine'], ...answer] : answer),
    'out(1)@s',
  );
  expect(error.message).toContain(words);
  expect(spaces.s).toEqual([]);
});
