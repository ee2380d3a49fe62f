import { withCommas } from '../../model/limits.js';
import { isoText } from '../../semantics/values/times.js';
import { recordMessage, type RecordBatch, type RecordSource } from './source.js';

const POINTED_OUT_AT = 1_000;

/** One record dated far ahead makes all the rest late, and `on error` would hear of them only at that time. */
export class LateStreak {
  private first = 0;
  private last = NaN;
  private isPointedOut = false;

  /** `number` is the late record's, and `greatest` the time that it lies behind. */
  note(number: number, greatest: number, batch: RecordBatch, position: number, source: RecordSource): void {
    if (number !== this.last + 1) this.first = number;
    this.last = number;
    if (this.isPointedOut || number - this.first + 1 < POINTED_OUT_AT) return;
    this.isPointedOut = true;
    const remark = `${withCommas(POINTED_OUT_AT)} records in a row are late, up to this one. The time of one before them, ${isoText(greatest)}, may be wrong. They are kept for 'on error' until the clock has come to it`;
    source.notify(recordMessage(batch.file, batch.lineOf(position), remark));
  }
}
