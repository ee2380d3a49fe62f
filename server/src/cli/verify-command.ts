import { loadProgram } from '../io/set-up.js';
import { EXIT } from '../model/exit-status.js';
import type { LineMessage, VerifyResult } from '../model/protocol.js';
import { jsonWithPaths } from '../model/source-paths.js';
import type { Outcome } from '../semantics/outcome.js';
import { resultOf } from '../verify/result.js';
import { verify, type Verdict } from '../verify/verify.js';
import { diagramFor } from './diagram-option.js';
import { onModuleTrouble } from './module-trouble.js';
import { Presentation } from './presentation.js';
import { launchOf, type VerifyCommandOptions } from './run-options.js';
import { saveText } from './save.js';
import { SearchProgress } from './search-progress.js';
import { onInterrupt, tell, type Results } from './terminal.js';
import { reportLines } from './verify-text.js';

export function verifyCommand(
  path: string,
  options: VerifyCommandOptions,
  results: Results,
): Promise<number> {
  return new Presentation(options, results, refusalJson).withProgram(
    path,
    async (topology, file, written) => {
      const diagram = await diagramFor(options.diagram, path);
      const [program, resources] = await loadProgram(topology, launchOf(path, written, options));
      const progress = new SearchProgress();
      const verdict = await new Promise<Verdict>((resolve, reject) => {
        onInterrupt(() => resolve(progress.cancel()));
        onModuleTrouble((trouble) => reject(program.moduleError(trouble)));
        verify(program, resources, {
          maxStates: options.maxStates,
          fairness: options.fairness,
          signal: progress.cancellation.signal,
          onProgress: (states) => progress.show(states),
        }).then(resolve, reject);
      }).finally(() => progress.clear());

      const result = resultOf(verdict);
      if (options.schedule !== undefined && result.schedule)
        saveText(options.schedule, jsonWithPaths(result, path));
      await results.writeLines(options.json ? [jsonWithPaths(result, path)] : reportLines(verdict));
      if ('replay' in verdict) {
        const { replay } = verdict;
        const { outcomeMessage } = await import('./run-messages.js');
        tell(outcomeMessage(replay.outcome as Outcome, program, replay.store, file) ?? '');
      }
      diagram?.write('recorder' in verdict ? verdict.recorder : undefined);
      return progress.isCancelled
        ? EXIT.interrupted
        : verdict.status === 'verified'
          ? EXIT.done
          : EXIT[verdict.status];
    },
  );
}

function refusalJson(error: LineMessage, path: string): string[] {
  return [
    jsonWithPaths({ status: 'failed', states: 0, trace: [], error } satisfies VerifyResult, path),
    '\n',
  ];
}
