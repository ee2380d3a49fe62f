import { join } from 'node:path';
import { Uri, window } from 'vscode';
import { shortPath } from '../options/option-text.js';
import { CONSOLE } from '../options/option.js';
import { plainLabel } from '../plain-message.js';
import { folderOf, programName } from '../programs.js';
import type { WrittenFiles } from './written-files.js';

const FILTERS = { CSV: ['csv'], TSV: ['tsv'], 'JSON Lines': ['jsonl', 'ndjson'] };

/** Gives a path or `CONSOLE`. */
export async function askForDestination(
  program: Uri,
  name: string,
  written: WrittenFiles,
  current?: string,
): Promise<string | undefined> {
  const title = `Output '${name}' of ${programName(program)}`;
  let path = join(folderOf(program), `${name}.csv`);
  for (let number = 2; !written.isFree(program, path); number++)
    path = join(folderOf(program), `${name}-${number}.csv`);
  const picked = await window.showQuickPick(
    [
      {
        label: plainLabel(shortPath(path, program)),
        description: 'beside the program; each run writes it anew',
        path,
      },
      { label: 'Another file…', description: 'CSV, TSV or JSON Lines', path: undefined },
      { label: 'The console', description: 'as JSON Lines', path: CONSOLE },
    ],
    { title, placeHolder: 'Where do its rows go? The answer is kept under Options.', ignoreFocusOut: true },
  );
  if (!picked || picked.path !== undefined) return picked?.path;

  const file = await window.showSaveDialog({
    title: `File for '${name}' of ${programName(program)}`,
    saveLabel: 'Use as Output',
    defaultUri: Uri.file(current || path),
    filters: FILTERS,
  });
  if (!file) return undefined;
  const endings = Object.values(FILTERS).flat();
  if (!endings.some((ending) => file.path.toLowerCase().endsWith(`.${ending}`))) return `${file.fsPath}.csv`;
  // The dialog has asked whether to replace it.
  await written.giveTo(program, file.fsPath);
  return file.fsPath;
}
