import { SingleBar } from 'cli-progress';
import type { InputFeed } from '../io/input/feed.js';
import { counted } from '../model/prose.js';

/** A run that is over by then shows no bar at all. */
const DELAY_MS = 1000;

/** Shows on a terminal how far the input has been read. */
export class InputProgress {
  private readonly shownFrom = performance.now() + DELAY_MS;
  private bar: SingleBar | undefined;

  constructor(private readonly input: InputFeed) {}

  /** Takes the bar off the screen, to make room for other text or for good. */
  hide(): void {
    this.bar?.stop();
    this.bar = undefined;
  }

  update(): void {
    const { sources, recordsTaken, hasEnded } = this.input;
    if (!process.stderr.isTTY || performance.now() < this.shownFrom) return;
    if (hasEnded || recordsTaken === 0) return this.hide();
    const total = sources.reduce((sum, { size }) => sum + (size ?? NaN), 0);
    const read = sources.reduce((sum, { bytesRead }) => sum + bytesRead, 0);
    // Someone who types the input needs no count of it.
    if (Number.isNaN(total) && process.stdin.isTTY) return;
    if (!this.bar) {
      const format = Number.isNaN(total) ? '{records}' : '{bar} {percentage}%  {records}';
      const look = { barCompleteChar: '█', barIncompleteChar: '░', barsize: 30, linewrap: true };
      this.bar = new SingleBar({ format, stream: process.stderr, clearOnComplete: true, ...look });
      this.bar.start(total || 1, read, { records: counted(recordsTaken, 'record') });
    }
    this.bar.update(read, { records: counted(recordsTaken, 'record') });
  }
}
