import { window, type Uri } from 'vscode';
import { isPostgresUrl } from '../../../server/src/model/protocol.js';
import { askForDestination } from '../outputs/destination.js';
import { plainLabel, plainMessage } from '../plain-message.js';
import { programName, typedPath } from '../programs.js';
import { databaseProblem } from './database.js';
import { askForInput, askForReading, askForSwitch } from './input-prompts.js';
import { shortPath } from './option-text.js';
import { keyOf, type Option } from './option.js';
import { NO_CONFIGURATION, type OptionSources, type ProgramOptions } from './program-options.js';

/** A new value, where none resets the option. Undefined leaves it as it is. */
type Change = { readonly value: string | undefined } | undefined;

const RESET: Change = { value: undefined };
/** Defaults whose type shows in their text. `looksRight` catches slips early; the run has the last word. */
const LITERALS = [
  { pattern: /^-?\d[\w.]*$/, looksRight: /^\s*[-+−]?\.?\d/, wanted: 'a number' },
  { pattern: /^(true|false)$/, looksRight: /^\s*(true|false)\s*$/i, wanted: 'true or false' },
  { pattern: /^\[[^[\]]*\]$/, looksRight: /^\s*\[.*\]\s*$/, wanted: 'a list in JSON' },
  { pattern: /^\{[^{}]*\}$/, looksRight: /^\s*\{.*\}\s*$/, wanted: 'a record in JSON' },
];
const DELIVERIES = [
  { label: 'exactly-once', description: 'A replayed step hands back its recorded result' },
  { label: 'at-least-once', description: 'A replayed step has its effect again' },
];

export async function askForChange(
  { store, written }: ProgramOptions,
  sources: OptionSources,
  option: Option,
): Promise<Change> {
  const { program, remembered, launch } = sources;
  const current = remembered[keyOf(option)] ?? launch?.values[keyOf(option)];
  switch (option.kind) {
    case 'set':
      return askForParam(program, option, current);
    case 'input':
      return changeTo(await askForInput(program, option.name, current));
    case 'output':
      return changeTo(await askForDestination(program, option.name, written, current));
    case 'inputFormat':
    case 'encoding':
    case 'decimal':
    case 'columns': {
      const value = await askForReading(program, option.kind, option.name, current);
      return value === '' ? RESET : changeTo(value);
    }
    case 'follow':
    case 'append': {
      const isOn = await askForSwitch(program, option.kind);
      return isOn === false && !launch?.launch[option.kind] ? RESET : changeTo(isOn?.toString());
    }
    case 'seed':
      return askForSeed(program, current);
    case 'delivery':
      return askForDelivery(sources);
    case 'db':
      return askForDatabase(program, current, store.hasPassword(program));
    case 'configuration':
      return askForConfiguration(sources);
  }
}

export function askForValue(
  program: Uri,
  name: string,
  value: string | undefined,
  prompt: string,
  validateInput?: (text: string) => string | undefined,
): Thenable<string | undefined> {
  const title = `Value of ${name} for ${programName(program)}`;
  return window.showInputBox({
    title,
    prompt: plainMessage(prompt),
    value,
    validateInput,
    ignoreFocusOut: true,
  });
}

function changeTo(value: string | undefined): Change {
  return value === undefined ? undefined : { value };
}

async function askForParam(
  program: Uri,
  { name, fallback }: Option,
  current: string | undefined,
): Promise<Change> {
  const literal = LITERALS.find(({ pattern }) => pattern.test(fallback ?? ''));
  const prompt = fallback === undefined ? '' : `The default is ${fallback}. `;
  if (!literal)
    return changeTo(
      await askForValue(program, name, current, `${prompt}Text needs no quotes, and may be empty.`),
    );
  const value = await askForValue(program, name, current, `${prompt}Leave it empty to reset it.`, (text) =>
    text === '' || literal.looksRight.test(text) ? undefined : `${name} must be ${literal.wanted}.`,
  );
  return value === '' ? RESET : changeTo(value);
}

async function askForSeed(program: Uri, current: string | undefined): Promise<Change> {
  const seed = await window.showInputBox({
    title: `Seed for ${programName(program)}`,
    prompt: 'Each whole number gives a random order that can be repeated. Leave it empty to reset it.',
    value: current,
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^\s*\d*\s*$/.test(text) && Number.isSafeInteger(Number(text))
        ? undefined
        : `The seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}.`,
  });
  return seed?.trim() === '' ? RESET : changeTo(seed && String(Number(seed)));
}

async function askForDelivery({ program, launch }: OptionSources): Promise<Change> {
  const picked = await window.showQuickPick(DELIVERIES, { title: `Delivery for ${programName(program)}` });
  const isDefault = picked === DELIVERIES[0] && launch?.launch.delivery === undefined;
  return isDefault ? RESET : changeTo(picked?.label);
}

async function askForDatabase(
  program: Uri,
  current: string | undefined,
  hasPassword: boolean,
): Promise<Change> {
  const shown = current && shortPath(current, program);
  const answer = await window.showInputBox({
    title: `Database for ${programName(program)}`,
    placeHolder: 'run.db, or postgres://user@host/database',
    prompt: hasPassword
      ? 'The password is not shown; type it again if you change the URL. Leave it empty to reset it.'
      : 'The run is kept in this SQLite file or at this URL, and resumed if it is there. Leave it empty to reset it.',
    value: shown,
    ignoreFocusOut: true,
    validateInput: (text) => databaseProblem(text.trim()),
  });
  const db = answer?.trim();
  // What is shown lacks any password, so it must not replace the whole.
  if (db === undefined || db === shown) return undefined;
  if (db === '') return RESET;
  return { value: isPostgresUrl(db) ? db : typedPath(program, db) };
}

async function askForConfiguration({ program, launches }: OptionSources): Promise<Change> {
  const rows = [
    ...launches.map(({ launch: { name }, isGeneral }) => ({
      label: plainLabel(name),
      description: isGeneral ? 'for the program in the active editor' : 'names this program',
      value: name,
    })),
    { label: 'None', description: 'only the options in this list', value: NO_CONFIGURATION },
  ];
  const picked = await window.showQuickPick(rows, {
    title: `Launch configuration for ${programName(program)}`,
  });
  return changeTo(picked?.value);
}
