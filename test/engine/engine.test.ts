import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Engine, MESSAGE_TIMEOUT_MS } from '../../server/src/engine/engine.js';
import { javaHash } from '../../server/src/engine/groupings.js';

const SHUFFLE = { type: 'shuffle' };

/** `object` makes the spout or bolt from its output and context. Inputs are groupings by source. */
function component(object, { inputs = {}, fields = ['value'], parallelism = 1, config = {} } = {}) {
  const subscriptions = Object.entries(inputs).map(([source, grouping]) => ({
    component: source,
    stream: 'default',
    grouping,
  }));
  return { object, common: { inputs: subscriptions, streams: { default: fields }, parallelism, config } };
}

/** A spout that replays what fails. */
function replaying(values, options) {
  const log = { acked: [], failed: [] };
  const queue = [...values.keys()];
  const spec = component(
    (output) => ({
      nextTuple: () => queue.splice(0, 1).forEach((id) => output.emit('default', [values[id]], id)),
      ack: (id) => log.acked.push(id),
      fail: (id) => [log.failed, queue].forEach((list) => list.push(id)),
    }),
    options,
  );
  return [spec, log];
}

const bolt = (execute, options) =>
  component((output, context) => ({ execute: (tuple) => execute(tuple, output, context) }), options);

function submit(spouts, bolts) {
  const clock = { time: 0, now: () => clock.time };
  const make = (spec, output, context) => spec.object(output, context);
  const engine = new Engine({ spouts, bolts }, { spout: make, bolt: make }, clock);
  const drain = (choose = () => 0) => {
    do {
      Object.keys(spouts).forEach((id) => engine.poll(id));
      if (engine.deliveries.size > 0) engine.deliveries.promote(choose(engine.deliveries.size));
    } while (engine.deliver());
  };
  return { engine, clock, drain };
}

describe('a word count', () => {
  function wordCount(sentences, failsOnceOn) {
    const [spout, log] = replaying(sentences);
    const countsByTask = new Map();
    const split = (tuple, output) => {
      for (const word of tuple.values[0].split(' ')) output.emit('default', [word], tuple);
      output.ack(tuple);
    };
    const count = (tuple, output, { taskId }) => {
      const [word] = tuple.values;
      if (failsOnceOn?.delete(word)) return output.fail(tuple);
      const counts = countsByTask.get(taskId) ?? {};
      countsByTask.set(taskId, { ...counts, [word]: (counts[word] ?? 0) + 1 });
      output.ack(tuple);
    };
    const bolts = {
      split: bolt(split, { inputs: { sentences: SHUFFLE }, fields: ['word'], parallelism: 2 }),
      count: bolt(count, { inputs: { split: { type: 'fields', fields: ['word'] } }, parallelism: 3 }),
    };
    return {
      ...submit({ sentences: spout }, bolts),
      log,
      counts: () => [...countsByTask.values()].flatMap(Object.entries).sort(),
    };
  }

  test('counts each word at one task and acks each sentence once, in any order of delivery', () => {
    const sentences = fc.array(fc.array(fc.constantFrom(...'abcdefg'), { minLength: 1 }), { maxLength: 8 });
    fc.assert(
      fc.property(sentences, fc.infiniteStream(fc.nat()), (lists, choices) => {
        const { drain, counts, log, engine } = wordCount(lists.map((words) => words.join(' ')));
        drain((size) => choices.next().value % size);
        const words = lists.flat();
        expect(counts()).toEqual(
          [...new Set(words)].sort().map((word) => [word, words.filter((other) => other === word).length]),
        );
        expect(log.acked.sort()).toEqual([...lists.keys()]);
        expect(engine.acker.pendingCount).toBe(0);
      }),
    );
  });

  test('a failed word replays its whole sentence, and undoes nothing', () => {
    const { drain, counts, log, engine } = wordCount(['a b'], new Set('b'));
    drain();
    expect(log).toEqual({ failed: [0], acked: [0] });
    expect(Object.fromEntries(counts())).toEqual({ a: 2, b: 1 });
    expect(engine.countsOf('count')).toEqual({ emitted: 0, acked: 3, failed: 1 });
  });
});

describe('the acker', () => {
  function holding(
    values,
    { relay = (tuple, output) => output.emit('default', tuple.values, tuple), config } = {},
  ) {
    const [spout, log] = replaying(values, { config });
    const held = [];
    const forward = (tuple, output) => {
      relay(tuple, output);
      output.ack(tuple);
    };
    const bolts = {
      relay: bolt(forward, { inputs: { spout: SHUFFLE } }),
      hold: bolt((tuple, output) => held.push({ tuple, output }), { inputs: { relay: SHUFFLE } }),
    };
    const running = submit({ spout }, bolts);
    running.drain();
    return { ...running, log, held };
  }

  test('a root is acked only when its last descendant is', () => {
    const { log, held } = holding(['a']);
    expect(log.acked).toEqual([]);
    held[0].output.ack(held[0].tuple);
    expect(log.acked).toEqual([0]);
  });

  test('an unanchored tuple is not tracked', () => {
    const { log, held } = holding(['a'], { relay: (tuple, output) => output.emit('default', tuple.values) });
    held[0].output.fail(held[0].tuple);
    expect(log).toEqual({ acked: [0], failed: [] });
  });

  test('a tree times out once, a reset puts that off, and a late ack changes nothing', () => {
    const { log, held, clock, engine } = holding(['a', 'b']);
    clock.time = MESSAGE_TIMEOUT_MS - 1;
    engine.acker.failOverdue();
    held[0].output.resetTimeout(held[0].tuple);
    clock.time++;
    engine.acker.failOverdue();
    for (const { tuple, output } of held) output.ack(tuple);
    expect(log).toEqual({ acked: [0], failed: [1] });
  });

  test('the cap on pending roots withholds nextTuple', () => {
    const { held, drain } = holding([1, 2, 3, 4], { config: { 'topology.max.spout.pending': 2 } });
    expect(held).toHaveLength(2);
    held[0].output.ack(held[0].tuple);
    drain();
    expect(held).toHaveLength(3);
  });

  test.for(['ack', 'fail'])('a tuple with several anchors can %s all their roots', (verb) => {
    const [spout, log] = replaying(['a', 'b']);
    const inputs = [];
    const twice = (tuple, output) => {
      for (const copy of [1, 2]) output.emit('default', [copy], tuple);
      output.ack(tuple);
    };
    const join = (tuple, output) => {
      if (inputs.push(tuple) < 4) return;
      output.emit('default', ['joined'], inputs);
      for (const input of inputs) output.ack(input);
      expect(log).toEqual({ acked: [], failed: [] });
    };
    const { engine } = submit(
      { spout },
      {
        twice: bolt(twice, { inputs: { spout: SHUFFLE } }),
        join: bolt(join, { inputs: { twice: SHUFFLE } }),
        last: bolt((tuple, output) => output[verb](tuple), { inputs: { join: SHUFFLE } }),
      },
    );
    engine.poll('spout');
    engine.poll('spout');
    while (engine.deliver());
    expect(log[`${verb}ed`].sort()).toEqual([0, 1]);
  });

  test('a root without subscribers succeeds at once', () => {
    const [spout, log] = replaying(['a']);
    submit({ spout }, {}).drain();
    expect(log.acked).toEqual([0]);
  });

  test('settling twice, a settled anchor, an undeclared stream and a wrong length are fatal', () => {
    const [{ tuple, output }] = holding(['a']).held;
    expect(() => output.emit('other', [1])).toThrow('does not declare');
    expect(() => output.emit('default', [1, 2])).toThrow('1 fields, not 2');
    output.ack(tuple);
    expect(() => output.fail(tuple)).toThrow('twice');
    const late = (input, relay) => [relay.ack(input), relay.emit('default', [1], input)];
    expect(() => holding(['a'], { relay: late })).toThrow('cannot be an anchor');
  });
});

describe('groupings', () => {
  test.for([
    [SHUFFLE, { 1: 2, 2: 2, 3: 2 }],
    [{ type: 'global' }, { 1: 6 }],
    [{ type: 'all' }, { 1: 6, 2: 6, 3: 6 }],
    [{ type: 'fields', fields: ['value'] }, { [1 + (128 % 3)]: 6 }],
  ])('%j', ([grouping, expected]) => {
    const [spout, log] = replaying(Array(6).fill('a'));
    const received = {};
    const count = (tuple, output, { taskId }) => {
      received[taskId] = (received[taskId] ?? 0) + 1;
      output.ack(tuple);
    };
    submit({ spout }, { count: bolt(count, { inputs: { spout: grouping }, parallelism: 3 }) }).drain();
    expect([received, log.acked.length]).toEqual([expected, 6]);
  });

  test("keys hash as Java's do", () => {
    expect([['a'], 'hello', 7, null, true, false, 1.5, 2 ** 32].map(javaHash)).toEqual([
      128, 99162322, 7, 0, 1231, 1237, 1073217536, 1,
    ]);
  });
});

describe("Storm's checks at submit", () => {
  const plain = (options) => component(() => ({}), options);
  const reading = (input) => ({ ...plain(), common: { ...plain().common, inputs: [input].flat() } });
  const input = { component: 's', stream: 'default', grouping: SHUFFLE };
  test.for([
    ['needs a spout', {}, { b: plain() }],
    ['Two components', { s: plain() }, { s: plain() }],
    ["starts with '__'", { __s: plain() }, {}],
    ['has inputs', { s: plain({ inputs: { s: SHUFFLE } }) }, {}],
    ['parallelism', { s: plain({ parallelism: 0 }) }, {}],
    ['spout.pending', { s: plain({ config: { 'topology.max.spout.pending': '1' } }) }, {}],
    ['a field twice', { s: plain({ fields: ['a', 'a'] }) }, {}],
    ['no such component', { s: plain() }, { b: reading({ ...input, component: 'x' }) }],
    ['not declared', { s: plain() }, { b: reading({ ...input, stream: 'x' }) }],
    [
      'not one of its fields',
      { s: plain() },
      { b: reading({ ...input, grouping: { type: 'fields', fields: ['x'] } }) },
    ],
    ["of 's' twice", { s: plain() }, { b: reading([input, input]) }],
  ])('%s', ([message, spouts, bolts]) => {
    expect(() => submit(spouts, bolts)).toThrow(message);
  });
});
