import { withCommas } from '../../../model/limits.js';
import { ENDED, type Process } from '../../../model/process.js';
import { counted, shortened } from '../../../model/prose.js';
import { lineText } from '../../../model/protocol.js';
import { Location, type Tuple } from '../../../model/values.js';
import { Choices } from '../../../semantics/choices.js';
import { Effects } from '../../../semantics/effects.js';
import { waitsForItsKey } from '../../../semantics/per-keys.js';
import type { Program } from '../../../semantics/program.js';
import type { DurableStore } from '../../../store/durable/durable-store.js';
import type { Bookmark, Fingerprint, RunRow, StoredProgram } from '../../../store/rows.js';
import { PER_KEYS, type Waiter } from '../../../store/store.js';
import { hasNewUpgrade } from '../fingerprint.js';
import { carriedBookmark } from './bookmark.js';
import { checkClock, checkOutputs, checkProcValues, checkTuples } from './checks.js';
import { convertTuples, refusingErrors } from './conversion.js';
import { Mover } from './mover.js';
import { Refusal } from './refusal.js';
import { mayWait, StatementMap } from './statement-map.js';

/** Hands a stored run to a changed program, in memory. The next commit makes it so. */
export class Upgrade {
  private readonly map: StatementMap;
  private readonly mover: Mover;
  /** How many processes have gone from each old statement to each new one. */
  private readonly moves = new Map<string, { readonly from: number; readonly to: number; count: number }>();

  constructor(
    private readonly name: string,
    private readonly old: Program,
    private readonly program: Program,
  ) {
    this.map = new StatementMap(old, program);
    this.mover = new Mover(old, program, this.map);
  }

  carry(bookmark: Bookmark): Bookmark {
    return carriedBookmark(bookmark, this.old, this.program, this.map);
  }

  /** Returns what it has done, for the user. Throws a `Refusal`, after which the store must not be committed. */
  apply(store: DurableStore, stored: StoredProgram, fingerprint: Fingerprint): string {
    const { old, program } = this;
    const [waiters, roots] = [[...store.heldRecords(), ...store.waiters()], store.roots()];
    if (store.hasJournal)
      throw new Refusal(
        `The run in ${this.name} did not stop in order. Run the old program on it and stop that, with Ctrl-C if need be, and then upgrade.`,
      );
    checkClock(old, program, waiters);
    checkOutputs(old, program);
    for (const waiter of waiters) store.unpark(waiter);
    for (const root of roots) store.closeRoot(root);
    const { mainVariables, error, phase } = store.progress;
    const hasMain = program.components[0]?.scope === 0;
    store.setProgress({
      error: undefined,
      mainVariables: mainVariables && hasMain ? this.mover.lastVariables(0, mainVariables) : undefined,
    });
    store.changeProgram(stored, program.names, fingerprint);
    const tuples = this.storeTuplesAgain(store);

    // Its clock stands at 0, so that a patience is a deadline.
    const effects = new Effects(program, store, { now: () => 0 }, new Choices(undefined), (cause, process) =>
      store.openRoot(cause, process),
    );
    const converts = hasNewUpgrade(old, program);
    if (converts) convertTuples(program, effects, tuples);
    const { time, streams } = store.earlier as RunRow;
    const now = program.hasEventTime ? (streams?.time ?? 0) : time;
    const moving = roots.map(
      ({ cause, process }) =>
        [
          cause === 'call' ? 'cut' : cause,
          this.move(process, process.identity.id === error?.process?.identity.id),
        ] as const,
    );
    for (const waiter of waiters)
      moving.push(...this.parkAgain(waiter, store, effects, now).map((process) => ['cut', process] as const));
    // One that ends hands its `per` key on, so all who wait for one are parked first.
    for (const [cause, process] of moving) {
      // One that has failed at its trigger has not got its key yet.
      const lacksKey =
        process.identity.id === error?.process?.identity.id &&
        process.at !== ENDED &&
        this.hasKeys(process.at);
      if (lacksKey) refusingErrors(program, process, () => effects.start(cause, process));
      else effects.continueInRoot(cause, process);
    }
    checkTuples(old, program, store);
    checkProcValues(old, program, store);
    return this.summary(converts, hasMain && phase !== 'main');
  }

  /** A database may index them by the program's templates. Returns how many there are. */
  private storeTuplesAgain(store: DurableStore): number {
    const tuples = [...store.occupied().keys(), PER_KEYS.name].flatMap((name) =>
      store.tuplesAt(name).map((tuple) => ({ name, tuple })),
    );
    for (const { tuple } of tuples) store.remove(tuple);
    for (const { name, tuple } of tuples) {
      const fields = name === PER_KEYS.name ? this.keyAgain(tuple.fields) : tuple.fields;
      if (fields) store.add(new Location(name), fields, tuple.background);
    }
    return tuples.length;
  }

  /** Such a tuple begins with the name of its trigger. */
  private keyAgain([trigger, ...rest]: Tuple): Tuple | undefined {
    const twin = this.map.twinOf(this.old.names.statementNamed(trigger as string));
    return twin !== undefined && this.hasKeys(twin)
      ? [this.program.names.statementName(twin), ...rest]
      : undefined;
  }

  private hasKeys(index: number): boolean {
    const { operation } = this.program.component(index);
    return operation.kind === 'input' && operation.per !== undefined;
  }

  /** Returns its process if that need not wait any more. */
  private parkAgain(waiter: Waiter, store: DurableStore, effects: Effects, now: number): Process[] {
    const { program } = this;
    const process = this.move(waiter.process);
    if (process.at === ENDED) return [process];
    if (waiter.heldBy !== undefined || (waitsForItsKey(waiter) && this.hasKeys(process.at))) {
      store.park({
        ...waiter,
        process,
        heldBy: waiter.heldBy === undefined ? undefined : (this.map.twinOf(waiter.heldBy) ?? process.at),
      });
      return [];
    }
    if (
      process.at !== this.map.imageOf(waiter.process.at) ||
      !mayWait(program.component(process.at).operation)
    )
      return [process];
    return refusingErrors(program, process, () => {
      const request = program.request(process);
      if ((request?.kind !== 'match' && request?.kind !== 'choose') || request.patience === undefined)
        return [process];
      const keepsDeadline = waiter.deadline < Infinity && request.patience < Infinity;
      const answer = effects.perform(
        { ...request, patience: keepsDeadline ? waiter.deadline : now + request.patience },
        process,
      );
      return answer === 'moved' ? [] : [program.advance(process, answer) as Process];
    });
  }

  private move(process: Process, hasFailed = false): Process {
    const moved = this.mover.move(process, hasFailed);
    const [from, to] = [process.at, moved.at];
    const move = this.moves.get(`${from} ${to}`);
    if (move) move.count++;
    else this.moves.set(`${from} ${to}`, { from, to, count: 1 });
    return moved;
  }

  private summary(hasConverted: boolean, isPastMain: boolean): string {
    const { old, program } = this;
    const moves = [...this.moves.values()].sort((a, b) => a.from - b.from);
    const total = moves.reduce((sum, { count }) => sum + count, 0);
    const mainOf = ({ components }: Program): string =>
      components.flatMap(({ scope, text }) => (scope === 0 ? text : [])).join('\n');
    const skipsMain =
      isPastMain &&
      mainOf(old) !== mainOf(program) &&
      moves.every(({ from }) => old.component(from).scope !== 0);
    const target = (to: number): string =>
      to === ENDED
        ? 'its end'
        : `${lineText(program.component(to).span)}: ${shortened(program.component(to).text, 60)}`;
    return [
      `Upgraded the run in ${this.name}: ${hasConverted ? "'on upgrade' has run, and " : ''}${total > 0 ? counted(total, 'process', 'processes') : 'no process'} moved.`,
      ...moves.map(
        ({ from, to, count }) =>
          `  ${withCommas(count)} from ${lineText(old.component(from).span)} to ${target(to)}`,
      ),
      ...(skipsMain
        ? [
            "  The main process has changed, but is not run again. Put what it has to do now into 'on upgrade'.",
          ]
        : []),
    ].join('\n');
  }
}
