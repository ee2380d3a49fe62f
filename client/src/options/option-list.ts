import { commands, Disposable, ThemeIcon, window, workspace, type TextDocument, type Uri } from 'vscode';
import { DEBUG_COMMAND, OPTIONS_COMMAND, RUN_COMMAND, VERIFY_COMMAND } from '../ids.js';
import { programName, targetProgram } from '../programs.js';
import { followFiles } from './follow-files.js';
import { rowsOf, type Row } from './option-rows.js';
import type { OptionStore } from './option-store.js';
import type { ProgramOptions } from './program-options.js';
import { askForChange } from './prompts.js';

type Choice = { readonly row: Row; readonly resets: boolean } | { readonly command: string };

const START_BUTTONS = [
  { iconPath: new ThemeIcon('play'), tooltip: 'Run', command: RUN_COMMAND },
  { iconPath: new ThemeIcon('debug-alt'), tooltip: 'Debug', command: DEBUG_COMMAND },
  { iconPath: new ThemeIcon('verified'), tooltip: 'Verify', command: VERIFY_COMMAND },
];

export function registerOptions(options: ProgramOptions): Disposable {
  return Disposable.from(
    followFiles(options.store),
    commands.registerCommand(OPTIONS_COMMAND, async (target: unknown) => {
      const program = targetProgram(target);
      if (program) await editOptions(await workspace.openTextDocument(program), options);
    }),
  );
}

/** Each change is remembered at once, and leads back to the list. */
async function editOptions(document: TextDocument, options: ProgramOptions): Promise<void> {
  const { uri } = document;
  const { store } = options;
  for (let last: Row | undefined; !document.isClosed;) {
    const sources = await options.sources(document);
    const rows = rowsOf(sources);
    const choice = await choose(uri, rows, last);
    if (!choice) return;
    if ('command' in choice) return commands.executeCommand(choice.command, uri);

    last = choice.row;
    const { option, isGone } = choice.row;
    if (!option) await offerReset(uri, rows, store);
    else if (choice.resets || isGone) await store.set(uri, option, undefined);
    else {
      const change = await askForChange(options, sources, option);
      if (change) await store.set(uri, option, change.value);
    }
  }
}

function choose(program: Uri, rows: readonly Row[], last: Row | undefined): Promise<Choice | undefined> {
  const list = window.createQuickPick<Row>();
  list.title = `Options of ${programName(program)}`;
  list.placeholder = 'Pick an option to change it, or press Escape when done';
  list.buttons = START_BUTTONS;
  list.items = rows;
  const active = rows.find(
    ({ label, option }) => label === last?.label && option?.kind === last.option?.kind,
  );
  if (active) list.activeItems = [active];
  return new Promise<Choice | undefined>((resolve) => {
    list.onDidChangeSelection(([row]) => row && resolve({ row, resets: false }));
    list.onDidTriggerItemButton(({ item }) => resolve({ row: item, resets: true }));
    list.onDidTriggerButton((pressed) => resolve(START_BUTTONS.find((button) => button === pressed)));
    list.onDidHide(() => resolve(undefined));
    list.show();
  }).finally(() => list.dispose());
}

async function offerReset(program: Uri, rows: readonly Row[], store: OptionStore): Promise<void> {
  const set = rows.filter(({ buttons }) => buttons?.length).map((row): Row => ({ ...row, buttons: [] }));
  const picked = await window.showQuickPick<Row>([{ label: 'All options' }, ...set], {
    title: `Reset options of ${programName(program)}`,
  });
  if (picked) await (picked.option ? store.set(program, picked.option, undefined) : store.reset(program));
}
