import { InputFeed } from '../../io/input/feed.js';
import { positionsOf } from '../../io/storage/input/resume.js';
import type { ResumedSource } from '../../io/storage/input/resumed-source.js';
import { UsageError, type InputError } from '../../model/errors.js';
import type { Process } from '../../model/process.js';
import { refusalOf } from '../../semantics/arrivals.js';
import { Turns } from '../../semantics/record-order.js';
import { triggeredProcessId } from '../../semantics/step.js';
import { lock } from '../../store/postgres/coordination.js';
import { countForegroundRoots } from '../../store/postgres/roots.js';
import { readState, type State } from '../../store/postgres/state.js';
import type { Wakeup } from '../../system/wakeup.js';
import type { SharedRun } from '../shared-run.js';
import { patiently } from './patience.js';

const RECORDS_TO_A_BATCH = 5000;
/** Input pauses while this many roots are open. That is the back pressure. */
const MOST_OPEN_ROOTS = 25_000;

/** Hands records over to a run on a cluster, as roots, together with the cursor that says how far it has read. */
export class Feeder {
  readonly input: InputFeed;
  private readonly turns = new Turns();
  private storedCursors: string;

  constructor(
    private readonly run: SharedRun,
    private readonly sources: readonly ResumedSource[],
    state: State,
    private readonly wakeup: Wakeup,
  ) {
    this.input = new InputFeed(run.program, sources, wakeup.ring, state.streams);
    this.storedCursors = JSON.stringify(state.cursors ?? {});
  }

  get refusal(): InputError | undefined {
    return refusalOf(this.input.channels);
  }

  /** Returns whether it handed anything over. A client that is about to detach does not wait for room. */
  async feed(state: State, waitsForRoom: boolean): Promise<boolean> {
    const { input, run } = this;
    if (state.phase !== 'input' || state.isSealed || input.sources.length === 0) return false;
    if (waitsForRoom && (await this.openRoots(MOST_OPEN_ROOTS)) === MOST_OPEN_ROOTS) return false;

    const processes: Process[] = [];
    while (processes.length < RECORDS_TO_A_BATCH) {
      const record = this.refusal ? undefined : this.turns.take(input.channels);
      if (record)
        processes.push(run.program.processAtSpout(record.spout, triggeredProcessId(1), record.variables));
      else if (input.canRefill) input.refill();
      else if (input.isStalled) await this.wakeup.sleep(Infinity);
      else break;
    }
    if (processes.length === 0 && !input.hasEnded) return false;
    await this.store(processes, input.hasEnded);
    return true;
  }

  /** Whether the records before a bad one have been seen through. */
  async hasDrained(): Promise<boolean> {
    return (await this.openRoots(1)) === 0;
  }

  private openRoots(most: number): Promise<number> {
    return patiently(() => countForegroundRoots(this.run.connection, most));
  }

  private async store(processes: readonly Process[], isSealed: boolean): Promise<void> {
    const { connection } = this.run;
    const { cursors, lastLines } = positionsOf(this.run.program, this.sources);
    await patiently(() =>
      this.run.transact(async ({ effects, newState }) => {
        await lock(connection, 'input');
        const stored = JSON.stringify((await readState(connection)).cursors ?? {});
        // The cursor may be there already: the last try can have committed without our hearing of it.
        if (stored === this.storedCursors)
          for (const process of processes) effects.continueInRoot('input', process);
        else if (stored !== JSON.stringify(cursors))
          throw new UsageError(`Another client is feeding the run in ${connection.description}.`);
        Object.assign(newState, {
          cursors,
          lastLines,
          streams: { ticks: {}, inputs: this.input.state },
          isSealed,
        });
      }),
    );
    this.storedCursors = JSON.stringify(cursors);
  }
}
