import { dirname } from 'node:path';
import { parseInputs } from '../io/input/options.js';
import type { Launch } from '../io/set-up.js';
import { UsageError } from '../model/errors.js';
import type { Written } from '../model/program-text.js';
import type { Fairness, ReadingFields } from '../model/protocol.js';
import { defaultName } from '../model/run-name.js';
import type { Delivery } from '../semantics/stepper.js';
import { tell } from './terminal.js';

export interface LaunchOptions extends ReadingFields {
  readonly set?: string[];
  readonly input?: string[];
  readonly follow?: boolean;
  readonly output?: string[];
  readonly json?: boolean;
  readonly state?: boolean;
  readonly parallelism?: number;
  readonly db?: string;
  readonly name?: string;
  readonly append?: boolean;
  readonly upgrade?: boolean;
  readonly delivery?: Delivery;
  readonly seed?: number;
}

export interface RunCommandOptions extends LaunchOptions {
  readonly trace?: boolean;
  readonly chaos?: number;
  readonly maxSteps?: number;
  readonly fail?: string[];
  readonly schedule?: string;
  readonly diagram?: string;
}

export interface VerifyCommandOptions extends LaunchOptions {
  readonly maxStates: number;
  readonly fairness: Fairness;
  readonly schedule?: string;
  readonly diagram?: string;
}

export interface TestOptions extends Pick<VerifyCommandOptions, 'set' | 'json' | 'maxStates' | 'fairness'> {
  readonly with?: string;
  readonly only?: string[];
  readonly junit?: string;
  readonly coverage?: boolean;
  readonly timeout: number;
  /** Service modules run in this process, which another watches. */
  readonly inProcess?: boolean;
}

export interface SubmitOptions extends LaunchOptions {
  readonly nimbus: string;
  readonly db: string;
  readonly delivery: Delivery;
  readonly workers: number;
  readonly chain: boolean;
  readonly detach?: boolean;
}

export interface KillOptions {
  readonly nimbus?: string;
  readonly db?: string;
  readonly drop?: boolean;
}

export function launchOf(
  path: string,
  written: Written,
  {
    set,
    input = [],
    inputFormat,
    encoding,
    decimal,
    columns,
    follow,
    output,
    db,
    name,
    append,
    upgrade,
    delivery,
    seed,
  }: LaunchOptions,
): Launch {
  if (append && db === undefined)
    throw new UsageError('--append adds input to a stored run, so it needs --db.');
  if (upgrade && db === undefined)
    throw new UsageError('--upgrade carries a stored run on, so it needs --db.');
  return {
    append,
    folder: dirname(path),
    settings: settingsOf(set),
    inputs: parseInputs(input),
    inputFormat,
    encoding,
    decimal,
    columns,
    follow,
    onNotice: tell,
    output,
    path,
    storage:
      db === undefined
        ? undefined
        : { ...written, db, name: name ?? defaultName(path), upgrade, delivery, seed },
  };
}

export function settingsOf(texts: readonly string[] = []): Map<string, string> {
  return new Map(texts.map(parseSetting));
}

function parseSetting(text: string): [name: string, value: string] {
  const split = text.indexOf('=');
  if (split < 1) throw new UsageError(`--set ${text}: write a name, '=' and a value, as in --set x=Storm.`);
  return [text.slice(0, split).normalize('NFC'), text.slice(split + 1)];
}
