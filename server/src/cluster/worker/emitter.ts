import type { Shell } from '../../storm/multilang.js';
import { Wakeup } from '../../system/wakeup.js';

export interface Emission {
  readonly stream: string;
  readonly text: string;
  readonly key: string | number;
  readonly onSettled: (isAcked: boolean) => void;
}

/** Storm asks an idle spout a thousand times a second. Waiting a little before answering saves most of a core. */
const IDLE_ANSWER_MS = 10;

/** A spout's side of the talk with Storm: it emits what it is given when Storm next asks. */
export class Emitter {
  private readonly inFlight = new Map<string, Emission['onSettled']>();
  private readonly added = new Wakeup();
  private ready: Emission[] = [];
  private messages = 0;

  constructor(shell: Shell) {
    const settle = (id: string, isAcked: boolean): void => {
      this.inFlight.get(id)?.(isAcked);
      this.inFlight.delete(id);
    };
    shell.serveSpout({
      next: async (emit) => {
        if (this.ready.length === 0) await this.added.sleep(IDLE_ANSWER_MS);
        for (const { stream, text, key, onSettled } of this.ready.splice(0)) {
          const id = String(++this.messages);
          this.inFlight.set(id, onSettled);
          emit(stream, [text, key], id);
        }
      },
      ack: (id) => settle(id, true),
      fail: (id) => settle(id, false),
    });
  }

  emit(emission: Emission): void {
    this.ready.push(emission);
    this.added.ring();
  }
}
