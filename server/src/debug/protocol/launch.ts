import { dirname, isAbsolute, resolve } from 'node:path';
import { compile } from '../../compiler/compile.js';
import { writtenOf } from '../../compiler/program-text.js';
import { parseFailure } from '../../embedded/faults.js';
import type { RunOptions } from '../../embedded/run-options.js';
import { parseInputs, READING_OPTIONS, type InputOptions } from '../../io/input/options.js';
import { STDIN } from '../../io/input/source.js';
import { checkedSchedule, readSchedule, scheduleHash } from '../../io/schedule-file.js';
import { loadProgram, type Launch } from '../../io/set-up.js';
import { firstErrorOf, type Analysis } from '../../language/analysis.js';
import { analyseFile } from '../../language/disk-files.js';
import type { Test } from '../../language/generated/ast.js';
import { testName, testNamed, testsOf } from '../../language/nodes.js';
import { OptionError, UpgradeNeeded, UsageError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { didYouMean, nearName } from '../../model/near-name.js';
import { listed } from '../../model/prose.js';
import { isPostgresUrl, type LaunchFields, type UpgradeOffer } from '../../model/protocol.js';
import { defaultName } from '../../model/run-name.js';
import type { Schedule } from '../../model/schedule.js';
import { placeText } from '../../model/source-paths.js';
import type { Program } from '../../semantics/program.js';
import { RunError } from '../../semantics/run-error.js';
import { DELIVERIES } from '../../semantics/stepper.js';
import type { Launched } from '../execution/launched.js';
import { fileName } from '../execution/source-file.js';

/** Checks a launch configuration and loads its program. Whatever is wrong is thrown as a `UsageError`. */
export async function load(fields: LaunchFields, onNotice?: InputOptions['onNotice']): Promise<Launched> {
  if (typeof fields.program !== 'string')
    throw new UsageError('The launch configuration needs "program", the path of a .klaim file.');
  const wrong = (['append', 'upgrade'] as const).find((name) => typeof (fields[name] ?? false) !== 'boolean');
  if (wrong) throw new UsageError(`"${wrong}" must be true or false.`);
  const path = fields.text === undefined ? resolve(fields.cwd ?? '', fields.program) : fields.program;
  const folder = isAbsolute(path) ? dirname(path) : resolve(fields.cwd ?? '');
  const options: RunOptions = {
    seed: wholeNumber(fields, 'seed', 0),
    maxSteps: wholeNumber(fields, 'maxSteps', 1),
    chaos: shareOf(fields),
    delivery: oneOf(fields, 'delivery', DELIVERIES),
    failures: [fields.fail ?? []].flat().map((failure) => parseFailure(String(failure))),
  };

  const analysis = analyseFile(path, {
    ...fields.texts,
    ...(fields.text !== undefined && { [path]: fields.text }),
  });
  const error = firstErrorOf(analysis);
  if (error) throw new UsageError(`${placeText(fileName(path), error)}: ${error.message}`);
  try {
    const [program, resources, files] = await loadProgram(
      compile(analysis, {
        parallelism: wholeNumber(fields, 'parallelism', 1, LIMITS.parallelism),
        test: testOf(fields, analysis),
      }),
      {
        folder,
        settings: new Map(
          Object.entries(fields.set ?? {}).map(([name, value]) => [
            name,
            typeof value === 'string' ? value : JSON.stringify(value),
          ]),
        ),
        ...fileOptionsOf(fields),
        cwd: fields.cwd ?? folder,
        onNotice,
        append: fields.db !== undefined && fields.append,
        path,
        storage:
          fields.db === undefined
            ? undefined
            : {
                ...options,
                ...writtenOf(analysis),
                db: isPostgresUrl(fields.db) ? fields.db : resolve(fields.cwd ?? folder, fields.db),
                name: fields.runName ?? defaultName(path),
                upgrade: fields.upgrade,
              },
      },
    );
    const hasLostSchedule = isOfAnotherProgram(fields.schedule, program);
    const schedule = hasLostSchedule ? undefined : scheduleOf(fields, fields.cwd ?? folder, program);
    return { path, analysis, program, resources, files, options: { ...options, schedule }, hasLostSchedule };
  } catch (cause) {
    throw inLaunchTerms(cause, path);
  }
}

const NOT_UNDER_OPTIONS: readonly OptionError['option'][] = ['fail', 'upgrade'];

/** The runtime's messages name command-line options; here the same things are fields, or rows under Options. */
export function inLaunchTerms(error: unknown, path: string): unknown {
  if (error instanceof RunError)
    return new UsageError(`${placeText(fileName(path), error)}: ${error.message}`);
  if (!(error instanceof OptionError)) return error;
  const field = `the field "${error.option}"`;
  const where = NOT_UNDER_OPTIONS.includes(error.option)
    ? `In a launch configuration, that option is ${field}.`
    : `Set that under Options in VS Code, or as ${field} of a launch configuration.`;
  return new UsageError(`${error.message} (${where})`, { cause: error });
}

/** What to ask the user, if the launch has failed only for want of an upgrade. */
export function upgradeOfferFor(error: unknown): UpgradeOffer | undefined {
  const cause = error instanceof Error && error.cause;
  return cause instanceof UpgradeNeeded ? { toUpgrade: cause.database, reason: cause.reason } : undefined;
}

function testOf({ test: name, db }: LaunchFields, { program }: Analysis): Test | undefined {
  if (name === undefined) return undefined;
  if (db !== undefined) throw new UsageError('"test" cannot be used with "db".');
  const test = testNamed(program, name);
  if (test) return test;
  const near = nearName(String(name), testsOf(program).map(testName));
  throw new UsageError(`The program has no test ${JSON.stringify(name)}.${didYouMean(near)}`);
}

function isOfAnotherProgram(schedule: LaunchFields['schedule'], program: Program): boolean {
  return schedule instanceof Object && 'run' in schedule && schedule.run !== scheduleHash(program);
}

function scheduleOf(fields: LaunchFields, folder: string, program: Program): Schedule | undefined {
  const { schedule } = fields;
  if (schedule === undefined) return undefined;
  const rival =
    (['seed', 'db', 'fail', 'chaos'] as const).find((name) => fields[name] !== undefined) ??
    (fields.follow && 'follow');
  if (rival) throw new UsageError(`"schedule" cannot be used with "${rival}".`);
  return typeof schedule === 'string'
    ? readSchedule(resolve(folder, schedule), program)
    : checkedSchedule(schedule, '"schedule"', program);
}

function fileOptionsOf(fields: LaunchFields): InputOptions & Pick<Launch, 'output'> {
  const { input = [], output = [], inputFormat, encoding, decimal, columns, follow } = fields;
  const isTexts = (value: unknown = []): boolean => [value].flat().every((text) => typeof text === 'string');
  const noFile = (['input', 'output'] as const).find((option) => !isTexts(fields[option]));
  if (noFile) throw new UsageError(`"${noFile}" must be FILE or NAME=FILE, or a list of these.`);
  const wrong = READING_OPTIONS.find((option) => !isTexts(fields[option]));
  if (wrong) throw new UsageError(`"${wrong}" must be VALUE or NAME=VALUE, or a list of these.`);
  if (follow !== undefined && typeof follow !== 'boolean')
    throw new UsageError('"follow" must be true or false.');
  const inputs = parseInputs([input].flat());
  if ([...inputs.values()].flat().includes(STDIN))
    throw new UsageError('"input" must name a file, since the debugger has no stdin.');
  return { inputs, inputFormat, encoding, decimal, columns, follow, output: [output].flat() };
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
