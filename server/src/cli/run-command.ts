import { messageOf } from '../model/errors.js';
import { parseFailure } from '../runtime/faults.js';
import { Run } from '../runtime/run.js';
import { loadProgram } from '../runtime/set-up.js';
import { Presentation } from './presentation.js';
import { Printer } from './printer.js';
import { InputProgress } from './progress.js';
import { tracer } from './run-messages.js';
import { launchOf, type RunCommandOptions } from './run-options.js';
import { onInterrupt, tell, type Results } from './terminal.js';

export function runCommand(path: string, options: RunCommandOptions, results: Results): Promise<number> {
  const presentation = new Presentation(options, results);
  return presentation.withProgram(path, async (topology, file) => {
    const failures = options.fail?.map(parseFailure);
    const [program, resources] = await loadProgram(topology, launchOf(path, options));
    const run = new Run(program, resources, {
      ...options,
      failures,
      onStep: options.trace ? tracer(program, tell) : undefined,
    });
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
    return presentation.showResult(run, outcome, printer, file);
  });
}

function stopOnTrouble(run: Run): void {
  onInterrupt(() => run.stop({ status: 'interrupted' }));
  process.on('uncaughtException', (error) => run.stopForModule(`threw outside a call: ${messageOf(error)}`));
  process.once('beforeExit', () =>
    run.stopForModule('will never answer: its promise is pending, and nothing is left to settle it.'),
  );
}
