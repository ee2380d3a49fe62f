import { OptionError, UsageError } from '../../model/errors.js';
import { didYouMean, nearName } from '../../model/near-name.js';
import { inputName } from '../../semantics/arrivals.js';
import type { Program, Trigger } from '../../semantics/program.js';
import { isTopicUrl } from '../kafka/address.js';
import { FileSource, type Input } from './file-source.js';
import { inputFile, isTable, pathsOf } from './files.js';
import { FieldName } from './names.js';
import {
  READING_FLAGS,
  READING_OPTIONS,
  readingOf,
  UNNAMED,
  valuesOf,
  type InputOptions,
} from './options.js';
import { SharedPipe } from './shared-pipe.js';
import { displayName, onceEach, STDIN } from './source.js';
import { labelsOf, missingFrom } from './table-header.js';

type Triggers = readonly Trigger<'input'>[];

/** One source for each trigger whose input is no topic. Nothing is read yet. Wrong options are thrown as a `UsageError`. */
export function openSources(program: Program, options: InputOptions): FileSource[] {
  const triggers = program.triggers('input');
  checkNames(triggers, options);
  const names = [...new Set(triggers.map(inputName))].filter(
    (name) => ![options.inputs.get(name) ?? []].flat().some(isTopicUrl),
  );
  const inputs = new Map(names.map((name) => [name, openInput(name, triggers, options)]));
  checkColumns(inputs, options);
  return triggers.flatMap((trigger) => {
    const input = inputs.get(inputName(trigger));
    if (!input) return [];
    checkLines(trigger, input);
    return new FileSource(trigger, program.names.statementName(trigger.index), input);
  });
}

function openInput(name: string, triggers: Triggers, options: InputOptions): Input {
  const given = [options.inputs.get(name) ?? []].flat();
  const reading = readingOf(options, name);
  const files = given
    .flatMap((text) => pathsOf(text, options.cwd, options.append))
    .map((path) => inputFile(path, reading));
  const pipes = files.filter(({ path, size }) => path === STDIN || size === undefined);
  const last = files.at(-1);
  const names = triggers
    .filter((trigger) => inputName(trigger) === name)
    .flatMap(({ operation }) => operation.parameters.flatMap((parameter) => FieldName.of(parameter) ?? []));
  return {
    name: given.map(displayName).join(', '),
    files,
    pipes: new Map(pipes.map((file) => [file, new SharedPipe(file.path)])),
    followed:
      options.follow && last && !pipes.includes(last) && !isAwaited(name, triggers) ? last : undefined,
    names: [...new Map(names.map((field) => [field.text, field])).values()],
    reading,
    notify: onceEach(options.onNotice),
  };
}

/** Other records wait for the end of such an input, so it must have one. */
export function isAwaited(name: string, triggers: Triggers): boolean {
  const isTimed = triggers.some(({ operation }) => operation.by);
  return triggers.some((trigger) => {
    const { by, after } = trigger.operation;
    return after === name || (isTimed && inputName(trigger) === name && !by && after === undefined);
  });
}

function checkNames(triggers: Triggers, options: InputOptions): void {
  const { inputs, follow } = options;
  const names = triggers.map(inputName);
  const optionFor = (name: string): string => `--input ${name && `${name}=`}FILE`;
  for (const name of inputs.keys()) {
    if (names.includes(name)) continue;
    if (names[0] === undefined)
      throw new OptionError('input', "--input is given, but the program has no 'on input'.");
    const advice = didYouMean(nearName(name, names)) || ` Write ${optionFor(names[0])}.`;
    throw new OptionError(
      'input',
      `The program has no input ${name ? `named '${name}'` : 'without a name'}.${advice}`,
    );
  }
  for (const trigger of triggers) {
    if (inputs.has(inputName(trigger)) || options.append) continue;
    throw new OptionError(
      'input',
      `The trigger on line ${trigger.span.line} needs input. Give it with ${optionFor(inputName(trigger))}, where - is stdin.`,
    );
  }
  for (const option of READING_OPTIONS) {
    const unknown = [...valuesOf(options, option).keys()].find(
      (name) => name !== UNNAMED && !names.includes(name),
    );
    if (unknown === undefined) continue;
    throw new OptionError(
      option,
      `${READING_FLAGS[option]}: the program has no input named '${unknown}'.${didYouMean(nearName(unknown, names))}`,
    );
  }
  if (follow && triggers.length === 0)
    throw new OptionError('follow', "--follow is given, but the program has no 'on input'.");
  if ([...inputs.values()].flat().filter((file) => file === STDIN).length > 1)
    throw new UsageError('Only one input can be stdin.');
}

function checkLines({ operation, span }: Trigger<'input'>, { files }: Input): void {
  const text = files.find(({ format }) => format === 'text');
  if (!text || operation.parameters.length <= 1) return;
  throw new OptionError(
    'inputFormat',
    `${displayName(text.path)} is read as lines of text, but the trigger on line ${span.line} has more than one parameter. If it has columns or fields, add --input-format csv, tsv, jsonl or json.`,
  );
}

function checkColumns(inputs: ReadonlyMap<string, Input>, options: InputOptions): void {
  const hasTable = ({ files }: Input): boolean => files.some(isTable);
  for (const name of valuesOf(options, 'columns').keys()) {
    const meant = name === UNNAMED ? [...inputs.values()] : [inputs.get(name) ?? []].flat();
    if (!meant.some(hasTable))
      throw new OptionError(
        'columns',
        '--columns is for an input that is read as a table. Add --input-format csv or tsv.',
      );
  }
  for (const input of inputs.values()) {
    const { columns } = input.reading;
    const missing = columns && hasTable(input) ? missingFrom(columns, input.names) : [];
    if (!columns || !missing[0]) continue;
    const advice = didYouMean(nearName(missing[0].text, columns));
    throw new OptionError(
      'columns',
      `--columns has no column for ${labelsOf(missing)} in ${input.name}.${advice}`,
    );
  }
}
