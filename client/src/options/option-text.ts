import { basename, isAbsolute, relative } from 'node:path';
import type { Uri } from 'vscode';
import { isPostgresUrl, isTopicUrl } from '../../../server/src/model/protocol.js';
import type { SavedLaunch } from '../launch/saved-launches.js';
import { folderOf, programName } from '../programs.js';
import {
  applicable,
  CONSOLE,
  isReading,
  isSwitch,
  optionAt,
  partsOf,
  type Option,
  type OptionFields,
} from './option.js';
import type { OptionSources } from './program-options.js';

/** In characters. */
const LONGEST_PART = 28;
const LONGEST_SUMMARY = 56;
const BARE_FIELDS = ['type', 'request', 'name', 'program'];
const LABELS = {
  input: 'Input',
  output: 'Output',
  inputFormat: 'Format',
  encoding: 'Encoding',
  decimal: 'Decimal mark',
  columns: 'Columns',
  follow: 'Follow',
  append: 'Append',
  seed: 'Seed',
  delivery: 'Delivery',
  db: 'Database',
  configuration: 'Launch configuration',
};

export function labelOf({ kind, name }: Option): string {
  if (kind === 'set') return name;
  return name ? `${LABELS[kind]}${isReading(kind) ? ' of' : ''} ${name}` : LABELS[kind];
}

export function valueText({ kind }: Option, value: string, program: Uri): string {
  if (kind === 'configuration') return value ? visible(value) : 'none';
  if (isSwitch(kind)) return value === 'true' ? 'yes' : 'no';
  if (kind === 'output' && value === CONSOLE) return 'the console';
  if (kind !== 'input' && kind !== 'output' && kind !== 'db') return visible(value);
  return partsOf(value)
    .map((path) => visible(shortPath(path, program)))
    .join(', ');
}

/** From the program's folder, if it is in there. */
export function shortPath(path: string, program: Uri): string {
  const inner = isAbsolute(path) ? relative(folderOf(program), path) : path;
  return !inner || inner.startsWith('..') ? path : inner;
}

/** What is set, for the lens and for its tooltip. Both are empty if nothing is. */
export function summaryOf({
  program,
  needs,
  remembered,
  launch,
}: OptionSources): Record<'short' | 'full', string> {
  const set = Object.entries(applicable(remembered, needs)).map(([key, value]) => ({
    ...optionAt(key),
    value,
  }));
  const names = launch && hasFields(launch) ? [visible(launch.launch.name)] : [];
  const parts = [...set.map((option) => briefly(option, option.value)), ...names.map((name) => `“${name}”`)];
  const shown = parts.map((part) => cut(part, LONGEST_PART));
  while (shown.join(', ').length > LONGEST_SUMMARY && shown.length > 1) shown.pop();
  const more = parts.length - shown.length;
  return {
    short: [...shown, ...(more > 0 ? [`${more} more`] : [])].join(', '),
    full: [
      ...set.map((option) => `${labelOf(option)} = ${cut(valueText(option, option.value, program), 200)}`),
      ...names.map((name) => `${LABELS.configuration}: ${name}`),
    ].join('\n'),
  };
}

/** A verdict or a submitted run holds only for its params, so it names them. */
export function withParams(program: Uri, { set }: OptionFields): string {
  const params = Object.entries(set).map(([name, value]) => `${name} = ${cut(visible(value), LONGEST_PART)}`);
  return programName(program) + (params.length > 0 ? ` with ${params.join(', ')}` : '');
}

function briefly({ kind, name }: Option, value: string): string {
  if (kind === 'set') return `${name} = ${visible(value)}`;
  if (kind === 'seed') return `seed ${value}`;
  if (kind === 'db' && isPostgresUrl(value)) return 'PostgreSQL';
  if (isSwitch(kind)) return value === 'true' ? kind : `no ${kind}`;
  if (kind === 'output') return `→ ${value === CONSOLE ? 'console' : visible(basename(value))}`;
  if (kind === 'decimal') return `decimal ${value}`;
  if (isReading(kind)) return visible(value);
  const [first = '', ...others] = partsOf(value);
  const shown = isTopicUrl(first) ? `topic ${first.replace(/\?.*/s, '').split('/').at(-1)}` : basename(first);
  return visible(shown) + (others.length > 0 ? ` +${others.length}` : '');
}

function hasFields({ launch }: SavedLaunch): boolean {
  return Object.keys(launch).some((field) => !BARE_FIELDS.includes(field));
}

/** In quotes, if some of it could not be seen otherwise. */
function visible(text: string): string {
  return /^$|^\s|\s$|\p{Cc}/u.test(text) ? JSON.stringify(text) : text;
}

function cut(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}
