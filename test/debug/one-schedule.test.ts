import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Breakpoints } from '../../server/src/debug/execution/breakpoints.js';
import { Controller } from '../../server/src/debug/protocol/controller.js';
import { openSources } from '../../server/src/io/input/open-sources.js';
import { scratch } from '../support/files.js';
import { RACING_INPUT, racingPrograms } from '../support/programs.js';
import { programOf, resultOf, run } from '../support/run.js';

const services = { twice: ([n]) => [[n, 2 * n]] };
const inputOf = (text) => ({ '': join(scratch({ 'in.txt': text }), 'in.txt') });

/** The adapter without its protocol. */
function debugging(text, inputs = {}) {
  const program = programOf(text);
  const sources = openSources(program, { inputs: new Map(Object.entries(inputs)) });
  const session = { printed: [], logged: '', stop: undefined, isOver: false };
  let halted;
  const send = ({ event, body }) => {
    if (event === 'output' && body.category === 'stdout')
      session.printed.push(...body.output.split('\n').slice(0, -1));
    if (event === 'output' && body.category === 'console') session.logged += body.output;
    if (event === 'stopped') session.stop = body;
    if (event === 'terminated') session.isOver = true;
    if (event === 'stopped' || event === 'terminated') halted();
  };
  const resources = { sources, services: new Map(Object.entries(services)) };
  const breakpoints = new Breakpoints();
  breakpoints.attach('/a.klaim', program);
  const controller = new Controller(
    { path: '/a.klaim', program, resources, options: {} },
    breakpoints,
    {
      send,
      drained: async () => undefined,
    },
    {},
  );
  const act = (action) => new Promise((resolve) => ((halted = resolve), action()));
  return Object.assign(session, {
    controller,
    breakAt: (...wanted) => breakpoints.set('/a.klaim', wanted),
    watch: (...names) => breakpoints.watch(names.map((dataId) => ({ dataId }))),
    go: () => act(() => controller.resume({ kind: 'end' })),
    stepBack: () => act(() => controller.stepBack(session.stop.threadId)),
    goBack: () => act(() => controller.continueBack()),
    here: () => {
      const { process } = controller.view.stop.thread;
      return {
        line: program.component(process.at).span.line,
        ...Object.fromEntries(program.variablesOf(process)),
      };
    },
  });
}

test('run, --trace and Continue give the same result, also past stops and after going back', async () => {
  const inputs = inputOf(RACING_INPUT);
  let chained = 0;
  await fc.assert(
    fc.asyncProperty(racingPrograms, fc.nat(), fc.nat(3000), async (text, line, hit) => {
      const plain = await run(text, { services, inputs });
      expect(await run(text, { services, inputs, onStep: () => undefined })).toEqual(plain);

      const session = debugging(text, inputs);
      session.breakAt({ line: 6 + (line % (text.split('\n').length - 6)), hitCondition: String(1 + hit) });
      await session.go();
      if (session.stop?.reason === 'breakpoint') await (hit % 2 ? session.stepBack() : session.goBack());
      while (!session.isOver) await session.go();
      const { run: debugged } = session.controller;
      expect(resultOf(debugged, debugged.outcome, session.printed)).toEqual(plain);
      chained += Number(debugged.chainer.counts.some((count) => count > 0));
    }),
    { numRuns: 40 },
  );
  expect(chained).toBeGreaterThan(15);
});

const LONG = `newloc(a) newloc(b)
for i in range(0, 300000) {
  out(i)@a
  in(i)@a
  if i == 250000 { out(i)@b print("put") }
}`;

test('far into a run, a stop has its Storm tuple, and the steps before it can be taken back', async () => {
  const session = debugging(LONG);
  session.breakAt(
    { line: 4, condition: 'i == 260000' },
    { line: 3, condition: 'i % 130000 == 0', logMessage: 'at {i}' },
  );
  await session.go();
  expect([session.here(), session.controller.view.stop.thread.move.lineage.tree.link]).toEqual([
    { line: 4, i: 260_000 },
    expect.anything(),
  ]);
  for (let back = 0; back < 6001; back++) await session.stepBack();
  expect(session.here()).toEqual({ line: 3, i: 258_500 });

  session.breakAt({ line: 3, condition: 'i % 24000 == 0' });
  await session.goBack();
  expect(session.here()).toEqual({ line: 3, i: 240_000 });
  session.breakAt();
  session.watch('b');
  await session.go();
  expect([session.stop.text, session.here()]).toEqual(['<250000> was put at b.', { line: 5, i: 250_000 }]);
  await session.go();
  expect([session.isOver, session.printed, session.logged]).toEqual([
    true,
    ['put'],
    'at 0\nat 130000\nat 260000\n',
  ]);
});

test('Step Back finds the last step of a process that has long been waiting', async () => {
  const session = debugging(`for i in range(0, 20000) { }
    par { x = 1
      in("go")@self
      print(x) }
    for i in range(0, 50000) { }
    out("go")@self`);
  session.breakAt({ line: 4 });
  await session.go();
  await session.stepBack();
  expect(session.here()).toMatchObject({ line: 3, x: 1 });
});

const PLAIN = 'for i in range(0, 100000) {\n a = i\n b = i\n}';

test('after going back past a change of breakpoints, Continue stops at the present ones', async () => {
  const session = debugging(PLAIN);
  session.breakAt({ line: 2, condition: 'i == 20000' });
  await session.go();
  session.breakAt({ line: 3, condition: 'i == 10000 or i == 30000' });
  const stops = [];
  for (const action of ['go', 'goBack', 'go']) stops.push((await session[action](), session.here().i));
  expect(stops).toEqual([30_000, 10_000, 30_000]);
});

test('a new breakpoint counts no hits and writes no messages in the past', async () => {
  const session = debugging(PLAIN);
  session.breakAt({ line: 2, condition: 'i == 20000' });
  await session.go();
  session.breakAt(
    { line: 2, condition: 'i == 15000' },
    { line: 3, hitCondition: '3' },
    { line: 3, logMessage: '{i}' },
  );
  await session.goBack();
  expect(session.here()).toMatchObject({ line: 2, i: 15_000 });
  await session.go();
  expect([session.here().i, session.logged]).toEqual([15_002, '15000\n15001\n15002\n']);
});

test.for([10, 3000])("Reverse Continue finds a service's answer after %i turns of a loop", async (turns) => {
  const session = debugging(`newloc(twice:service "./x.mjs") for w in range(0, ${turns}) { }
    out(1)@twice
    x = 1
    print(x)`);
  session.breakAt({ line: 4 });
  await session.go();
  session.breakAt();
  session.watch('twice');
  await session.goBack();
  expect(session.stop.text).toContain('<1, 2> was put at twice');
});
