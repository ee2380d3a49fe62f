import { Breakpoints } from '../../server/src/debug/execution/breakpoints.js';
import { Controller } from '../../server/src/debug/protocol/controller.js';
import { openSources } from '../../server/src/io/input/open-sources.js';
import { destinationsOf } from '../../server/src/io/output/destinations.js';
import { OutputFiles } from '../../server/src/io/output/output-files.js';
import { analyse, parseFile } from '../../server/src/language/analysis.js';
import { programOf } from '../support/run.js';

export const services = { twice: ([n]) => [[n, 2 * n]] };

/** The adapter without its protocol. */
export function debugging(text, { inputs = {}, output = [], modules = services, ...options } = {}) {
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
  const resources = { sources, services: new Map(Object.entries(modules)) };
  const breakpoints = new Breakpoints();
  const analysis = analyse(parseFile(text, '/a.klaim'));
  breakpoints.attach({ path: '/a.klaim', program, analysis });
  const controller = new Controller(
    {
      path: '/a.klaim',
      program,
      resources,
      files: new OutputFiles(program, destinationsOf(program, output, undefined, [])),
      options,
    },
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
    act,
    breakAt: (...wanted) => breakpoints.set('/a.klaim', wanted),
    watch: (...names) => breakpoints.watch(names.map((dataId) => ({ dataId }))),
    go: () => act(() => controller.resume({ kind: 'end' })),
    start: () => act(() => controller.resume({ kind: 'any', reason: 'entry' })),
    step: () => act(() => controller.step(session.stop.threadId, 'in')),
    stepBack: () => act(() => controller.stepBack(session.stop.threadId)),
    goBack: () => act(() => controller.continueBack()),
    goTo: (destination) => act(() => controller.goTo(destination)),
    here: () => {
      const { process } = controller.view.stop.thread;
      return {
        line: program.component(process.at).span.line,
        ...Object.fromEntries(program.variablesOf(process)),
      };
    },
  });
}
