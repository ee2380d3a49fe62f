import { existsSync } from 'node:fs';
import { Uri, window } from 'vscode';
import {
  DECIMAL_MARKS,
  INPUT_FORMATS,
  isTopicUrl,
  type ReadingOption,
} from '../../../server/src/model/protocol.js';
import { plainLabel } from '../plain-message.js';
import { folderOf, programName, typedPath } from '../programs.js';
import { hasLogin } from './database.js';
import { labelOf, shortPath, valueText } from './option-text.js';
import { joined, partsOf, type Switch } from './option.js';

const CHOICES = { inputFormat: INPUT_FORMATS, decimal: DECIMAL_MARKS };
const PROMPTS = {
  encoding: 'A label such as windows-1252, utf-16le or shift_jis.',
  columns: 'For a table without a header: the names of its columns, as in id,name.',
};
/** Of yes, and of no. */
const MEANINGS: Record<Switch, readonly [string, string]> = {
  follow: [
    'Read on as the last file or the topic grows, until the run is stopped',
    'An input ends with what is there',
  ],
  append: [
    'A stored run reads whatever it does not know',
    'A stored run has to be given its earlier input first',
  ],
};
const TOPIC_FORM = 'kafka://HOST:PORT/TOPIC';

/** Gives files or a topic, as one value. */
export async function askForInput(
  program: Uri,
  name: string,
  current: string | undefined,
  folder = folderOf(program),
): Promise<string | undefined> {
  const of = `${name && ` '${name}'`} for ${programName(program)}`;
  const given = current ? partsOf(current) : [];
  const [topics, paths] = [given.filter(isTopicUrl), given.filter((part) => !isTopicUrl(part))];
  const rows = [
    ...(current
      ? [
          {
            label: plainLabel(valueText({ kind: 'input', name }, current, program)),
            description: 'as before',
            ask: () => current,
          },
        ]
      : []),
    { label: 'A file…', ask: () => pickFiles(`Input file${of}`, paths, folder) },
    { label: 'Several files or a glob…', ask: () => askForGlob(`Input files${of}`, program, paths) },
    { label: 'A Kafka topic…', ask: () => askForTopic(`Topic${of}`, topics[0]) },
  ];
  const picked = await window.showQuickPick(rows, {
    title: `Input${of}`,
    placeHolder: 'Where do its records come from?',
    ignoreFocusOut: true,
  });
  return picked?.ask();
}

/** The dialog has no filter, since a file with any ending can be read as text. */
async function pickFiles(
  title: string,
  paths: readonly string[],
  folder: string,
): Promise<string | undefined> {
  const files = await window.showOpenDialog({
    title,
    openLabel: 'Use as Input',
    canSelectMany: true,
    defaultUri: Uri.file(paths.find((path) => existsSync(path)) ?? folder),
  });
  return files?.length ? joined(files.map(({ fsPath }) => fsPath).sort()) : undefined;
}

async function askForGlob(
  title: string,
  program: Uri,
  current: readonly string[],
): Promise<string | undefined> {
  const answer = await window.showInputBox({
    title,
    placeHolder: 'logs/*.gz; today.log',
    prompt: "Files or globs, from the program's folder, with ; between. They are read in this order.",
    value: current.map((path) => shortPath(path, program)).join('; '),
    ignoreFocusOut: true,
    validateInput: (text) =>
      /\w\w:\/\//.test(text)
        ? "That is an address. For a topic, go back and pick 'A Kafka topic…'."
        : undefined,
  });
  const paths = (answer ?? '')
    .split(';')
    .map((part) => part.trim())
    .filter(Boolean);
  return paths.length > 0 ? joined(paths.map((path) => typedPath(program, path))) : undefined;
}

async function askForTopic(title: string, current: string | undefined): Promise<string | undefined> {
  const answer = await window.showInputBox({
    title,
    placeHolder: TOPIC_FORM,
    prompt: 'Each message is one JSON record, unless Format under Options says text.',
    value: current,
    ignoreFocusOut: true,
    // The run has the last word on the rest.
    validateInput: (text) => {
      if (hasLogin(text))
        return 'Leave out the user and the password. Start VS Code with KLAIM_KAFKA_USER and KLAIM_KAFKA_PASSWORD instead.';
      return isTopicUrl(text.trim()) ? undefined : `Give an address such as ${TOPIC_FORM}.`;
    },
  });
  return answer?.trim();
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

export async function askForSwitch(program: Uri, kind: Switch): Promise<boolean | undefined> {
  const [yes, no] = MEANINGS[kind];
  const rows = [
    { label: 'Yes', description: yes, isOn: true },
    { label: 'No', description: no, isOn: false },
  ];
  const title = `${labelOf({ kind, name: '' })} the input of ${programName(program)}`;
  return (await window.showQuickPick(rows, { title }))?.isOn;
}
