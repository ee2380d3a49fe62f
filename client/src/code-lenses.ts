import { CodeLens, Disposable, EventEmitter, languages, Range, workspace, type Command } from 'vscode';
import {
  DEBUG_COMMAND,
  LANGUAGE_ID,
  OPTIONS_COMMAND,
  RUN_COMMAND,
  TOPOLOGY_COMMAND,
  VERIFY_COMMAND,
} from './ids.js';
import { summaryOf } from './options/option-text.js';
import type { OptionSources, ProgramOptions } from './options/program-options.js';
import { plainLabel } from './plain-message.js';

// A plain space after an icon would be dropped.
const PROGRAM_ACTIONS: readonly Command[] = [
  { command: RUN_COMMAND, title: '$(play)\u00A0Run', tooltip: 'Run this program' },
  { command: DEBUG_COMMAND, title: '$(debug-alt)\u00A0Debug', tooltip: 'Debug this program' },
  {
    command: VERIFY_COMMAND,
    title: '$(verified)\u00A0Verify',
    tooltip: 'Search every schedule for an error, a deadlock, a livelock or starvation',
  },
  {
    command: TOPOLOGY_COMMAND,
    title: '$(type-hierarchy-sub)\u00A0Topology',
    tooltip: 'Show its spouts and bolts',
  },
];

export function registerCodeLenses(options: ProgramOptions): Disposable {
  const top = new Range(0, 0, 0, 0);
  const changes = new EventEmitter<void>();
  return Disposable.from(
    changes,
    options.store.onDidChange(() => changes.fire()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('launch') && changes.fire()),
    languages.registerCodeLensProvider(LANGUAGE_ID, {
      onDidChangeCodeLenses: changes.event,
      // The options come last, so that the others stay in their places as it grows.
      provideCodeLenses: async (document) =>
        [...PROGRAM_ACTIONS, optionsAction(await options.sources(document))].map(
          (action) => new CodeLens(top, { ...action, arguments: [document.uri] }),
        ),
    }),
  );
}

function optionsAction(sources: OptionSources): Command {
  const { short, full } = summaryOf(sources);
  return {
    command: OPTIONS_COMMAND,
    title: `$(gear)\u00A0Options${short && `: ${plainLabel(short)}`}`,
    tooltip: full || 'Set its params, inputs, outputs, seed, delivery and database',
  };
}
