import { dirname } from 'node:path';
import { UsageError } from '../model/errors.js';
import { parseInputs, type InputFormat } from '../runtime/input/open-sources.js';
import type { Launch } from '../runtime/set-up.js';
import type { Delivery } from '../runtime/stepper.js';

export interface LaunchOptions {
  readonly set?: string[];
  readonly input?: string[];
  readonly inputFormat?: InputFormat;
  readonly json?: boolean;
  readonly db?: string;
  readonly append?: boolean;
  readonly delivery: Delivery;
  readonly seed?: number;
}

export interface RunCommandOptions extends LaunchOptions {
  readonly state?: boolean;
  readonly trace?: boolean;
  readonly chaos?: number;
  readonly parallelism?: number;
  readonly maxSteps?: number;
  readonly fail?: string[];
}

export function launchOf(
  path: string,
  { set = [], input = [], inputFormat, db, append, delivery, seed }: LaunchOptions,
): Launch {
  if (append && db === undefined)
    throw new UsageError('--append adds input to a stored run, so it needs --db.');
  return {
    folder: dirname(path),
    settings: new Map(set.map(parseSetting)),
    inputs: parseInputs(input),
    inputFormat,
    storage: db === undefined ? undefined : { db, append, delivery, seed },
  };
}

function parseSetting(text: string): [name: string, value: string] {
  const split = text.indexOf('=');
  if (split < 1) throw new UsageError(`--set ${text}: write a name, '=' and a value, as in --set x=Storm.`);
  return [text.slice(0, split).normalize('NFC'), text.slice(split + 1)];
}
