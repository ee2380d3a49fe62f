import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { OptionError } from '../../model/errors.js';
import { listed } from '../../model/prose.js';
import {
  DECIMAL_MARKS,
  INPUT_FORMATS,
  READING_FLAGS,
  READING_OPTIONS,
  type ReadingFields,
  type ReadingOption,
} from '../../model/protocol.js';
import { splitRow } from './split-row.js';

export type InputFormat = (typeof INPUT_FORMATS)[number];

export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** The key of the input that has no name. */
export const UNNAMED = '';

export { READING_FLAGS, READING_OPTIONS, type ReadingOption };

export interface ReadingOptions extends ReadingFields {
  /** What relative paths start from, if not from the working folder. */
  readonly cwd?: string;
}

export interface InputOptions extends ReadingOptions {
  /** Files and globs, by the name of the input. */
  readonly inputs: ReadonlyMap<string, string | readonly string[]>;
  readonly follow?: boolean;
  /** To a stored run, so an input may have nothing to give. */
  readonly append?: boolean;
  /** Gets a line for the user about something that does not stop the run. */
  readonly onNotice?: (message: string) => void;
}

/** How the files of one input are read. What is absent goes by each file. */
export interface Reading {
  readonly format?: InputFormat;
  readonly encoding?: string;
  readonly decimal?: DecimalMark;
  readonly columns?: readonly string[];
}

/** Reads each `[NAME=]FILE`. */
export function parseInputs(texts: readonly string[]): Map<string, string[]> {
  const inputs = new Map<string, string[]>();
  for (const [name, file] of texts.map(named)) inputs.set(name, [...(inputs.get(name) ?? []), file]);
  return inputs;
}

/** The values of an option by the name of the input. Of two for one name, the later holds. */
export function valuesOf(options: ReadingFields, option: ReadingOption): Map<string, string> {
  return new Map([options[option] ?? []].flat().map(named));
}

/** A value without a name is for every input that has none of its own. */
export function readingOf(options: ReadingFields, name: string): Reading {
  const parsed = <T>(
    option: ReadingOption,
    parse: (text: string) => T | undefined,
    advice: string,
  ): T | undefined => {
    const values = valuesOf(options, option);
    const text = values.get(name) ?? values.get(UNNAMED);
    if (text === undefined) return undefined;
    const value = parse(text);
    if (value === undefined) throw new OptionError(option, `${READING_FLAGS[option]} ${text}: ${advice}.`);
    return value;
  };
  const oneOf = <T extends string>(option: ReadingOption, choices: readonly T[]): T | undefined =>
    parsed(option, (text) => choices.find((choice) => choice === text), `write ${listed(choices, 'or')}`);
  return {
    format: oneOf('inputFormat', INPUT_FORMATS),
    encoding: parsed(
      'encoding',
      encodingOf,
      'write the label of an encoding, such as windows-1252, utf-16le or shift_jis',
    ),
    decimal: oneOf('decimal', DECIMAL_MARKS),
    columns: parsed('columns', columnsOf, 'write the names with commas between, as in id,name'),
  };
}

export function named(text: string): [name: string, value: string] {
  const [, name = UNNAMED, value = text] = /^([\p{L}_][\p{L}\p{M}\p{Nd}_]*)=(.+)$/su.exec(text) ?? [];
  return [name.normalize('NFC'), value];
}

function encodingOf(label: string): string | undefined {
  const encoding = normalizeEncoding(label);
  // The standard's name for those that it will not decode.
  return encoding === null || encoding === 'replacement' ? undefined : encoding;
}

function columnsOf(text: string): string[] | undefined {
  const names = splitRow(text, { delimiter: ',', isPadded: true });
  return Array.isArray(names) && text.trim() !== '' ? names : undefined;
}
