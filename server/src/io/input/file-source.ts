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
import type { Row } from './rows.js';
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
  private readonly pipes: ReadonlyMap<InputFile, AsyncIterable<Uint8Array>>;
  /** Of its trigger. */
  readonly line: number;
  private following: FollowedFile | undefined;

  constructor(
    { index, span, operation: { parameters, whole } }: Trigger<'input'>,
    readonly key: string,
    readonly input: Input,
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
    this.pipes = new Map([...input.pipes].map(([file, pipe]) => [file, pipe.reader()]));
    this.line = span.line;
    this.batches = this.readAll();
  }

  notify(message: string): void {
    this.input.notify(message);
  }

  close(): void {
    this.missingKeys.report(false);
    this.closing.abort();
    for (const pipe of this.input.pipes.values()) pipe.close();
  }

  /** From now on, the followed file is not lost if it is rotated. */
  watch(): void {
    const { followed } = this.input;
    this.following ??= followed && new FollowedFile(followed.path, this.closing.signal);
  }

  /** As far as it goes now. A pipe can be read only once. */
  read(file: InputFile): AsyncGenerator<RecordBatch, void> {
    const { signal } = this.closing;
    return this.batchesOf(
      file,
      () => this.pipes.get(file) ?? createReadStream(file.path, { signal }),
      undefined,
    );
  }

  /** The followed file, and each that takes its name. */
  *follow(): Generator<AsyncGenerator<RecordBatch, void>, void> {
    const file = this.input.followed as InputFile;
    const before = this.table;
    try {
      for (const content of (this.following as FollowedFile).contents())
        yield this.batchesOf(file, () => content, this.table === before ? undefined : this.table?.header);
    } catch (error) {
      throw this.refusal(file, error);
    }
  }

  /** Once all has been read. */
  finish(): void {
    this.missingKeys.report(true);
  }

  private async *readAll(): AsyncGenerator<RecordBatch, void> {
    const { files, followed } = this.input;
    this.watch();
    for (const file of files)
      for (const batches of file === followed ? this.follow() : [this.read(file)]) yield* batches;
    this.finish();
  }

  private async *batchesOf(
    file: InputFile,
    open: () => AsyncIterable<Uint8Array>,
    header: Row | undefined,
  ): AsyncGenerator<RecordBatch, void> {
    try {
      const chunks = this.counted(open());
      yield* readBatches(
        file.path,
        file.isPacked ? unpacked(chunks) : chunks,
        this.input.reading.encoding,
        this.readerFor(file, header),
      );
    } catch (error) {
      throw this.refusal(file, error);
    }
  }

  private refusal({ path }: InputFile, error: unknown): InputError {
    const message =
      error instanceof RecordError
        ? recordMessage(path, error.line, error.message)
        : fileProblem(displayName(path), error);
    return new InputError(message, this.line);
  }

  private async *counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
    for await (const chunk of chunks) {
      this.bytesRead += chunk.length;
      yield chunk;
    }
  }

  private readerFor({ path, format }: InputFile, header: Row | undefined): RecordReader {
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
          header,
        );
        return new Lines(this.table);
    }
  }
}
