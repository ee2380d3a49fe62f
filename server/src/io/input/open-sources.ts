import { createReadStream, fstatSync, statSync, type Stats } from 'node:fs';
import { extname } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { fileProblem, InputError, OptionError, UsageError } from '../../model/errors.js';
import { didYouMean, nearName } from '../../model/near-name.js';
import type { InputParameter } from '../../model/operations.js';
import type { Program, Trigger } from '../../semantics/program.js';
import { jsonReader } from './json-reader.js';
import { readLines } from './lines.js';
import { RecordError } from './record-error.js';
import { textReader, type RecordReader } from './record-reader.js';
import {
  displayName,
  recordMessage,
  STDIN,
  Unreadable,
  type RecordBatch,
  type RecordSource,
  type SourceRecord,
} from './source.js';
import { TableReader } from './table-reader.js';

export const INPUT_FORMATS = ['text', 'csv', 'tsv', 'jsonl'] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

/** The key of the input that has no name. */
export const UNNAMED = '';

export interface InputOptions {
  /** Files by the name of the input. */
  readonly inputs: ReadonlyMap<string, string>;
  /** Overrides what the files' endings say. */
  readonly inputFormat?: InputFormat;
}

const SIGNAL_GRACE_MS = 200;

const FORMAT_BY_ENDING = new Map<string, InputFormat>([
  ['.csv', 'csv'],
  ['.tsv', 'tsv'],
  ['.jsonl', 'jsonl'],
  ['.ndjson', 'jsonl'],
]);

/** Reads each `[NAME=]FILE`. */
export function parseInputs(texts: readonly string[]): Map<string, string> {
  const inputs = new Map<string, string>();
  for (const text of texts) {
    const [, name = UNNAMED, file = text] = /^([\p{L}_][\p{L}\p{M}\p{Nd}_]*)=(.+)$/su.exec(text) ?? [];
    if (inputs.has(name))
      throw new OptionError('input', `--input is given twice for ${name || 'the input without a name'}.`);
    inputs.set(name, file);
  }
  return inputs;
}

export function openSources(program: Program, { inputs, inputFormat }: InputOptions): RecordSource[] {
  const triggers = program.triggers('input');
  checkNames(triggers, inputs);
  return triggers.map((trigger) => {
    const file = inputs.get(trigger.operation.source ?? UNNAMED) as string;
    const format = inputFormat ?? FORMAT_BY_ENDING.get(extname(file).toLowerCase()) ?? 'text';
    return new StreamSource(trigger, file, readerFor(format, trigger, file));
  });
}

function checkNames(triggers: readonly Trigger<'input'>[], inputs: ReadonlyMap<string, string>): void {
  const names = triggers.map(({ operation }) => operation.source ?? UNNAMED);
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
  for (const { operation, span } of triggers) {
    const name = operation.source ?? UNNAMED;
    if (!inputs.has(name))
      throw new OptionError(
        'input',
        `The trigger on line ${span.line} needs input. Give it with ${optionFor(name)}, where - is stdin.`,
      );
  }
  if ([...inputs.values()].filter((file) => file === STDIN).length > 1)
    throw new UsageError('Only one input can be stdin.');
}

function readerFor(
  format: InputFormat,
  { operation: { parameters }, span }: Trigger<'input'>,
  file: string,
): RecordReader {
  if (format === 'jsonl') return jsonReader(parameters);
  if (format !== 'text') return new TableReader(parameters, format === 'csv' ? ',' : '\t');
  if (parameters.length === 1) return textReader(parameters[0] as InputParameter);
  throw new OptionError(
    'inputFormat',
    `${displayName(file)} is read as lines of text, but the trigger on line ${span.line} does not have exactly one parameter. If it has columns or fields, add --input-format csv, tsv or jsonl.`,
  );
}

class StreamSource implements RecordSource {
  readonly trigger: number;
  readonly name: string;
  readonly files: readonly string[];
  readonly size: number | undefined;
  readonly batches: AsyncGenerator<RecordBatch, void>;
  bytesRead = 0;
  private stream: Readable | undefined;

  constructor(
    { index, span }: Trigger<'input'>,
    private readonly file: string,
    reader: RecordReader,
  ) {
    const stats = statsOf(file);
    this.trigger = index;
    this.name = displayName(file);
    this.files = [file];
    this.size = stats.isFile() ? stats.size : undefined;
    this.batches = this.records(reader, span.line);
  }

  close(): void {
    this.stream?.destroy();
    if (this.file === STDIN) process.stdin.destroy();
  }

  private async *chunks(): AsyncGenerator<Uint8Array, void> {
    // Piping lets several triggers read the one stdin.
    this.stream = this.file === STDIN ? process.stdin.pipe(new PassThrough()) : createReadStream(this.file);
    for await (const chunk of this.stream as AsyncIterable<Buffer>) {
      this.bytesRead += chunk.length;
      yield chunk;
    }
    // Ctrl-C also ends whatever feeds a named pipe. The signal has to come first, or that would pass for the input's end.
    if (this.size === undefined && this.file !== STDIN) await setTimeout(SIGNAL_GRACE_MS);
  }

  private async *records(reader: RecordReader, triggerLine: number): AsyncGenerator<RecordBatch, void> {
    try {
      for await (const { first, lines } of readLines(this.chunks())) {
        const offsets: number[] = [];
        const records = readAll(offsets, reader, lines, first);
        if (records.length > 0)
          yield {
            file: this.file,
            records,
            lineOf: (position) => first + (offsets[position] as number),
            textOf: (position) => lines[offsets[position] as number] as string,
          };
      }
      reader.finish?.();
    } catch (error) {
      const message =
        error instanceof RecordError
          ? recordMessage(this.file, error.line, error.message)
          : fileProblem(this.name, error);
      throw new InputError(message, triggerLine);
    }
  }
}

/** Outside the generator, where V8 optimises it. */
function readAll(
  offsets: number[],
  reader: RecordReader,
  lines: readonly string[],
  firstLine: number,
): SourceRecord[] {
  const records: SourceRecord[] = [];
  for (let offset = 0; offset < lines.length; offset++) {
    let record: SourceRecord | undefined;
    try {
      record = reader.read(lines[offset] as string, firstLine + offset);
    } catch (error) {
      if (!(error instanceof RecordError) || error.line !== firstLine + offset) throw error;
      record = new Unreadable(error.message);
    }
    if (!record) continue;
    records.push(record);
    offsets.push(offset);
  }
  return records;
}

function statsOf(file: string): Stats {
  let stats: Stats;
  try {
    stats = file === STDIN ? fstatSync(0) : statSync(file);
  } catch (error) {
    throw new UsageError(fileProblem(displayName(file), error));
  }
  if (stats.isDirectory()) throw new UsageError(`Cannot read ${displayName(file)}: it is a folder.`);
  return stats;
}
