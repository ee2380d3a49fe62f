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
}

export interface RunCommandOptions extends LaunchOptions {
  readonly state?: boolean;
  readonly trace?: boolean;
  readonly seed?: number;
  readonly parallelism?: number;
  readonly maxSteps?: number;
  readonly delivery: Delivery;
  readonly fail?: string[];
}

export function launchOf(path: string, { set = [], input = [], inputFormat }: LaunchOptions): Launch {
  return {
    folder: dirname(path),
    settings: new Map(set.map(parseSetting)),
    inputs: parseInputs(input),
    inputFormat,
  };
}

function parseSetting(text: string): [name: string, value: string] {
  const split = text.indexOf('=');
  if (split < 1) throw new UsageError(`--set ${text}: write a name, '=' and a value, as in --set x=Storm.`);
  return [text.slice(0, split).normalize('NFC'), text.slice(split + 1)];
}
