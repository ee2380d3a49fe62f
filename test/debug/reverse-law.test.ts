import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Breakpoints } from '../../server/src/debug/execution/breakpoints.js';
import { Controller } from '../../server/src/debug/protocol/controller.js';
import { runStateOf } from '../../server/src/debug/views/run-state.js';
import { stormVariables } from '../../server/src/debug/views/storm-scope.js';
import { openSources } from '../../server/src/io/input/open-sources.js';
import { parseInputs } from '../../server/src/io/input/options.js';
import { OutputFiles } from '../../server/src/io/output/output-files.js';
import { EXAMPLES, WHOLE_EXAMPLES } from '../support/files.js';
import { programOf, resultOf } from '../support/run.js';

const LAUNCHES = {
  'service.klaim': { set: { x: 'Storm' } },
  'replay.klaim': { failures: [2, 3].map((component) => ({ component, times: 1 })) },
  'bag-of-tasks.klaim': { set: { ranges: '3', width: '4' } },
  'top-words.klaim': { input: 'data/tweets.jsonl', set: { period: '3600000' } },
  'city-means.klaim': { input: 'data/readings.csv' },
  'enrich.klaim': { input: 'data/readings.csv' },
  'error-rates.klaim': { input: 'data/access.log' },
  'sessions.klaim': { input: 'data/clicks.csv' },
  'interval-join.klaim': { input: ['orders=data/orders.csv', 'payments=data/payments.jsonl'] },
  'dedupe.klaim': { input: 'data/events.jsonl' },
  'rolling-words.klaim': { input: 'data/posts.jsonl' },
  'alternating-bit.klaim': { set: { lossy: 'false', patience: '1h' } },
};

/** The adapter without its protocol, so that hundreds of sessions take seconds. */
async function start({ name, text }, seed, parallelism) {
  const { set, input = [], failures } = LAUNCHES[name] ?? {};
  const program = programOf(text, { set, parallelism });
  const session = { output: '', calls: 0, isOver: false };
  const sources = openSources(program, { inputs: parseInputs([input].flat()), cwd: EXAMPLES });
  const services = new Map([['atlas', ([request]) => [[request, `answer ${++session.calls}`]]]]);
  let halted;
  const send = ({ event, body }) => {
    if (event === 'output') session.output += body.output;
    if (event === 'terminated') session.isOver = true;
    if (event === 'stopped' || event === 'terminated') halted(body?.threadId);
  };
  const launched = {
    path: name,
    program,
    resources: { sources, services },
    files: new OutputFiles(program, []),
    options: { seed, failures },
  };
  const controller = new Controller(
    launched,
    new Breakpoints(),
    { send, drained: async () => undefined },
    {},
  );
  const act = async (action) =>
    (session.threadId = await new Promise(
      (resolve) => ((halted = resolve), action(controller, session.threadId)),
    ));
  await act(() => controller.resume({ kind: 'any', reason: 'entry' }));
  return Object.assign(session, { act, controller });
}

function stateOf({ controller: { run, view, debuggee } }) {
  const threads = [...view.threads]
    .sort(([a], [b]) => a - b)
    .map(([id, thread]) => [
      id,
      thread.process,
      stormVariables(run, thread).filter(({ name }) => name !== 'time left'),
    ]);
  const spaces = [...run.store.occupied().keys()]
    .sort()
    .map((name) => run.store.tuplesAt(name).map(({ id, fields }) => [name, id, fields]));
  const roots = run.store.roots().map(({ id, cause, journal = [] }) => [id, cause, journal]);
  const { components } = runStateOf(debuggee);
  const counts = components.map(({ acked, failed, ready, waiting }) => [acked, failed, ready, waiting]);
  return JSON.stringify(
    [
      view.stop.thread.process,
      threads,
      spaces,
      roots,
      counts,
      run.store.census,
      run.store.progress,
      run.input.recordsTaken,
      run.triggers.state,
      run.store.heldRecords().map(({ id, deadline, process }) => [id, deadline, process]),
      run.triggers.eventTime && run.store.waiters().map(({ id, deadline }) => [id, deadline]),
    ],
    (key, value) =>
      // A list's buffer may have grown beyond it since.
      value?.toArray ? value.toArray() : value,
  );
}

/** No sleep of it runs out by the clock, which could choose the interleaving. */
const CHOICES = {
  name: 'choices.klaim',
  text: `newloc(box)
    always { locks = readall("lock")@box assert(len(locks) <= 1) }
    proc Say(n) { out("said", n)@self }
    daemon proc Server() {
      choose { in("job", !job:proc)@box eval(job)@box Server() } or { in("stop")@box } or { sleep(1h) }
    }
    eval(Server())@self out("lock")@box
    par me in [1, 2] {
      for _ in range(0, 2) {
        choose n in [1, 2, 3]
        choose { in("lock")@box out("job", proc Say(me * n))@box out("lock")@box } or { sleep(0) } or { eval { out("idle", me)@self }@box }
      }
      out("done")@box
    }
    in("done")@box in("done")@box sleep(0)`,
};

test.for([...WHOLE_EXAMPLES, CHOICES])(
  'in $name, n steps forward and m back equal n − m forward',
  async (example) => {
    const steps = fc.array(fc.constantFrom('in', 'in', 'in', 'over', 'out'), {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    });
    await fc.assert(
      fc.asyncProperty(
        steps,
        fc.nat(),
        fc.option(fc.nat(), { nil: undefined }),
        fc.constantFrom(1, 3),
        async (kinds, pick, seed, parallelism) => {
          const walk = async (count) => {
            const session = await start(example, seed, parallelism);
            let taken = 0;
            for (; taken < count && !session.isOver && !session.controller.run.outcome; taken++) {
              await session.act((controller, threadId) => controller.step(threadId, kinds[taken]));
            }
            return [session, taken];
          };
          const [probe, possible] = await walk(kinds.length);
          const n = possible - Number(probe.isOver);
          const m = pick % (n + 1);
          const [[rewound], [direct]] = [await walk(n), await walk(n - m)];
          for (let back = 0; back < m; back++)
            await rewound.act((controller, threadId) => controller.stepBack(threadId));
          expect(stateOf(rewound)).toBe(stateOf(direct));

          // They have the same future too, with nothing printed or called twice.
          for (const session of [rewound, direct])
            while (!session.isOver) await session.act((controller) => controller.resume({ kind: 'end' }));
          const printed = ({ output }) =>
            output
              .replace(/answer \d+/g, '')
              .split('\n')
              .sort();
          if (!example.name.includes('deadlock'))
            expect([printed(rewound), rewound.calls]).toEqual([printed(direct), direct.calls]);
          expect(runStateOf(rewound.controller.debuggee).components).toEqual(
            runStateOf(direct.controller.debuggee).components,
          );
          const [left, right] = [rewound, direct].map(({ controller: { run } }) =>
            resultOf(run, run.outcome, []),
          );
          if (example === CHOICES) expect(left).toEqual(right);
          await probe.controller.dispose();
        },
      ),
      { numRuns: 12 },
    );
  },
);
