import { messageOf } from '../../model/errors.js';
import { inputKey, inputName } from '../../semantics/arrivals.js';
import type { Program } from '../../semantics/program.js';
import type { Bookmark, TopicPosition } from '../../store/rows.js';
import { Peekable } from '../input/peekable.js';
import { onceEach, type Cursor, type RecordBatch, type RecordSource } from '../input/source.js';
import { TopicError } from './errors.js';
import { partitionName } from './explanations.js';
import { MessageBatch, MessageReader } from './messages.js';
import type { PartitionPlan, TopicPlan } from './plan.js';
import { TopicReader, type Patience } from './topic-reader.js';
import type { LogBatch } from './wire/log.js';

/** Records are made for about so much text at once. The rest of what was fetched stays packed. */
const BATCH_BYTES = 32 << 10;

export interface TopicOptions extends Patience {
  readonly onNotice?: (message: string) => void;
}

/** A source for each trigger of the plan's input and each partition. They connect when they are first read. */
export function topicSources(
  program: Program,
  plan: TopicPlan,
  stored: Bookmark['topics'],
  options: TopicOptions,
): PartitionSource[] {
  const partitionCount = plan.isFollowed ? plan.partitions.length : undefined;
  const reader = new TopicReader({ ...plan, partitionCount }, options);
  const notify = onceEach(options.onNotice);
  return program
    .triggers('input')
    .filter((trigger) => inputName(trigger) === plan.input)
    .flatMap((trigger) => {
      const name = program.names.statementName(trigger.index);
      const position = stored?.[name]?.find(({ id }) => id === plan.id);
      const shared = { plan, reader, notify, position, messages: new MessageReader(trigger, plan, notify) };
      return plan.partitions.map(
        (_, partition) => new PartitionSource(trigger.index, inputKey(name, partition), partition, shared),
      );
    });
}

/** How far one trigger has taken one partition. */
class PartitionCursor implements Cursor {
  readonly provisional = undefined;
  private handedOver: number;
  /** Where the next record that has been handed over may lie, at the earliest. */
  private next: number;

  constructor(
    public records: number,
    /** All before it has been handed over, or is no record. */
    public scanned: number,
  ) {
    [this.handedOver, this.next] = [records, scanned];
  }

  /** It passes what is no record too, or deleting a transaction's marker would look like a loss. */
  get offset(): number {
    return this.records === this.handedOver ? this.scanned : this.next;
  }

  expect(batch: RecordBatch, scanned: number): void {
    if (this.records === this.handedOver && batch.records.length > 0) this.next = batch.lineOf(0);
    this.handedOver += batch.records.length;
    this.scanned = scanned;
  }

  note(batch: RecordBatch, position: number): void {
    this.records++;
    this.next = batch.lineOf(position) + 1;
  }
}

/** What the partitions of one trigger have in common. */
interface Shared {
  readonly plan: TopicPlan;
  readonly position: TopicPosition | undefined;
  readonly reader: TopicReader;
  readonly messages: MessageReader;
  readonly notify: (message: string) => void;
}

/** One trigger's way through one partition. Its size is in offsets. */
export class PartitionSource implements RecordSource {
  readonly name: string;
  readonly files = [];
  readonly plan: TopicPlan;
  readonly size: number | undefined;
  readonly batches = new Peekable(this.read());
  readonly cursor: PartitionCursor;
  private readonly start: number;
  private readonly end: number;

  constructor(
    readonly trigger: number,
    readonly key: string,
    readonly partition: number,
    private readonly shared: Shared,
  ) {
    const { plan, position } = shared;
    const { first, end } = plan.partitions[partition] as PartitionPlan;
    const offset = position?.offsets[partition] ?? first;
    this.plan = plan;
    this.name = partitionName(plan.url, partition);
    this.start = Math.max(first, offset);
    this.end = end ?? Infinity;
    this.size = end === undefined ? undefined : Math.max(0, end - this.start);
    this.cursor = new PartitionCursor(position?.records[partition] ?? 0, this.start);
  }

  get bytesRead(): number {
    return this.cursor.scanned - this.start;
  }

  /** If the topic is followed, that waits until a record comes. */
  async hasNews(): Promise<boolean> {
    return !(await this.batches.peek()).done;
  }

  notify(message: string): void {
    this.shared.notify(message);
  }

  /** Closes the topic's other sources too. */
  close(): void {
    this.shared.messages.close();
    this.shared.reader.close();
  }

  private async *read(): AsyncGenerator<RecordBatch, void> {
    const { cursor, end, name } = this;
    for (let coming = this.fetch(this.start); coming;) {
      const fetched = await coming;
      let from = cursor.scanned;
      // The next piece travels while this one is worked on.
      coming = this.fetch(Math.max(from, fetched.at(-1)?.next ?? from));
      let batch = new MessageBatch(name);
      for (const packed of fetched) {
        if (from >= end) break;
        this.unpack(packed, from, batch);
        from = Math.max(from, Math.min(packed.next, end));
        if (batch.bytes < BATCH_BYTES && packed !== fetched.at(-1) && from < end) continue;
        cursor.expect(batch, from);
        if (batch.records.length > 0) yield batch;
        batch = new MessageBatch(name);
      }
    }
    this.shared.messages.finish();
  }

  private fetch(offset: number): Promise<readonly LogBatch[]> | undefined {
    if (offset >= this.end) return undefined;
    const coming = this.shared.reader.fetch(this.partition, offset);
    // A failure waits until the records before it are taken.
    coming.catch(() => undefined);
    return coming;
  }

  private unpack(packed: LogBatch, from: number, batch: MessageBatch): void {
    const { end, shared } = this;
    try {
      packed.read((offset, bytes, start, stop) => {
        if (offset >= from && offset < end) shared.messages.read(batch, offset, bytes, start, stop);
      });
    } catch (error) {
      const message = `${this.name}: cannot unpack the batch of messages at offset ${from}: ${messageOf(error)}.`;
      throw new TopicError('permanent', message, shared.plan.line);
    }
  }
}
