import { CodeLens, languages, Range, type Command, type Disposable } from 'vscode';
import { DEBUG_COMMAND, LANGUAGE_ID, RUN_COMMAND, TOPOLOGY_COMMAND, VERIFY_COMMAND } from './ids.js';

// A plain space after an icon would be dropped.
const PROGRAM_ACTIONS: readonly Command[] = [
  { command: RUN_COMMAND, title: '$(play)\u00A0Run', tooltip: 'Run this program' },
  { command: DEBUG_COMMAND, title: '$(debug-alt)\u00A0Debug', tooltip: 'Debug this program' },
  {
    command: VERIFY_COMMAND,
    title: '$(verified)\u00A0Verify',
    tooltip: 'Search every schedule for a deadlock or an error',
  },
  {
    command: TOPOLOGY_COMMAND,
    title: '$(type-hierarchy-sub)\u00A0Topology',
    tooltip: 'Show its spouts and bolts',
  },
];

export function registerCodeLenses(): Disposable {
  const top = new Range(0, 0, 0, 0);
  return languages.registerCodeLensProvider(LANGUAGE_ID, {
    provideCodeLenses: ({ uri }) =>
      PROGRAM_ACTIONS.map((action) => new CodeLens(top, { ...action, arguments: [uri] })),
  });
}
