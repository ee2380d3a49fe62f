import { Queue } from '../../collections/queue.js';
import { callOf, finalReply, MAX_CALLS_IN_FLIGHT, tuplesOf } from '../../io/services/call-policy.js';
import type { ServiceFunction, ServiceFunctions } from '../../io/services/modules.js';
import type { Process } from '../../model/process.js';
import type { Location, Tuple } from '../../model/values.js';
import type { RunError } from '../../semantics/run-error.js';
import { openAmong } from '../../store/postgres/roots.js';
import type { Transaction } from '../shared-run.js';
import { Batcher } from './batcher.js';
import { CALLS_TO_A_BATCH, OpenCalls } from './open-calls.js';
import { reportTrouble, type TaskContext } from './task-context.js';
import { unpack, type WireTurn } from './wire.js';

interface Call {
  readonly root: number;
  readonly process: Process;
  readonly location: Location;
  readonly fields: Tuple;
}

type Answered = Call & ({ readonly tuples: readonly Tuple[] } | { readonly error: RunError });

/** Makes the calls to service modules. Storm groups them on their root, so every attempt at one comes here. */
export class ServicesBolt {
  /** By root. */
  private readonly calls = new OpenCalls<number>();
  private readonly gates = new Map<string, { readonly backlog: Queue<Call>; inFlight: number }>();
  private readonly arrivals = new Batcher<WireTurn>(CALLS_TO_A_BATCH, (turns) => this.admit(turns));
  private readonly answers = new Batcher<Answered>(CALLS_TO_A_BATCH, (answers) => this.store(answers));

  constructor(
    private readonly context: TaskContext,
    private readonly services: ServiceFunctions,
  ) {}

  serve(): void {
    this.context.shell.serveBolt((tuple) => {
      const [turn] = unpack(tuple.values[0]) as [WireTurn];
      if (this.calls.open(turn.root, tuple)) this.arrivals.add(turn);
    });
  }

  /** A late replay must not call again for a root that has its answer. */
  private async admit(turns: readonly WireTurn[]): Promise<void> {
    const { run, shell } = this.context;
    const calls = await run
      .transact(async ({ store }) => {
        const open = await openAmong(
          run.connection,
          turns.map(({ root }) => root),
        );
        const live = turns.filter(({ root }) => open.has(root));
        const decoder = await store.decoderFor(live.map(({ process }) => process));
        return new Map(live.map(({ root, process }) => [root, decoder.process(process)]));
      })
      .catch((error: unknown) => reportTrouble(shell, error));

    for (const { root } of turns) {
      const process = calls instanceof Map ? calls.get(root) : undefined;
      if (process) this.enqueue({ root, process, ...callOf(run.program, process) });
      else this.calls.settle(root, calls instanceof Map);
    }
  }

  private enqueue(call: Call): void {
    const gate = this.gates.get(call.location.name) ?? { backlog: new Queue<Call>(), inFlight: 0 };
    this.gates.set(call.location.name, gate);
    gate.backlog.push(call);
    if (gate.inFlight === MAX_CALLS_IN_FLIGHT) return;
    gate.inFlight++;
    void (async () => {
      for (let next; (next = gate.backlog.shift());) await this.call(next);
      gate.inFlight--;
    })();
  }

  private async call(call: Call): Promise<void> {
    const { process, location, fields } = call;
    await this.calls.nextTurn();
    const reply = await finalReply(this.services.get(location.name) as ServiceFunction, fields);
    try {
      this.answers.add({ ...call, tuples: tuplesOf(reply, location) });
    } catch (error) {
      this.answers.add({
        ...call,
        error: this.context.run.program.locate(error, process, false) as RunError,
      });
    }
  }

  private async store(answers: readonly Answered[]): Promise<void> {
    const { run, shell } = this.context;
    const outcome = await run
      .transact((transaction) => storeAnswers(transaction, answers))
      .catch((error: unknown) => reportTrouble(shell, error));
    const leftOver = new Set(Array.isArray(outcome) ? outcome : []);
    for (const answer of answers) {
      if (leftOver.has(answer)) this.answers.add(answer);
      else this.calls.settle(answer.root, Array.isArray(outcome) && 'tuples' in answer);
    }
  }
}

/** Each answer closes its root in the same transaction. Returns those that lack a lock. */
async function storeAnswers(transaction: Transaction, answers: readonly Answered[]): Promise<Answered[]> {
  const { store, stepper } = transaction;
  await store.lockRoots(new Map(answers.map(({ root, process }) => [root, process])));
  let blocked = [...answers];
  do {
    blocked = blocked.filter((answer) => {
      const root = store.root(answer.root);
      if (!root) return false;
      if ('error' in answer) {
        transaction.error ??= answer.error;
        return false;
      }
      if (!store.hasWaitersFor(answer.location, answer.tuples)) return true;
      if (stepper.awaitsAnswer(root)) stepper.storeAnswer(root, answer.location, answer.tuples);
      store.closeRoot(root);
      return false;
    });
  } while (blocked.length > 0 && (await store.fetch()));
  return blocked;
}
