import { UNKNOWN_TICK_TIME } from '../model/schedule.js';
import { afterPhase } from '../semantics/phases.js';
import type { ProcessItem } from './items.js';
import { Matching } from './matching.js';
import type { Model } from './model.js';
import { MoveList, Moves, type Move, type Occasion } from './moves.js';
import { PrivateSteps } from './private-steps.js';
import { ProcessMoves } from './process-moves.js';
import { Stages } from './stages.js';
import { FIRST_PROCESS, FIRST_TUPLE, phaseNumberOf, phaseOf, stageOf } from './states.js';
import { Strider, type Opening } from './stride.js';

/** Whether a run can finish in a state, and how. */
export type Finish = 'done' | 'deadlock' | undefined;

/** Lists what can happen in the state that `matching` has loaded. What it has worked out serves any search of its model. */
export class Transitions {
  readonly list = new MoveList();
  readonly moves: Moves;
  readonly matching: Matching;
  readonly privateSteps: PrivateSteps | undefined;
  /** The TICKspouts that go by real time. */
  readonly ticks: readonly number[];
  readonly stages: Stages;
  /** Whether records have more to wait for than the input phase. */
  private readonly isOrdered: boolean;
  private readonly byProcess: (ProcessMoves | undefined)[] = [];
  private readonly triggerMoves = new Map<number | string, Move>();

  constructor(
    readonly model: Model,
    maxSteps: number,
  ) {
    this.moves = new Moves(model, new Strider(model, maxSteps));
    this.matching = new Matching(model);
    this.ticks = model.program.hasEventTime ? [] : model.program.triggers('tick').map(({ index }) => index);
    this.stages = new Stages(model, this.moves);
    this.isOrdered = model.program.orderingTrigger !== undefined;
    const takesPrivateSteps = model.reduces('private') && this.ticks.length === 0;
    this.privateSteps = takesPrivateSteps ? new PrivateSteps(model, this.matching) : undefined;
  }

  /** The move that leads to the first state. */
  get start(): Move {
    const main = this.model.program.mainProcess();
    return this.starting('main', {}, () => (main ? [{ process: main }] : []));
  }

  /** Of a process that is met in the loaded state. */
  movesOf(id: number): ProcessMoves {
    const process = this.byProcess[id] ?? this.add(id);
    process.meetIn(phaseNumberOf(this.matching.state));
    return process;
  }

  /** Lists the one move of a process whose step is private, if there is such a process. */
  listPrivate(): ProcessMoves | undefined {
    const { privateSteps, list } = this;
    if (!privateSteps) return undefined;
    const { state } = this.matching;
    const end = state[FIRST_TUPLE] as number;
    let first = FIRST_PROCESS;
    while (first < end && privateSteps.isRuledOut(state[first] as number, phaseNumberOf(state))) first++;
    if (first === end) return undefined;
    // Each has to be met, since it may be a rival.
    for (let at = FIRST_PROCESS; at < end; at++) this.movesOf(state[at] as number);
    for (let at = first; at < end; at++) {
      const process = this.byProcess[state[at] as number] as ProcessMoves;
      if (privateSteps.list(process, list)) return process;
    }
    return undefined;
  }

  /** Lists every process that can move, with every tuple that it could get, and every trigger that can fire. */
  listAll(): Finish {
    const { list } = this;
    const { state } = this.matching;
    let isMoving = false;
    let isPending = false;
    let isBlocked = false;
    let hasBackgroundWork = false;
    const [busy, timed]: [ProcessMoves[], ProcessMoves[]] | [] = this.isOrdered ? [[], []] : [];
    list.count = 0;
    for (
      let at = FIRST_PROCESS, twin = -1;
      at < (state[FIRST_TUPLE] as number);
      twin = state[at++] as number
    ) {
      if (state[at] === twin) continue;
      const process = this.movesOf(state[at] as number);
      const standing = process.addTo(list);
      isMoving ||= standing === 'moves' && !process.isBackground;
      isPending ||= standing === 'moves' || standing === 'pending';
      isBlocked ||= standing === 'stuck' || standing === 'unfinished';
      hasBackgroundWork ||= process.isBackground && standing !== 'idle' && standing !== 'unfinished';
      if (standing === 'moves' || process.request?.kind === 'out') busy?.push(process);
      else if (process.patience < Infinity) timed?.push(process);
    }

    const phase = phaseOf(state);
    const goesOn = busy && timed && phase !== 'main' && this.stages.addTo(list, stageOf(state), busy, timed);
    // Without records the input phase would only add states.
    const next = afterPhase(
      phase === 'main' && !this.isOrdered && !this.model.input.hasRecords ? 'input' : phase,
      {
        isMoving,
        isPending,
        isInputUsedUp: !goesOn && this.stages.isUsedUp(stageOf(state)),
      },
    );
    if (next === 'input' || next === 'end') list.add(this.beginning(next));
    // One tick's work at a time. Even so a search with ticks is never called complete.
    if (phase !== 'end' && !hasBackgroundWork) for (const tick of this.ticks) list.add(this.ticking(tick));
    if (next !== 'finished') return undefined;
    return isBlocked ? 'deadlock' : 'done';
  }

  private beginning(begins: 'input' | 'end'): Move {
    const { program } = this.model;
    return this.starting(begins, { step: { begins } }, () =>
      begins === 'input'
        ? this.stages.firstOpenings
        : program.triggers('end').map(({ index }) => ({ process: program.processAtSpout(index, 1) })),
    );
  }

  private ticking(tick: number): Move {
    const { program } = this.model;
    return this.starting(tick, { step: { tick } }, () => [
      { process: program.processAtSpout(tick, 1, program.boundTo(tick, UNKNOWN_TICK_TIME)) },
    ]);
  }

  private starting(key: number | string, occasion: Occasion, openings: () => readonly Opening[]): Move {
    const move = this.triggerMoves.get(key) ?? this.moves.make(openings(), occasion);
    this.triggerMoves.set(key, move);
    return move;
  }

  private add(id: number): ProcessMoves {
    const { model, byProcess } = this;
    while (byProcess.length < id) byProcess.push(undefined);
    return (byProcess[id] = new ProcessMoves(
      model.processes.byId[id] as ProcessItem,
      model,
      this.moves,
      this.matching,
    ));
  }
}
