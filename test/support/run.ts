import { compile } from '../../server/src/compiler/compile.js';
import { Run } from '../../server/src/embedded/run.js';
import { openSources } from '../../server/src/io/input/open-sources.js';
import { analyseText } from '../../server/src/language/analysis.js';
import { resultJson } from '../../server/src/report/result-json.js';
import { reportOf } from '../../server/src/report/result.js';
import { resolveSettings } from '../../server/src/semantics/params.js';
import { Program } from '../../server/src/semantics/program.js';

export function translate(text, parallelism = 1) {
  const analysis = analyseText(text);
  if (analysis.hasErrors)
    throw new Error(`The test's program has errors: ${analysis.problems.map(({ message }) => message)}`);
  // Nothing may depend on more than the topology's JSON.
  return JSON.parse(JSON.stringify(compile(analysis, { parallelism })));
}

export function programOf(text, { set = {}, parallelism = 1 } = {}) {
  const topology = translate(text, parallelism);
  return new Program(topology, resolveSettings(topology, new Map(Object.entries(set))));
}

/** `services` are functions by location, and `inputs` files by name. */
export function newRun(text, { services = {}, inputs = {}, ...options } = {}) {
  const program = programOf(text, options);
  const sources = openSources(program, { inputs: new Map(Object.entries(inputs)) });
  return new Run(program, { services: new Map(Object.entries(services)), sources }, options);
}

/** The result as `klaim run --json` gives it. */
export async function finish(started) {
  const all = [];
  const outcome = await started.complete((lines) => lines.forEach((line) => all.push(line)));
  return resultOf(started, outcome, all);
}

export function resultOf(started, outcome, lines) {
  const rowsOf = (name) => lines.filter(({ output }) => output === name).map(({ fields }) => fields);
  const kept = {
    printed: lines.filter((line) => typeof line === 'string'),
    rows: new Map([...started.program.outputs.keys()].map((name) => [name, rowsOf(name)])),
  };
  return JSON.parse([...resultJson(reportOf(started, outcome), kept, 'main.klaim')].join(''));
}

export async function run(text, options = {}) {
  const started = newRun(text, options);
  return finish(started).finally(() => started.close());
}

/** What a result must share with any other run of a determinate program. */
export function essence({ status, printed, outputs = {}, spaces, variables }) {
  const bag = (items) => items.map((item) => JSON.stringify(item)).sort();
  const bags = (byName) =>
    Object.fromEntries(Object.entries(byName).map(([name, tuples]) => [name, bag(tuples)]));
  return {
    status,
    variables,
    printed: bag(printed),
    outputs: bags(outputs),
    spaces: bags(spaces),
  };
}
