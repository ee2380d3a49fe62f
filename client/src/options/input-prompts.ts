import { existsSync } from 'node:fs';
import { Uri, window } from 'vscode';
import { DECIMAL_MARKS, INPUT_FORMATS, type ReadingOption } from '../../../server/src/model/protocol.js';
import { folderOf, programName, typedPath } from '../programs.js';
import { labelOf, shortPath } from './option-text.js';
import { joined, partsOf } from './option.js';

const CHOICES = { inputFormat: INPUT_FORMATS, decimal: DECIMAL_MARKS };
const PROMPTS = {
  encoding: 'A label such as windows-1252, utf-16le or shift_jis.',
  columns: 'For a table without a header: the names of its columns, as in id,name.',
};

/** The dialog has no filter, since a file with any ending can be read as text. */
export async function askForFiles(
  program: Uri,
  name: string,
  current: string | undefined,
  folder = folderOf(program),
): Promise<string | undefined> {
  const files = await window.showOpenDialog({
    title: `${name ? `Input file '${name}'` : 'Input file'} for ${programName(program)}`,
    openLabel: 'Use as Input',
    canSelectMany: true,
    defaultUri: Uri.file(partsOf(current ?? '').find((path) => existsSync(path)) ?? folder),
  });
  return files?.length ? joined(files.map(({ fsPath }) => fsPath).sort()) : undefined;
}

export async function askForGlob(program: Uri, name: string, current = ''): Promise<string | undefined> {
  const answer = await window.showInputBox({
    title: `${name ? `Input files '${name}'` : 'Input files'} for ${programName(program)}`,
    placeHolder: 'logs/*.gz; today.log',
    prompt: "Files or globs, from the program's folder, with ; between. They are read in this order.",
    value: partsOf(current)
      .map((path) => shortPath(path, program))
      .join('; '),
    ignoreFocusOut: true,
  });
  const paths = (answer ?? '')
    .split(';')
    .map((part) => part.trim())
    .filter(Boolean);
  return paths.length > 0 ? joined(paths.map((path) => typedPath(program, path))) : undefined;
}

/** '' leaves it to the file. */
export async function askForReading(
  program: Uri,
  kind: ReadingOption,
  name: string,
  value: string | undefined,
): Promise<string | undefined> {
  const title = `${labelOf({ kind, name })} for ${programName(program)}`;
  if (kind === 'encoding' || kind === 'columns') {
    const prompt = `${PROMPTS[kind]} Leave it empty to reset it.`;
    return (await window.showInputBox({ title, prompt, value, ignoreFocusOut: true }))?.trim();
  }
  const rows = [...CHOICES[kind].map((label) => ({ label, value: label })), { label: 'Reset', value: '' }];
  return (await window.showQuickPick(rows, { title }))?.value;
}

export async function askForFollow(program: Uri): Promise<boolean | undefined> {
  const rows = [
    { label: 'Yes', description: 'Read on as the last file grows, until the run is stopped', follows: true },
    { label: 'No', description: 'An input ends with its last file', follows: false },
  ];
  return (await window.showQuickPick(rows, { title: `Follow the input of ${programName(program)}` }))
    ?.follows;
}
