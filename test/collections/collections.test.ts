import fc from 'fast-check';
import { expect, test } from 'vitest';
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
