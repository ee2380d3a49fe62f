import { QuickPickItemKind, ThemeIcon, type QuickPickItem } from 'vscode';
import { READING_OPTIONS } from '../../../server/src/model/protocol.js';
import { plainLabel } from '../plain-message.js';
import { labelOf, valueText } from './option-text.js';
import { CONFIGURATION, isReading, keyOf, optionAt, optionsOf, SWITCHES, type Option } from './option.js';
import type { OptionSources } from './program-options.js';

export interface Row extends QuickPickItem {
  /** Absent from the row that offers to reset. */
  readonly option?: Option;
  /** Whether the option is remembered, but no longer applies. */
  readonly isGone?: boolean;
}

const RESET_BUTTON = { iconPath: new ThemeIcon('discard'), tooltip: 'Reset' };
const UNSET: Record<Option['kind'], string> = {
  set: 'asked for at each start',
  input: 'asked for at each start',
  output: 'asked for at the next start',
  inputFormat: "by the file's ending; JSON for a topic",
  encoding: 'UTF-8',
  decimal: 'as the numbers show',
  columns: 'from the header',
  follow: 'no: an input ends with what is there',
  append: 'no: a stored run is given its earlier input again',
  seed: 'none: the fixed order',
  delivery: 'exactly-once',
  db: 'none: in memory',
  configuration: 'none',
};

export function rowsOf(sources: OptionSources): Row[] {
  const { needs, remembered, launches } = sources;
  const options = [...optionsOf(needs), ...(launches.length > 0 ? [CONFIGURATION] : [])];
  const keys = options.map(keyOf);
  const gone = Object.keys(remembered).filter((key) => !keys.includes(key));
  const row = (option: Option, description: string): Row => ({
    label: labelOf(option),
    description: plainLabel(description),
    buttons: keyOf(option) in remembered ? [RESET_BUTTON] : [],
    option,
  });
  const rowsFor = (...kinds: Option['kind'][]): Row[] =>
    options
      .filter(({ kind }) => kinds.includes(kind))
      .map((option) => row(option, describe(option, sources)));
  return [
    ...section('params', rowsFor('set')),
    ...section('inputs', rowsFor('input')),
    ...section('not for Verify', rowsFor('output', 'seed', 'delivery', 'db', ...SWITCHES)),
    ...section('', rowsFor('configuration')),
    ...section('how input is read', rowsFor(...READING_OPTIONS)),
    ...section(
      'not used',
      gone.map((key) => ({ ...row(optionAt(key), 'is gone; pick it to forget its value'), isGone: true })),
    ),
    ...section('', Object.keys(remembered).length > 0 ? [{ label: 'Reset…' }] : []),
  ];
}

function section(label: string, rows: Row[]): Row[] {
  return rows.length > 0 ? [{ label, kind: QuickPickItemKind.Separator }, ...rows] : [];
}

/** The value in use, and where it comes from or what it replaces. */
function describe(option: Option, { program, remembered, launch }: OptionSources): string {
  const text = (value: string | undefined): string | undefined =>
    value === undefined ? undefined : valueText(option, value, program);
  if (option.kind === 'configuration') return text(launch?.launch.name) ?? UNSET.configuration;

  const key = keyOf(option);
  const forAllInputs = isReading(option.kind) ? launch?.values[option.kind] : undefined;
  const [own, saved] = [text(remembered[key]), text(launch?.values[key] ?? forAllInputs)];
  const origin = `from “${launch?.launch.name}”`;
  const configured = launch?.unknown.includes(key) ? `a value ${origin}` : saved && `${saved} ${origin}`;
  const equals = option.kind === 'set' ? '= ' : '';
  const replaced = configured ?? option.fallback;
  if (own !== undefined) return equals + (replaced === undefined ? own : `${own}, instead of ${replaced}`);
  if (configured !== undefined) return equals + configured;
  return option.fallback === undefined ? UNSET[option.kind] : `= ${option.fallback}, the default`;
}
