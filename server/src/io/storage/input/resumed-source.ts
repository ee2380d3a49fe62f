import { statSync } from 'node:fs';
import { InputError, UsageError } from '../../../model/errors.js';
import type { Tuple } from '../../../model/values.js';
import { Decoder } from '../../../store/codec/decoder.js';
import type { LastLine } from '../../../store/rows.js';
import type { FileSource } from '../../input/file-source.js';
import { Peekable } from '../../input/peekable.js';
import { displayName, Unreadable, type RecordBatch, type RecordSource } from '../../input/source.js';
import { InputCursor, type Part } from './cursor.js';
import { OpenFile } from './open-file.js';
import type { Plan, Unread } from './plan.js';
import { Tally } from './tally.js';

/** The records of a source that a stored run has not read. */
export class ResumedSource implements RecordSource {
  readonly trigger: number;
  readonly key: string;
  readonly name: string;
  readonly files: readonly string[];
  readonly size: number | undefined;
  readonly batches = new Peekable(this.read());
  readonly cursor: InputCursor;
  private readonly bytesBefore: number;

  constructor(
    private readonly source: FileSource,
    private readonly plan: Plan,
    private readonly lastLine: LastLine | undefined,
    isAppending: boolean,
  ) {
    const { unread, segments } = plan;
    ({ trigger: this.trigger, name: this.name, files: this.files, bytesRead: this.bytesBefore } = source);
    this.key = source.key;
    this.size =
      source.size === undefined && unread.length > 0
        ? undefined
        : unread.reduce((sum, { file }) => sum + (file.size ?? 0), 0);
    this.cursor = new InputCursor(segments, lastLine, isAppending);
    if (lastLine && this.needsStoredLine && (lastLine.values ?? lastLine.cause) === undefined)
      throw new UsageError(
        `The last line of ${displayName(lastLine.name)} has no line end, and has to be read again for the changed trigger. Give that input once more.`,
      );
  }

  get bytesRead(): number {
    return this.source.bytesRead - this.bytesBefore;
  }

  /** Whether it has a record that the run has never had. For a pipe or a followed file, that waits until one comes. */
  async hasNews(): Promise<boolean> {
    const { value: batch } = await this.batches.peek();
    const isLastLine = this.needsStoredLine || this.plan.unread[0]?.hasLastLine;
    return (
      batch !== undefined &&
      !(batch === this.cursor.provisional && isLastLine && batch.textOf(0) === this.lastLine?.text)
    );
  }

  notify(message: string): void {
    this.source.notify(message);
  }

  close(): void {
    this.source.close();
  }

  private get needsStoredLine(): boolean {
    return !this.plan.unread.some(({ hasLastLine }) => hasLastLine);
  }

  private async *read(): AsyncGenerator<RecordBatch, void> {
    const { cursor, lastLine } = this;
    const parts = this.readParts();
    if (lastLine && this.needsStoredLine) {
      const { value: next } = await parts.next();
      const batch = batchOf(lastLine);
      cursor.expect(batch, partOf(lastLine));
      if (!next) cursor.provisional = batch;
      yield batch;
      if (next) yield next;
    }
    yield* parts;
  }

  private async *readParts(): AsyncGenerator<RecordBatch, void> {
    const { source, cursor, plan } = this;
    for (const part of plan.unread) {
      if (part.file === source.input.followed) yield* this.follow(part);
      let total = part.tally.records;
      for await (const batch of part.open?.rest() ?? this.readAnew(part)) {
        total += batch.records.length;
        cursor.expect(batch, part);
        if (batch.isUnended && part === plan.unread.at(-1)) cursor.provisional = batch;
        yield batch;
      }
      part.total = total;
    }
    source.finish();
  }

  /** The file was judged some time ago, and rotation may since have given its name to one that is known. */
  private readAnew({ file }: Unread): AsyncIterable<RecordBatch> {
    const inode = statSync(file.path, { throwIfNoEntry: false })?.ino;
    if (inode !== undefined && !file.stamp.startsWith(`${inode} `))
      throw new InputError(
        `${file.path} has been replaced since the command began. The same command goes on from here.`,
        this.source.line,
      );
    return this.source.read(file);
  }

  /** It never ends. */
  private async *follow(first: Unread): AsyncGenerator<RecordBatch, void> {
    let part: Part & Pick<Unread, 'skip'> = first;
    first.open?.close();
    for (const content of this.source.follow()) {
      for await (const batch of (await new OpenFile(content).passTo(part.skip)).rest()) {
        this.cursor.expect(batch, part);
        yield batch;
      }
      part = { tally: new Tally(), fields: first.fields, hasLastLine: false, skip: 0 };
    }
  }
}

function batchOf({ name, line, text, values, cause = '' }: LastLine): RecordBatch {
  const record = values === undefined ? new Unreadable(cause) : (new Decoder().slots(values) as Tuple);
  return { file: name, records: [record], isUnended: true, lineOf: () => line, textOf: () => text };
}

/** The hashes of its file's other records cannot be carried on, so the line gets a segment of its own. */
function partOf({ file, segment }: LastLine): Part {
  const fields = segment === undefined ? { file, isPipe: file === undefined } : { isRest: true };
  return {
    tally: new Tally(),
    position: segment === undefined ? undefined : segment + 1,
    fields,
    hasLastLine: true,
    isStored: true,
  };
}
