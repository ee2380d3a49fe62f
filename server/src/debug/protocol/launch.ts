import { dirname, isAbsolute, resolve } from 'node:path';
import { compile } from '../../compiler/compile.js';
import { parseFailure } from '../../embedded/faults.js';
import type { RunOptions } from '../../embedded/run-options.js';
import { INPUT_FORMATS, parseInputs, STDIN } from '../../io/input/open-sources.js';
import { checkedSchedule, readSchedule, scheduleHash } from '../../io/schedule-file.js';
import { loadProgram } from '../../io/set-up.js';
import { analyseText } from '../../language/analysis.js';
import { isError } from '../../language/problem.js';
import { readProgramFile } from '../../language/program-file.js';
import { OptionError, UsageError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { listed } from '../../model/prose.js';
import type { LaunchFields } from '../../model/protocol.js';
import type { Schedule } from '../../model/schedule.js';
import type { Program } from '../../semantics/program.js';
import { RunError } from '../../semantics/run-error.js';
import { DELIVERIES } from '../../semantics/stepper.js';
import { defaultName, isPostgresUrl } from '../../store/postgres/address.js';
import type { Launched } from '../execution/launched.js';
import { fileName } from '../execution/source-file.js';

/** Checks a launch configuration and loads its program. Whatever is wrong is thrown as a `UsageError`. */
export async function load(fields: LaunchFields): Promise<Launched> {
  if (typeof fields.program !== 'string')
    throw new UsageError('The launch configuration needs "program", the path of a .klaim file.');
  const path = fields.text === undefined ? resolve(fields.cwd ?? '', fields.program) : fields.program;
  const folder = isAbsolute(path) ? dirname(path) : resolve(fields.cwd ?? '');
  const options: RunOptions = {
    seed: wholeNumber(fields, 'seed', 0),
    maxSteps: wholeNumber(fields, 'maxSteps', 1),
    chaos: shareOf(fields),
    delivery: oneOf(fields, 'delivery', DELIVERIES),
    failures: [fields.fail ?? []].flat().map((failure) => parseFailure(String(failure))),
  };

  const analysis = analyseText(fields.text ?? readProgramFile(path).text);
  const error = analysis.problems.find(isError);
  if (error) throw new UsageError(`${fileName(path)}:${error.range.start.line + 1}: ${error.message}`);
  try {
    const [program, resources] = await loadProgram(
      compile(analysis, wholeNumber(fields, 'parallelism', 1, LIMITS.parallelism)),
      {
        folder,
        settings: new Map(
          Object.entries(fields.set ?? {}).map(([name, value]) => [
            name,
            typeof value === 'string' ? value : JSON.stringify(value),
          ]),
        ),
        inputs: inputsOf(fields, fields.cwd ?? folder),
        storage:
          fields.db === undefined
            ? undefined
            : {
                ...options,
                db: isPostgresUrl(fields.db) ? fields.db : resolve(fields.cwd ?? folder, fields.db),
                name: fields.runName ?? defaultName(path),
                append: fields.append,
              },
        inputFormat: oneOf(fields, 'inputFormat', INPUT_FORMATS),
      },
    );
    const hasLostSchedule = isOfAnotherProgram(fields.schedule, program);
    const schedule = hasLostSchedule ? undefined : scheduleOf(fields, fields.cwd ?? folder, program);
    return { path, program, resources, options: { ...options, schedule }, hasLostSchedule };
  } catch (cause) {
    throw inLaunchTerms(cause, path);
  }
}

/** The runtime's messages name command-line options; here the same things are fields. */
export function inLaunchTerms(error: unknown, path: string): unknown {
  if (error instanceof RunError) return new UsageError(`${fileName(path)}:${error.line}: ${error.message}`);
  if (!(error instanceof OptionError)) return error;
  return new UsageError(
    `${error.message} (In a launch configuration, that option is the field "${error.option}".)`,
  );
}

function isOfAnotherProgram(schedule: LaunchFields['schedule'], program: Program): boolean {
  return schedule instanceof Object && 'run' in schedule && schedule.run !== scheduleHash(program);
}

function scheduleOf(fields: LaunchFields, folder: string, program: Program): Schedule | undefined {
  const { schedule } = fields;
  if (schedule === undefined) return undefined;
  const rival = (['seed', 'db', 'fail', 'chaos'] as const).find((name) => fields[name] !== undefined);
  if (rival) throw new UsageError(`"schedule" cannot be used with "${rival}".`);
  return typeof schedule === 'string'
    ? readSchedule(resolve(folder, schedule), program)
    : checkedSchedule(schedule, '"schedule"', program);
}

function inputsOf({ input = [] }: LaunchFields, folder: string): Map<string, string> {
  const texts: unknown[] = [input].flat();
  if (!texts.every((text) => typeof text === 'string'))
    throw new UsageError('"input" must be FILE or NAME=FILE, or a list of these.');
  const inputs = [...parseInputs(texts)];
  if (inputs.some(([, file]) => file === STDIN))
    throw new UsageError('"input" must name a file, since the debugger has no stdin.');
  return new Map(inputs.map(([name, file]) => [name, resolve(folder, file)]));
}

function wholeNumber(
  fields: LaunchFields,
  name: keyof LaunchFields,
  least: number,
  most = Infinity,
): number | undefined {
  const value = fields[name];
  if (
    value === undefined ||
    (typeof value === 'number' && Number.isSafeInteger(value) && value >= least && value <= most)
  )
    return value;
  throw new UsageError(
    `"${name}" must be a whole number from ${least}${most === Infinity ? '' : ` to ${most}`}.`,
  );
}

function shareOf({ chaos }: LaunchFields): number | undefined {
  if (chaos === undefined || (typeof chaos === 'number' && chaos >= 0 && chaos <= 1)) return chaos;
  throw new UsageError('"chaos" must be a number from 0 to 1.');
}

function oneOf<Choice extends string>(
  fields: LaunchFields,
  name: keyof LaunchFields,
  choices: readonly Choice[],
): Choice | undefined {
  const value = fields[name] as Choice | undefined;
  if (value === undefined || choices.includes(value)) return value;
  throw new UsageError(
    `"${name}" must be ${listed(
      choices.map((choice) => `"${choice}"`),
      'or',
    )}.`,
  );
}
