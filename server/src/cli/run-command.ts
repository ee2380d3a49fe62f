import { parseFailure } from '../embedded/faults.js';
import { Run } from '../embedded/run.js';
import { readSchedule } from '../io/schedule-file.js';
import { loadProgram } from '../io/set-up.js';
import { diagramFor } from './diagram-option.js';
import { onModuleTrouble } from './module-trouble.js';
import { Presentation } from './presentation.js';
import { Printer } from './printer.js';
import { InputProgress } from './progress.js';
import { launchOf, type RunCommandOptions } from './run-options.js';
import { onInterrupt, tell, type Results } from './terminal.js';

export function runCommand(path: string, options: RunCommandOptions, results: Results): Promise<number> {
  const presentation = new Presentation(options, results);
  return presentation.withProgram(path, async (topology, file, written) => {
    const failures = options.fail?.map(parseFailure);
    const diagram = await diagramFor(options.diagram, path);
    const [program, resources, files] = await loadProgram(topology, launchOf(path, written, options));
    const run: Run = new Run(program, resources, {
      ...options,
      failures,
      isStepwise: diagram !== undefined,
      onPrint: (line) => printer.add(line),
      schedule: options.schedule === undefined ? undefined : readSchedule(options.schedule, program),
      onStep: options.trace ? (await import('./run-messages.js')).tracer(program, tell) : undefined,
    });
    const recorder = diagram?.record(run);
    onInterrupt(() => run.stop({ status: 'interrupted' }));
    onModuleTrouble((trouble) => run.stopForModule(trouble));

    const printer = new Printer(
      program,
      files,
      results,
      options.json ?? false,
      options.trace ? undefined : new InputProgress(run.input),
    );
    const stored = run.storage?.store;
    // The whole result, unless a terminal has shown the start of it and the run is now to go on.
    for await (const lines of stored?.earlierLines(options.json || run.wasOver) ?? [])
      await printer.print(files.without(lines));
    const outcome = await run.complete(async (lines) => {
      recorder?.relieveMemory();
      await printer.print(lines);
      if (results.failure) run.stop({ status: 'interrupted' });
      else if (!options.json) stored?.markShown();
    });
    printer.finish();
    const status = await presentation.showResult(run, outcome, printer, file);
    if (!results.failure) stored?.markShown();
    await run.close();
    diagram?.write(recorder);
    return status;
  });
}
