import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UndoLog } from '../../server/src/collections/undo.js';
import { HOME } from '../../server/src/model/values.js';
import { MemoryStore } from '../../server/src/store/memory/memory-store.js';

const sleeper = (deadline, number) => ({
  process: {
    identity: {
      id: 2 ** 40 + number,
      origin: 1,
      self: HOME,
      background: false,
      record: number % 2 ? number : undefined,
    },
    at: 2,
    variables: Array.from({ length: number % 9 }, (_, slot) => [undefined, 'a', 0.5][slot % 3]),
    stack: undefined,
  },
  templates: [],
  idle: false,
  deadline,
  timeoutBlock: 0,
});

test('sleepers come out as they went in, by deadline and then by age, whichever were removed or taken back', () => {
  const step = fc.tuple(fc.constantFrom('add', 'add', 'add', 'take', 'remove', 'churn', 'undo'), fc.nat(30));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 60, size: 'max' }), fc.nat(60), (steps, recordedFrom) => {
      const [store, log, past] = [new MemoryStore(), new UndoLog(), []];
      let model = [];
      const change = (kind, number) => {
        const firstId = store.nextId;
        if (kind === 'add') {
          model = [...model, { ...sleeper(number, firstId), id: firstId }].sort(
            (a, b) => a.deadline - b.deadline,
          );
          return store.park(sleeper(number, firstId));
        }
        if (kind === 'churn') for (let at = 0; at < 400; at++) store.park(sleeper(at % 37, at));
        const gone = model[kind === 'take' ? 0 : kind === 'remove' ? number % model.length : -1];
        model = model.filter((each) => each !== gone);
        for (const waiter of store.waiters())
          if (waiter.id >= firstId || waiter.id === gone?.id) store.unpark(waiter);
      };
      for (const [position, [kind, number]] of steps.entries()) {
        if (kind === 'undo') {
          const [[mark, earlier] = [log.position, model]] = past.splice(-1 - (number % 3));
          log.rewindTo(mark);
          model = earlier;
        } else if (position < recordedFrom) {
          change(kind, number);
        } else {
          past.push([log.mark(), model]);
          log.record(() => change(kind, number));
        }
        expect([store.nextToTimeOut(false)].filter(Boolean)).toMatchObject(model.slice(0, 1));
      }
      expect(store.waiters()).toMatchObject(model.toSorted((a, b) => a.id - b.id));
    }),
  );
});
