import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DeadlineQueue } from '../../server/src/collections/deadline-queue.js';
import { UndoLog } from '../../server/src/collections/undo.js';
import { KeyMap } from '../../server/src/collections/key-map.js';
import { Queue } from '../../server/src/collections/queue.js';

const operations = fc.array(fc.tuple(fc.boolean(), fc.nat(50)), { maxLength: 200, size: 'max' });

test('a queue behaves as an array, through wrapping and growing', () => {
  fc.assert(
    fc.property(operations, (steps) => {
      const [queue, model] = [new Queue(), []];
      for (const [removes, item] of steps) {
        if (removes && item % 2 === 0) expect(queue.shift()).toBe(model.shift());
        else [queue, model].forEach((items) => items.push(item));
      }
      expect([...queue]).toEqual(model);
    }),
  );
});

test('a deadline queue always offers its earliest item, whichever were removed or taken back', () => {
  const step = fc.tuple(fc.constantFrom('add', 'add', 'take', 'remove', 'churn', 'undo'), fc.nat(30));
  const inOrder = (items) => items.toSorted((a, b) => a.deadline - b.deadline || a.id - b.id);
  fc.assert(
    fc.property(fc.array(step, { maxLength: 100, size: 'max' }), (steps) => {
      const [queue, log, past] = [new DeadlineQueue((a, b) => a.id < b.id), new UndoLog(), []];
      let [model, id] = [[], 0];
      const item = (deadline) => ({ id: id++, deadline, standing: 'outside' });
      const change = (kind, number) => {
        const added =
          kind === 'churn' ? Array.from({ length: 400 }, (_, at) => item(at % 37)) : [item(number)];
        const removed =
          { churn: added, take: model.slice(0, 1), remove: model.slice(number % 3, (number % 3) + 1) }[
            kind
          ] ?? [];
        if (kind === 'add' || kind === 'churn') added.forEach((each) => queue.add(each));
        removed.forEach((each) => queue.remove(each));
        model = inOrder(
          kind === 'add' ? [...model, ...added] : model.filter((each) => !removed.includes(each)),
        );
      };
      for (const [kind, number] of steps) {
        if (kind !== 'undo') {
          past.push([log.mark(), model]);
          log.record(() => change(kind, number));
        } else if (past.length > 0) {
          const [[position, earlier]] = past.splice(-1 - (number % 3));
          log.rewindTo(position);
          model = earlier;
        }
        expect(queue.peek()).toBe(model[0]);
      }
      expect(inOrder(queue.where(() => true))).toEqual(model);
    }),
  );
});

test('a key map behaves as a Map', () => {
  const key = fc.oneof(
    fc.nat(40),
    fc.constantFrom(0.5, -1, 2 ** 40, '', '1', 'é😀'),
    fc.string({ maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(key, fc.boolean()), { maxLength: 300, size: 'max' }), (changes) => {
      const [map, model] = [new KeyMap(), new Map()];
      for (const [item, [changed, deletes]] of changes.entries()) {
        for (const each of [map, model]) {
          if (deletes && each.get(changed) !== undefined) each.delete(changed);
          else each.set(changed, item);
        }
      }
      expect([map.size, changes.map(([any]) => map.get(any))]).toEqual([
        model.size,
        changes.map(([any]) => model.get(any)),
      ]);
    }),
  );
});
