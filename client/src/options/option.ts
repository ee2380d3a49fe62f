import {
  READING_FLAGS,
  READING_OPTIONS,
  type LaunchFields,
  type Needs,
  type ReadingOption,
} from '../../../server/src/model/protocol.js';

/** The launch fields that take a list of `NAME=VALUE`. */
export const LIST_FIELDS = ['input', 'output', ...READING_OPTIONS] as const;
export type ListField = (typeof LIST_FIELDS)[number];

/** The launch fields that are true or false, and are about all inputs. */
export const SWITCHES = ['follow', 'append'] as const;
export type Switch = (typeof SWITCHES)[number];

/** Something that the user can set for a program. But for `configuration`, its kind is its launch field. */
export interface Option {
  readonly kind: 'set' | ListField | Switch | 'seed' | 'delivery' | 'db' | 'configuration';
  /** Of a param, an input or an output. */
  readonly name: string;
  /** A param's default, as the program writes it. */
  readonly fallback?: string;
}

/** Values as text, each under the `keyOf` its option. Paths are absolute, and a topic's address is as it was given. */
export type Values = Readonly<Record<string, string>>;

/** Options as the fields of a launch. */
export interface OptionFields
  extends
    Pick<LaunchFields, Switch | 'seed' | 'delivery' | 'db'>,
    Readonly<Record<ListField, readonly string[]>> {
  /** As for `--set`. A param that keeps its default is absent. */
  readonly set: Readonly<Record<string, string>>;
}

export const CONFIGURATION: Option = { kind: 'configuration', name: '' };
export const DATABASE: Option = { kind: 'db', name: '' };
/** The value of an output that has no file. */
export const CONSOLE = '';
/** No path can hold it. */
const BETWEEN_FILES = '\0';

export function keyOf({ kind, name }: Option): string {
  return `${kind} ${name}`.trimEnd();
}

export function optionAt(key: string): Option {
  const [kind, ...name] = key.split(' ');
  return { kind: kind as Option['kind'], name: name.join(' ') };
}

/** In the order in which they are shown. */
export function optionsOf({ settings, defaults = [], inputs, outputs = [] }: Needs): Option[] {
  return [
    ...settings.map((name): Option => ({ kind: 'set', name })),
    ...defaults.map(({ name, text }): Option => ({ kind: 'set', name, fallback: text })),
    ...inputs.map((name): Option => ({ kind: 'input', name })),
    ...outputs.map((name): Option => ({ kind: 'output', name })),
    ...inputs.flatMap((name) => READING_OPTIONS.map((kind): Option => ({ kind, name }))),
    { kind: 'seed', name: '' },
    { kind: 'delivery', name: '' },
    DATABASE,
    ...(inputs.length > 0 ? SWITCHES.map((kind) => ({ kind, name: '' })) : []),
  ];
}

/** The values of the options that the program has now. */
export function applicable(values: Values, needs: Needs): Values {
  const keys = optionsOf(needs).map(keyOf);
  return Object.fromEntries(keys.flatMap((key) => (values[key] === undefined ? [] : [[key, values[key]]])));
}

export function fieldsOf(values: Values): OptionFields {
  const listed = (field: ListField): string[] =>
    valuesOfKind(values, field).flatMap(([name, value]) =>
      value === CONSOLE ? [] : partsOf(value).map((part) => withName(name, part)),
    );
  const { follow, append, seed, delivery, db } = values;
  return {
    set: Object.fromEntries(valuesOfKind(values, 'set')),
    ...(Object.fromEntries(LIST_FIELDS.map((field) => [field, listed(field)])) as Record<
      ListField,
      string[]
    >),
    ...(follow !== undefined && { follow: follow === 'true' }),
    ...(append !== undefined && { append: append === 'true' }),
    ...(seed !== undefined && { seed: Number(seed) }),
    ...(delivery !== undefined && { delivery }),
    ...(db !== undefined && { db }),
  };
}

export function valuesOfKind(values: Values, wanted: Option['kind']): [name: string, value: string][] {
  return Object.entries(values).flatMap(([key, value]): [string, string][] => {
    const { kind, name } = optionAt(key);
    return kind === wanted ? [[name, value]] : [];
  });
}

/** Params, inputs and outputs are replaced one by one. */
export function overridden(launch: LaunchFields, values: Values): LaunchFields {
  const options = fieldsOf(values);
  const merged = (field: ListField): string[] => {
    const replaced = valuesOfKind(values, field).map(([name]) => name);
    // A file without a name is for the only output.
    if (field === 'output' && replaced.length > 0) replaced.push('');
    const kept = [launch[field] ?? []].flat().filter((text) => !replaced.includes(splitName(text).name));
    return [...kept, ...options[field]];
  };
  return {
    ...launch,
    ...options,
    set: { ...launch.set, ...options.set },
    ...Object.fromEntries(LIST_FIELDS.map((field) => [field, merged(field)])),
  };
}

/** The outputs that a launch has a file for. */
export function outputsGiven({ output = [] }: LaunchFields, { outputs = [] }: Needs): string[] {
  return [output].flat().map((text) => splitName(text).name || (outputs[0] ?? ''));
}

export function isReading(kind: Option['kind']): kind is ReadingOption {
  return kind in READING_FLAGS;
}

export function isSwitch(kind: Option['kind']): kind is Switch {
  return SWITCHES.some((each) => each === kind);
}

/** The files of an input are one value. */
export function joined(files: readonly string[]): string {
  return files.join(BETWEEN_FILES);
}

export function partsOf(value: string): string[] {
  return value.split(BETWEEN_FILES);
}

export function withName(name: string, value: string): string {
  return name ? `${name}=${value}` : value;
}

/** The parts of `NAME=VALUE`. A bare `VALUE` has the name ''. */
export function splitName(text: string): { name: string; value: string } {
  const [, name = '', value = text] = /^([\p{L}_][\p{L}\p{M}\p{Nd}_]*)=(.+)/su.exec(text) ?? [];
  return { name, value };
}
