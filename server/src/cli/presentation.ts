import type { Run } from '../embedded/run.js';
import { EXIT } from '../model/exit-status.js';
import type { Written } from '../model/program-text.js';
import { sourceLine, type LineMessage } from '../model/protocol.js';
import type { Topology } from '../model/topology.js';
import { resultJson } from '../report/result-json.js';
import { exitStatusOf, refusedReport, reportOf } from '../report/result.js';
import { stateLines } from '../report/state-text.js';
import type { Outcome } from '../semantics/outcome.js';
import { RunError } from '../semantics/run-error.js';
import { translateFile, type GivenFile } from './load.js';
import type { Printer } from './printer.js';
import type { LaunchOptions } from './run-options.js';
import { tell, type Results } from './terminal.js';

/** How the commands that execute a program begin and end, so that all show the same. */
export class Presentation {
  constructor(
    private readonly options: LaunchOptions,
    private readonly results: Results,
    private readonly refusalJson = (error: LineMessage, path: string): Iterable<string> =>
      resultJson(refusedReport(error), { printed: [], rows: new Map() }, path),
  ) {}

  /** Runs `execute` on the translated program. An error before any process runs is shown as the result. */
  async withProgram(
    path: string,
    execute: (topology: Topology, file: GivenFile, written: Written) => Promise<number>,
  ): Promise<number> {
    const { file, topology, written, firstError } = await translateFile(path, this.options.parallelism);
    if (!topology) return this.refuse(firstError, path);
    try {
      return await execute(topology, file, written);
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      tell((await import('./run-messages.js')).runErrorMessage(error, file));
      return this.refuse({ ...sourceLine(error), message: error.message }, path);
    }
  }

  /** Returns the exit status. */
  async showResult(run: Run, outcome: Outcome, printer: Printer, file: GivenFile): Promise<number> {
    const { options, results } = this;
    if (results.failure) return EXIT.done;
    if (options.json) {
      await results.write(resultJson(reportOf(run, outcome), printer, file.path));
    } else if (options.state || (run.program.isSilent && outcome.status === 'done')) {
      const { variables, spaces } = reportOf(run, outcome);
      await results.writeLines(stateLines(variables, spaces));
    }
    if (outcome.status === 'done') return EXIT.done;
    const message = (await import('./run-messages.js')).outcomeMessage(outcome, run.program, run.store, file);
    if (message) tell(message);
    return exitStatusOf(outcome);
  }

  private async refuse(error: LineMessage, path: string): Promise<number> {
    if (this.options.json) await this.results.write(this.refusalJson(error, path));
    return EXIT.failed;
  }
}
