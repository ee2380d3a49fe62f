import type { RunOptions } from '../../embedded/run-options.js';
import type { OutputFiles } from '../../io/output/output-files.js';
import type { RunResources } from '../../io/set-up.js';
import type { Analysis } from '../../language/analysis.js';
import type { Program } from '../../semantics/program.js';

export interface Launched {
  readonly path: string;
  readonly analysis: Analysis;
  readonly program: Program;
  readonly resources: RunResources;
  readonly files: OutputFiles;
  readonly options: RunOptions;
  /** The launch came with a counterexample, which an edit has since made useless. */
  readonly hasLostSchedule?: boolean;
}
