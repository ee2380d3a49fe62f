import type { Process } from '../model/process.js';
import { NO_TEMPLATES, type Store, type Waiter } from '../store/store.js';
import type { Arrival } from './arrivals.js';
import type { Effects } from './effects.js';
import type { Program } from './program.js';
import { triggeredProcessId } from './step.js';

/** Starts the processes of triggers. Each method that starts one returns its id. */
export class Starter {
  constructor(
    private readonly program: Program,
    private readonly store: Store,
    private readonly effects: Effects,
  ) {}

  main(): void {
    const main = this.program.mainProcess();
    if (main) this.effects.continueInRoot('main', main);
  }

  tick(spout: number, time: number): number {
    const { program } = this;
    return this.start('tick', program.processAtSpout(spout, this.nextId, program.boundTo(spout, time)));
  }

  ends(): number[] {
    const { program } = this;
    return program
      .triggers('end')
      .map(({ index }) => this.start('end', program.processAtSpout(index, this.nextId)));
  }

  record(arrival: Arrival): number {
    // One that has to wait for its key opens no root, and still needs an id of its own.
    const id = this.effects.keys ? triggeredProcessId(this.store.newRootIds(1)) : this.nextId;
    return this.start('input', this.processFor(arrival, id));
  }

  /** Keeps a record until the clock has come to its time. `heldBy` is the INPUTspout that has read it. */
  hold(arrival: Arrival, heldBy: number): void {
    const { store } = this;
    const process = this.processFor(arrival, triggeredProcessId(store.newRootIds(1)));
    store.park({
      process,
      templates: NO_TEMPLATES,
      idle: false,
      deadline: arrival.time as number,
      timeoutBlock: undefined,
      heldBy,
    });
  }

  release(held: Waiter): number {
    this.store.unpark(held);
    return this.start('input', held.process);
  }

  private get nextId(): number {
    return triggeredProcessId(this.store.nextRootId);
  }

  private processFor({ spout, variables, number }: Arrival, id: number): Process {
    return this.program.processAtSpout(spout, id, variables, number);
  }

  private start(cause: 'input' | 'tick' | 'end', process: Process): number {
    this.effects.start(cause, process);
    return process.identity.id;
  }
}
