import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toJson } from '../../server/src/model/value-text.js';
import {
  equal,
  HOME,
  List,
  Location,
  ProcValue,
  RecordValue,
  typeOf,
} from '../../server/src/model/values.js';

const A = new Location('a');
const processAt = (at, variables = [], background = false) => ({
  identity: { id: at, origin: 0, self: HOME, background },
  at,
  variables,
  stack: undefined,
});
const pattern = (shape, ...wanted) => ({ location: A, shape, wanted });
const waiting = (at, asked, more = {}) => ({
  process: processAt(at),
  templates: [{ pattern: asked, removes: true }],
  idle: false,
  deadline: Infinity,
  ...more,
});
const record = (...entries) => new RecordValue(new Map(entries));

export const AWKWARD_VALUES = [
  new ProcValue('P', List.of([A, 1])),
  record(['$proc', 'P'], ['args', List.of([A, 1])]),
  0.1 + 0.2,
  -9007199254740991,
  '',
  '\u0000',
  '\ud800',
  '中文😀\u007f\nend\n',
  "'; DROP TABLE klaim_tuples; --",
  '{"blob":"aaaaaaaaaaaaaaaaaaaaaa"}',
  'moved',
  'x'.repeat(20_000),
  null,
  false,
  new Location('u#7'),
  record(['$location', 'a']),
  record(['b', 1], ['2', 2], ['1', record(['__proto__', List.of([A])])]),
  List.of(Array.from({ length: 5000 }, (_, index) => index)).slice(100, 4900),
];

const shown = (values) => values.map((value) => [typeOf(value), toJson(value)]);

/**
 * What every store must do. `open` gives `{ store, reopen }`, where `reopen` resolves to the store as a
 * later resumed would find it after a commit.
 */
export function storeContract(open) {
  test('it behaves as a list of tuples, oldest first, whenever it is reopened', async () => {
    const value = fc.constantFrom(1, '1', '\u00001,', true, null, List.of([1]));
    const tuple = fc.array(value, { minLength: 1, maxLength: 2 });
    const demand = fc.oneof(
      value.map((wanted) => ['=', wanted]),
      fc.constantFrom([':', 'string'], [':', 'number'], ['_']),
    );
    const template = fc.array(demand, { minLength: 1, maxLength: 2 });
    const step = fc.tuple(
      fc.constantFrom('add', 'add', 'add', 'take', 'replace', 'replace', 'reopen'),
      tuple,
      template,
      fc.boolean(),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 60, size: 'max' }), async (steps) => {
        const opened = await open();
        const model = [];
        for (const [action, fields, demands, background] of steps) {
          if (action === 'reopen') opened.store = await opened.reopen();
          const { store } = opened;
          const asked = pattern(
            demands.map(([mark]) => mark).join(''),
            ...demands.flatMap((each) => each.slice(1)),
          );
          const fits = (field, [mark, wanted]) =>
            mark === '_' || equal(mark === ':' ? typeOf(field) : field, wanted);
          const matches = model.filter(
            (each) => each.length === demands.length && each.every((field, at) => fits(field, demands[at])),
          );
          expect(store.findAll(asked).map(shown)).toEqual(matches.map(shown));

          const found = store.find(asked);
          const replaces = action === 'replace' && found?.fields.length === fields.length;
          if (action === 'add') store.add(A, fields, background);
          if (action === 'take' && found) store.remove(found);
          if (replaces) store.replace(found, fields, background);
          if (replaces || (action === 'take' && found)) model.splice(model.indexOf(matches[0]), 1);
          if (replaces || action === 'add') model.push(Object.assign([...fields], { background }));
        }
        const last = await opened.reopen();
        expect(last.tuplesAt('a').map(({ fields, background }) => [shown(fields), background])).toEqual(
          model.map((each) => [shown(each), each.background]),
        );
        await last.database?.close();
      }),
      { numRuns: 25 },
    );
  });

  test('every value comes back exactly: in a tuple, a key, a hashmap, a caller and the journal', async () => {
    const { store, reopen } = await open();
    for (const value of AWKWARD_VALUES) store.add(A, [value], false);
    const stack = {
      call: 2,
      variables: [undefined, AWKWARD_VALUES],
      getsNull: true,
      depth: 1,
      caller: undefined,
    };
    const root = store.openRoot('cut', { ...processAt(1, AWKWARD_VALUES), stack });
    store.record(root, 3, AWKWARD_VALUES);

    const later = await reopen();
    const { process } = later.root(root.id);
    const copies = [
      later.tuplesAt('a').map(({ fields }) => fields[0]),
      process.variables,
      process.stack.variables[1],
      later.recorded(later.root(root.id), 3),
    ];
    for (const copy of copies) expect(shown(copy)).toEqual(shown(AWKWARD_VALUES));
    expect({ ...process.stack, variables: process.stack.variables[0] }).toEqual({
      ...stack,
      variables: undefined,
    });
    for (const value of AWKWARD_VALUES) expect(later.findAll(pattern('=', value))).toHaveLength(1);
  });

  test('waiters are served oldest first across shapes, and time out by their deadlines', async () => {
    const opened = await open();
    opened.store.park(waiting(1, pattern('=_', 'other'), { deadline: 5, idle: true }));
    opened.store.park(waiting(2, pattern('_:', 'number'), { deadline: 9 }));
    opened.store.park(waiting(3, pattern('=_', 'k'), { deadline: 7 }));
    let store = await opened.reopen();
    expect([
      store.nextToTimeOut(true).process.at,
      store.nextToTimeOut(false).process.at,
      store.census.deadlines,
    ]).toEqual([1, 3, 2]);
    const served = [];
    for (let waiter; (waiter = store.waiterFor(A, ['k', 1])); store = await opened.reopen()) {
      served.push(waiter.process.at);
      store.unpark(waiter);
    }
    expect([served, store.waiters().length, store.nextToTimeOut(false), store.census.deadlines]).toEqual([
      [2, 3],
      1,
      undefined,
      0,
    ]);
  });

  test('a choice waits with each of its templates and goes as one, and a sleeper has none', async () => {
    const opened = await open();
    const templates = [
      { pattern: pattern('=', 'k'), removes: true, block: 0 },
      { pattern: pattern('=', 'k'), removes: false, block: 1 },
      { pattern: pattern('=_', 'other'), removes: false, block: 3 },
    ];
    opened.store.park(waiting(1, undefined, { templates, deadline: 5, timeoutBlock: 2 }));
    opened.store.park(waiting(2, undefined, { templates: [], deadline: 9, timeoutBlock: 0 }));
    let store = await opened.reopen();
    expect(store.waiters()).toMatchObject([
      { templates, timeoutBlock: 2 },
      { templates: [], timeoutBlock: 0 },
    ]);
    expect(store.waiterFor(A, ['k'])).toBe(store.waiterFor(A, ['other', 1]));
    store.unpark(store.waiterFor(A, ['k']));
    expect(store.waiterFor(A, ['other', 1])).toBeUndefined();
    store = await opened.reopen();
    expect(store.waiters().map(({ deadline }) => deadline)).toEqual([9]);
  });

  test('a root keeps its journal until it is closed, and neither its id nor a fresh name is used again', async () => {
    const opened = await open();
    const { id } = opened.store.openRoot('main', processAt(0));
    const fresh = opened.store.freshLocation('u');
    opened.store.record(opened.store.root(id), 0, null);
    let store = await opened.reopen();
    store.record(store.root(id), 5, 'moved');
    store = await opened.reopen();
    expect([0, 1, 5].map((step) => store.recorded(store.root(id), step))).toEqual([null, undefined, 'moved']);
    store.closeRoot(store.root(id));
    store = await opened.reopen();
    expect([store.root(id), store.census.roots]).toEqual([undefined, 0]);
    expect(store.openRoot('input', processAt(0)).id).toBeGreaterThan(id);
    expect(store.freshLocation('u')).not.toEqual(fresh);
  });

  test('the census tells what holds up the input and what keeps a run alive', async () => {
    const { store, reopen } = await open();
    for (const cause of ['wake', 'timeout', 'call']) store.openRoot(cause, processAt(1));
    store.openRoot('tick', processAt(1, [], true));
    store.setProgress({ phase: 'input', mainVariables: [1] });
    const later = await reopen();
    expect([later.census, later.progress]).toMatchObject([
      { roots: 4, foregroundRoots: 3, movingRoots: 1 },
      { phase: 'input', mainVariables: [1] },
    ]);
  });
}

/** For processes of no program. */
const NAMING = {
  statementName: String,
  statementNamed: Number,
  variablesByName: (_, variables) => variables,
  hashmapOf: (_, named) => named,
};

/** An `open` for the contract, from a function that opens the same database each time it is called. */
export async function openDurable(DurableStore, connect, whenFinished) {
  const options = {
    naming: NAMING,
    fingerprint: { params: {}, delivery: '' },
    program: { text: [], outputs: new Map() },
  };
  const load = async () => DurableStore.load(await connect(), options);
  let store = await load();
  whenFinished(() => store.database.close());
  const reopen = async () => {
    await store.commit({ time: 0, cursors: {} });
    await store.database.close();
    return (store = await load());
  };
  return { store, reopen };
}
