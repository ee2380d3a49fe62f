import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOME, List } from '../../server/src/model/values.js';
import { DurableStore } from '../../server/src/store/durable/durable-store.js';
import { MemoryStore } from '../../server/src/store/memory/memory-store.js';
import { openSqlite } from '../../server/src/store/sqlite/database.js';
import { scratch } from '../support/files.js';
import { query } from '../support/storage.js';
import { openDurable, storeContract } from './contract.js';

describe('in memory', () => {
  storeContract(async () => {
    const store = new MemoryStore();
    return { store, reopen: async () => store };
  });
});

describe('in SQLite', () => {
  const open = (path = join(scratch(), 'run.db')) =>
    openDurable(DurableStore, () => openSqlite(path), onTestFinished);
  const holding = (list) => ({
    identity: { id: 1, origin: 0, self: HOME, background: false },
    at: 1,
    variables: [list],
    stack: undefined,
  });
  const numbers = (count, from = 0) => List.of(Array.from({ length: count }, (_, index) => from + index));
  const storedBytes = (path) =>
    query(
      path,
      'SELECT (SELECT total(length(content)) FROM klaim_blobs) + (SELECT total(length(process)) FROM klaim_roots)',
    )[0][0];

  storeContract(() => open());

  test('a large list is stored once, however many hold it and however it has grown', async () => {
    const path = join(scratch(), 'run.db');
    const { store, reopen } = await open(path);
    let list = numbers(100_000);
    for (let count = 0; count < 1000; count++)
      store.openRoot('cut', holding(count < 900 ? list : (list = list.concat(List.of([count])))));
    const roots = (await reopen()).roots();
    expect(roots[0].process.variables[0]).toBe(roots[899].process.variables[0]);
    expect(roots[999].process.variables[0].toArray()).toEqual(list.toArray());
    expect(storedBytes(path)).toBeLessThan(1_500_000);
  });

  test('large values that nothing holds any more are deleted, and the others stay', async () => {
    const path = join(scratch(), 'run.db');
    const { store, reopen } = await open(path);
    store.openRoot('cut', holding(numbers(10_000)));
    for (let round = 1; round <= 30; round++) {
      const root = store.openRoot('cut', holding(numbers(50_000, round * 1e9)));
      await store.commit({ time: 0, cursors: {} });
      store.closeRoot(root);
    }
    expect((await reopen()).roots()[0].process.variables[0].toArray()).toEqual(numbers(10_000).toArray());
    expect(storedBytes(path)).toBeLessThan(6_000_000);
  });
});
