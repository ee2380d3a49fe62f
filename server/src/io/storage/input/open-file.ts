import type { RecordBatch } from '../../input/source.js';

/** The records of one file, with a place among them. */
export class OpenFile {
  /** How many lie before the place. */
  passed = 0;
  /** Those that have been read, from the place on. */
  private readonly ahead: RecordBatch[] = [];

  constructor(private readonly batches: AsyncGenerator<RecordBatch, void>) {}

  /** The batch that begins at the place, or one of those after it. Undefined at the end. */
  async peek(later = 0): Promise<RecordBatch | undefined> {
    while (this.ahead.length <= later) {
      const { value: batch } = await this.batches.next();
      if (!batch) return undefined;
      this.ahead.push(batch);
    }
    return this.ahead[later];
  }

  /** Within the batch that `peek` has given. */
  pass(count: number): void {
    const batch = this.ahead.shift() as RecordBatch;
    this.passed += count;
    if (count === batch.records.length) return;
    this.ahead.unshift({
      ...batch,
      records: batch.records.slice(count),
      lineOf: (position) => batch.lineOf(count + position),
      textOf: (position) => batch.textOf(count + position),
    });
  }

  /** It stops early if the file ends. */
  async passTo(count: number): Promise<this> {
    for (let batch; this.passed < count && (batch = await this.peek());)
      this.pass(Math.min(count - this.passed, batch.records.length));
    return this;
  }

  async *rest(): AsyncGenerator<RecordBatch, void> {
    yield* this.ahead.splice(0);
    yield* this.batches;
  }

  close(): void {
    void this.batches.return();
  }
}
