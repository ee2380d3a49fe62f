import type { ProgramFile } from '../language/program-file.js';
import { messageOf } from '../model/errors.js';
import type { Topology } from '../model/topology.js';
import { parseFailure } from '../runtime/faults.js';
import { exitStatusOf, refusedReport, reportOf } from '../runtime/result.js';
import { RunError } from '../runtime/run-error.js';
import { Run } from '../runtime/run.js';
import { loadProgram } from '../runtime/set-up.js';
import { stateLines } from '../runtime/state-text.js';
import { EXIT } from '../model/exit-status.js';
import { translateFile } from './load.js';
import { Printer } from './printer.js';
import { InputProgress } from './progress.js';
import { resultJson } from './run-json.js';
import { outcomeMessage, runErrorMessage, tracer } from './run-messages.js';
import { launchOf, type RunCommandOptions } from './run-options.js';
import { tell, type Results } from './terminal.js';

export async function runCommand(
  path: string,
  options: RunCommandOptions,
  results: Results,
): Promise<number> {
  const { file, topology, firstError } = translateFile(path, options.parallelism);
  const refuse = async (line: number, message: string): Promise<number> => {
    if (options.json) await results.write(resultJson(refusedReport(line, message), []));
    return EXIT.failed;
  };
  if (!topology) return refuse((firstError?.range.start.line ?? 0) + 1, firstError?.message ?? '');
  try {
    return await execute(topology, file, options, results);
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    tell(runErrorMessage(error, file));
    return refuse(error.line, error.message);
  }
}

async function execute(
  topology: Topology,
  file: ProgramFile,
  options: RunCommandOptions,
  results: Results,
): Promise<number> {
  const failures = options.fail?.map(parseFailure);
  const [program, resources] = await loadProgram(topology, launchOf(file.path, options));
  const onStep = options.trace ? tracer(program, tell) : undefined;
  const run = new Run(program, resources, { ...options, failures, onStep });
  stopOnTrouble(run);

  const printer = new Printer(
    results,
    options.json ?? false,
    options.trace ? undefined : new InputProgress(run.input),
  );
  // The whole result, unless a terminal has shown the start of it and the run is now to go on.
  for await (const lines of run.storage?.store.earlierLines(options.json || run.wasOver) ?? [])
    await printer.print(lines);
  const outcome = await run.complete(async (lines) => {
    await printer.print(lines);
    if (results.failure) run.stop({ status: 'interrupted' });
  });
  printer.finish();
  await run.close();
  if (results.failure) return EXIT.done;

  const hasPrinted = printer.hasPrinted || Boolean(run.storage?.earlier?.linesPrinted);
  if (options.json) {
    await results.write(resultJson(reportOf(run, outcome), printer.kept));
  } else if (options.state || (!hasPrinted && outcome.status === 'done')) {
    const { variables, spaces } = reportOf(run, outcome);
    await results.writeLines(stateLines(variables, spaces));
  }
  const message = outcomeMessage(outcome, program, run.store, file);
  if (message) tell(message);
  return exitStatusOf(outcome);
}

function stopOnTrouble(run: Run): void {
  // Only once: a second Ctrl-C ends the process at once, even if stdout is blocked.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => run.stop({ status: 'interrupted' }));
  process.on('uncaughtException', (error) => run.stopForModule(`threw outside a call: ${messageOf(error)}`));
  process.once('beforeExit', () =>
    run.stopForModule('will never answer: its promise is pending, and nothing is left to settle it.'),
  );
}
