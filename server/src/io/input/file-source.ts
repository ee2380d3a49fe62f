import { createReadStream } from 'node:fs';
import { fileProblem, InputError } from '../../model/errors.js';
import type { Trigger } from '../../semantics/program.js';
import { readBatches, type RecordReader } from './batches.js';
import type { InputFile } from './files.js';
import { FollowedFile } from './followed-file.js';
import { JsonReader } from './json-reader.js';
import { jsonLinesReader, JsonRecords } from './json-records.js';
import { Lines } from './lines.js';
import { MissingKeys } from './missing-keys.js';
import { FieldName } from './names.js';
import { RecordError } from './record-error.js';
import type { SharedPipe } from './shared-pipe.js';
import { displayName, recordMessage, type RecordBatch, type RecordSource } from './source.js';
import { TableReader, type TableSetUp } from './table-reader.js';
import { textReader } from './text-reader.js';
import { unpacked } from './unpack.js';

/** What the triggers of one input have in common. */
export interface Input extends Pick<TableSetUp, 'names' | 'reading'> {
  /** For messages. */
  readonly name: string;
  readonly files: readonly InputFile[];
  /** For those of the files that can be read only once. */
  readonly pipes: ReadonlyMap<InputFile, SharedPipe>;
  /** The last file, if it is read on at its end. */
  readonly followed: InputFile | undefined;
  readonly notify: (message: string) => void;
}

/** One trigger's way through the files of its input. */
export class FileSource implements RecordSource {
  readonly trigger: number;
  readonly name: string;
  readonly files: readonly string[];
  readonly size: number | undefined;
  readonly batches: AsyncGenerator<RecordBatch, void>;
  bytesRead = 0;
  private readonly closing = new AbortController();
  private readonly setUp: TableSetUp;
  private readonly missingKeys: MissingKeys;
  /** The reader of the last table. */
  private table: TableReader | undefined;

  constructor(
    { index, span, operation: { parameters, whole } }: Trigger<'input'>,
    private readonly input: Input,
  ) {
    const { name, files, followed, names, reading, notify } = input;
    const size = files.reduce((sum, file) => sum + (file.size ?? NaN), 0);
    this.trigger = index;
    this.name = name;
    this.files = files.map(({ path }) => path);
    this.size = followed || Number.isNaN(size) ? undefined : size;
    this.setUp = { parameters, isWhole: whole !== undefined, names, reading };
    this.missingKeys = new MissingKeys(
      parameters.flatMap((parameter) => FieldName.of(parameter) ?? []),
      name,
      notify,
    );
    const pipes = new Map([...input.pipes].map(([file, pipe]) => [file, pipe.reader()]));
    this.batches = this.read(pipes, span.line);
  }

  notify(message: string): void {
    this.input.notify(message);
  }

  close(): void {
    this.missingKeys.report(false);
    this.closing.abort();
    for (const pipe of this.input.pipes.values()) pipe.close();
  }

  private async *read(
    pipes: ReadonlyMap<InputFile, AsyncIterable<Uint8Array>>,
    triggerLine: number,
  ): AsyncGenerator<RecordBatch, void> {
    const { signal } = this.closing;
    const { files, followed, reading } = this.input;
    // It may be rotated while the files before it are read.
    const last = followed && new FollowedFile(followed.path, signal);
    for (const file of files) {
      const { path, isPacked } = file;
      this.table = undefined;
      try {
        const contents =
          last && file === followed
            ? last.contents()
            : [pipes.get(file) ?? createReadStream(path, { signal })];
        for (const content of contents) {
          const chunks = this.counted(content);
          yield* readBatches(
            path,
            isPacked ? unpacked(chunks) : chunks,
            reading.encoding,
            this.readerFor(file),
          );
        }
      } catch (error) {
        const message =
          error instanceof RecordError
            ? recordMessage(path, error.line, error.message)
            : fileProblem(displayName(path), error);
        throw new InputError(message, triggerLine);
      }
    }
    this.missingKeys.report(true);
  }

  private async *counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
    for await (const chunk of chunks) {
      this.bytesRead += chunk.length;
      yield chunk;
    }
  }

  private readerFor({ path, format }: InputFile): RecordReader {
    const { setUp, missingKeys } = this;
    switch (format) {
      case 'text':
        return new Lines(textReader(setUp, setUp.reading.decimal));
      case 'jsonl':
        return new Lines(jsonLinesReader(new JsonRecords(setUp, format, missingKeys)));
      case 'json':
        return new JsonReader(new JsonRecords(setUp, format, missingKeys));
      case 'csv':
      case 'tsv':
        this.table = new TableReader(
          setUp,
          format === 'csv' ? ',' : '\t',
          (line, remark) => this.input.notify(recordMessage(path, line, remark)),
          this.table?.header,
        );
        return new Lines(this.table);
    }
  }
}
