import { setImmediate } from 'node:timers/promises';

/** The longest delay that `setTimeout` takes. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Lets a run sleep until something that it waits for has happened. */
export class Wakeup {
  private isRung = false;
  private wakeSleeper: (() => void) | undefined;

  readonly ring = (): void => {
    this.isRung = true;
    this.wakeSleeper?.();
  };

  /** Returns after that many milliseconds, or as soon as there has been a `ring` since the last sleep. */
  async sleep(milliseconds: number): Promise<void> {
    if (this.isRung || milliseconds <= 0) {
      await setImmediate();
    } else {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wakeSleeper = resolve;
        if (milliseconds < Infinity) timer = setTimeout(resolve, Math.min(milliseconds, LONGEST_TIMER_MS));
      });
      clearTimeout(timer);
    }
    this.isRung = false;
  }
}
