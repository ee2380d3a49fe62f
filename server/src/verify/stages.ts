import type { Due } from '../model/schedule.js';
import { awaitedBy, comesAfterTimed, inputName, NO_TIME } from '../semantics/arrivals.js';
import type { Trigger } from '../semantics/program.js';
import type { KeptProcess, ProcessItem } from './items.js';
import type { Model } from './model.js';
import type { Move, MoveList, Moves, Occasion } from './moves.js';
import type { ProcessMoves } from './process-moves.js';
import type { Opening } from './stride.js';

/** How far the input has come. A state names one by its number. */
interface Stage {
  /** The INPUTspouts that still wait for their `after`. */
  readonly closed: readonly number[];
  /** How many instants of the plan are past. */
  readonly instants: number;
  /** On the data's clock; `NO_TIME` until it starts. */
  readonly time: number;
  /** After the last instant the clock is set back to 0 each time, so that a loop of sleeps comes back to its state. */
  readonly isRelative: boolean;
}

/** The moves that let in records and move the data's clock. They follow the rules of `RecordOrder` and `EventTime`. */
export class Stages {
  private readonly byNumber: Stage[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly known = new Map<string, Move | undefined>();
  private readonly triggers: readonly Trigger<'input'>[];

  constructor(
    private readonly model: Model,
    private readonly moves: Moves,
  ) {
    this.triggers = model.program.triggers('input');
    const gated = this.triggers.filter(({ operation: { after, by } }) => after !== undefined && !by);
    this.numberOf({ closed: gated.map(({ index }) => index), instants: 0, time: NO_TIME, isRelative: false });
  }

  /** Of the input phase. */
  get firstOpenings(): Opening[] {
    const { closed } = this.byNumber[0] as Stage;
    return this.triggers.flatMap((trigger) =>
      closed.includes(trigger.index) ? [] : this.openingsOf(trigger, closed),
    );
  }

  isUsedUp(number: number): boolean {
    const { closed, instants } = this.byNumber[number] as Stage;
    return closed.length === 0 && instants === this.model.input.instants.length;
  }

  /** `busy` can move or wait for a service, and `timed` have a timer. Returns whether it has listed any. */
  addTo(
    list: MoveList,
    number: number,
    busy: readonly ProcessMoves[],
    timed: readonly ProcessMoves[],
  ): boolean {
    const stage = this.byNumber[number] as Stage;
    const isTimerDue = timed.some(({ isDue }) => isDue);
    // A `within 0` may run out at once, but need not do so before the other timers of its time.
    const isTimeUnfinished = timed.some(({ item }) => item.content.timer === 'due');
    const opening = this.triggers.filter(
      (trigger) => this.mayOpen(trigger, stage, busy) && !(isTimerDue && stage.time > NO_TIME),
    );
    for (const trigger of opening)
      list.add(this.cached(`${number} opens ${trigger.index}`, () => this.open(trigger, stage)) as Move);
    if (opening.length > 0 || busy.length > 0 || isTimeUnfinished || !this.model.program.hasEventTime)
      return opening.length > 0;
    const move = this.cached(`${number} ${timed.map(({ item }) => item.id).join()}`, () =>
      this.moveClock(stage, timed),
    );
    if (move) list.add(move);
    return move !== undefined;
  }

  /** The records of an input that this one does not wait for need not have started. */
  private mayOpen(trigger: Trigger<'input'>, stage: Stage, busy: readonly ProcessMoves[]): boolean {
    if (!stage.closed.includes(trigger.index)) return false;
    const { instants, lastTimes } = this.model.input;
    const next = instants[stage.instants]?.time ?? Infinity;
    // Those between two times of the clock wait for all that is before the second.
    if (comesAfterTimed(trigger, this.triggers) && next <= stage.time) return false;
    const isDone = ({ index }: Trigger<'input'>): boolean =>
      !stage.closed.includes(index) && (lastTimes.get(index) ?? -Infinity) < next;
    return (
      awaitedBy(trigger, this.triggers).every(isDone) &&
      busy.every(
        ({ item: { content } }) =>
          content.unstarted !== undefined && content.unstarted !== trigger.operation.after,
      )
    );
  }

  private open(trigger: Trigger<'input'>, stage: Stage): Move {
    const closed = stage.closed.filter((index) => index !== trigger.index);
    return this.moves.make(this.openingsOf(trigger, closed), {
      step: { opens: trigger.index },
      stage: this.numberOf({ ...stage, closed }),
    });
  }

  private openingsOf(trigger: Trigger<'input'>, closed: readonly number[]): Opening[] {
    const name = inputName(trigger);
    const mayBeOvertaken = this.triggers.some(
      ({ index, operation }) => closed.includes(index) && operation.after !== name,
    );
    const processes = this.model.input.untimed.get(trigger.index) ?? [];
    return processes.map((process) => ({
      process: mayBeOvertaken ? { ...process, unstarted: name } : process,
    }));
  }

  private moveClock(stage: Stage, timed: readonly ProcessMoves[]): Move | undefined {
    const { instants } = this.model.input;
    const next = instants[stage.instants];
    const now = stage.time > NO_TIME ? stage.time : (next?.time ?? 0);
    const deadlineOf = ({ item, patience }: ProcessMoves): number =>
      (item.content.timer as number | undefined) ?? now + patience;
    const hasMore = next !== undefined || timed.some(({ isIdle, isBackground }) => !isIdle && !isBackground);
    const lastTick = !stage.isRelative && instants.at(-1)?.due === 'tick' ? now : NO_TIME;
    const counted = timed.filter((process) => !process.isIdle || hasMore || deadlineOf(process) <= lastTick);
    const timerAt = Math.max(now, Math.min(...counted.map(deadlineOf)));

    const isInstant =
      next && (now === NO_TIME || next.time < timerAt || (next.time === timerAt && next.due === 'tick'));
    if (!isInstant && timerAt === Infinity) return undefined;
    const [time, due]: [number, Due] = isInstant ? [next.time, next.due] : [timerAt, 'timer'];
    const setBack = next ? 0 : time;
    const timerOf = (process: ProcessMoves): KeptProcess['timer'] =>
      !isInstant && counted.includes(process) && deadlineOf(process) <= time
        ? 'due'
        : deadlineOf(process) - setBack;
    const stamped = (time === NO_TIME ? [] : timed).map((process): [ProcessItem, ProcessItem] => [
      process.item,
      this.model.processes.of({ ...process.item.content, timer: timerOf(process) }),
    ]);
    const occasion: Occasion = {
      step: { clock: time, due },
      stage: this.numberOf({
        ...stage,
        instants: stage.instants + Number(isInstant === true),
        time: time - setBack,
        isRelative: !next,
      }),
      stamped: new Map(stamped),
      setBack,
    };
    return this.moves.make(isInstant ? next.processes.map((process) => ({ process })) : [], occasion);
  }

  private cached(key: string, make: () => Move | undefined): Move | undefined {
    if (!this.known.has(key)) this.known.set(key, make());
    return this.known.get(key);
  }

  private numberOf(stage: Stage): number {
    const key = `${stage.closed.join()} ${stage.instants} ${stage.time} ${stage.isRelative}`;
    if (!this.numbers.has(key)) this.numbers.set(key, this.byNumber.push(stage) - 1);
    return this.numbers.get(key) as number;
  }
}
