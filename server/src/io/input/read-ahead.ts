import { remember } from '../../collections/undo.js';
import type { InputError } from '../../model/errors.js';
import type { RecordBatch, RecordSource } from './source.js';

/** Each leads to the next, so going back in time needs only the one that was current then. */
interface Link {
  readonly batch: RecordBatch | undefined;
  next?: Link | 'reading' | 'ended' | InputError;
}

/** One source, read at most one batch ahead. That is the back pressure on a file or a pipe. */
export class ReadAhead {
  /** What lay beyond the last batch, once `refill` has come to it. */
  end: 'ended' | InputError | undefined = undefined;
  /** Of the next record in the batch. */
  position = 0;
  private link: Link;

  constructor(
    private readonly source: RecordSource,
    private readonly wake: () => void,
  ) {
    this.readAfter((this.link = { batch: undefined }));
  }

  /** Undefined once it is used up. */
  get current(): RecordBatch | undefined {
    const { batch } = this.link;
    return batch && this.position < batch.records.length ? batch : undefined;
  }

  get isReading(): boolean {
    return !this.current && this.link.next === 'reading';
  }

  get canRefill(): boolean {
    return !this.current && !this.end && this.link.next !== 'reading';
  }

  step(): void {
    remember(this);
    this.position++;
  }

  refill(): void {
    if (!this.canRefill) return;
    const used = this.link;
    const next = used.next as Link | 'ended' | InputError;
    remember(this);
    if (next === 'ended' || next instanceof Error) return void (this.end = next);
    [this.link, this.position] = [next, 0];
    // Once old, a dead link would keep all that follow it alive until a full collection.
    remember(used);
    used.next = undefined;
    this.readAfter(next);
  }

  private readAfter(link: Link): void {
    if (link.next) return;
    link.next = 'reading';
    void this.source.batches
      .next()
      .then(
        ({ value: batch }) => (link.next = batch ? { batch } : 'ended'),
        (error: InputError) => (link.next = error),
      )
      .then(this.wake);
  }
}
