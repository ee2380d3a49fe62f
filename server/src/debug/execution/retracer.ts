import { setImmediate } from 'node:timers/promises';
import { findMove, isSameMove, pendingMoveOf, processOf, type Move } from '../../embedded/moves.js';
import type { Rules } from './breakpoints.js';
import type { Debuggee } from './debuggee.js';
import { isStretch, type History, type Stretch } from './history.js';
import { newCue, type Cue } from './script.js';
import { isVisible } from './threads.js';

/** Where a way forward has ended: before the wanted move, at the end of the script, or off it. */
export type Arrival = Move | 'end' | 'lost';

/** So many marks before the present are worth having on the timeline. */
const MARKS_WANTED = 400;
/** They are sought within these many steps, one after the other. */
const REACHES = [500, 4000, 20_000];
const MOST_STEPS_SCOUTED = 5000;
/** How long scouting waits for services and input, in all. */
const SCOUTING_PATIENCE_MS = 1000;

/** Takes a run forward along its script, step by step, and stops at no breakpoint. */
export class Retracer {
  constructor(
    private readonly debuggee: Debuggee,
    private readonly history: History,
  ) {}

  /** To just before the first visible move at or after that step. */
  forwardTo(step: number): Promise<Arrival> {
    return this.follow(0, step, this.debuggee.breakpoints.rules);
  }

  /** Goes back to the end of a stretch, with a moment on record for each of its steps. */
  expand(stretch: Stretch): void {
    const { debuggee, history } = this;
    debuggee.rewind(stretch);
    const cue = debuggee.script.ahead.pop() as Cue;
    debuggee.recording(() => this.perform(cue, Infinity, cue.rules));
    for (const access of stretch.accesses ?? []) history.noteAccess(access);
  }

  /** Makes the latest stretches again step by step, and comes back. Returns whether there was any. */
  async fillIn(): Promise<boolean> {
    const { debuggee, history } = this;
    const { run, script, recorder } = debuggee;
    let hasMoved = false;
    for (const reach of REACHES) {
      let wanted = MARKS_WANTED;
      const enough = recorder.log.past.findLast(({ what }) => what.kind !== 'ended' && --wanted === 0);
      const from = Math.max(run.steps - reach, enough?.step ?? 0);
      const stretch = history.find(
        (mark) => isStretch(mark) && mark.endSteps > from && mark.position >= script.changedAt,
      );
      if (!stretch) continue;
      hasMoved = true;
      const left = script.ahead.length;
      await this.aside(() => {
        debuggee.rewind(stretch);
        return this.follow(left, Infinity);
      });
    }
    return hasMoved;
  }

  /** Runs silently to the end of a counterexample and back, so that its steps lie ahead. */
  async scout(): Promise<void> {
    const { debuggee, history } = this;
    const { run, script, clock, breakpoints } = debuggee;
    const start = { position: history.log.mark(), time: clock.now() };
    const [lastStep, deadline] = [run.steps + MOST_STEPS_SCOUTED, performance.now() + SCOUTING_PATIENCE_MS];
    script.dropAhead();
    debuggee.output.isSilent = true;
    await this.aside(async () => {
      while (!run.outcome && run.steps < lastStep) {
        if (debuggee.recording(() => this.advance(start.time, breakpoints.rules)) || run.outcome) continue;
        if (performance.now() > deadline) break;
        await run.wakeup.sleep(deadline - performance.now());
      }
      debuggee.rewind(start);
    });
    debuggee.output.isSilent = false;
  }

  /** For work that ends where it began. */
  private async aside(work: () => Promise<unknown>): Promise<void> {
    const { debuggee } = this;
    const [{ goal }, time] = [debuggee, debuggee.clock.now()];
    debuggee.goal = { kind: 'end' };
    await work();
    debuggee.goal = goal;
    debuggee.clock.stopAt(time);
  }

  /** Until only so many cues are left. Without `rules`, each cue has the breakpoints of its time. */
  private async follow(left: number, step: number, rules?: Rules): Promise<Arrival> {
    const { debuggee } = this;
    const { ahead, departure } = debuggee.script;
    departure.hasHappened = false;
    while (ahead.length > left) {
      const cue = ahead.pop() as Cue;
      // An answer that is reused still comes through a promise.
      if (cue.answers) await setImmediate();
      const arrival = debuggee.recording(() => this.perform(cue, step, rules ?? cue.rules));
      if (arrival === 'lost') debuggee.script.dropAhead();
      if (arrival) return arrival;
    }
    return departure.hasHappened ? 'lost' : 'end';
  }

  private perform(old: Cue, step: number, rules: Rules): Arrival | undefined {
    const { debuggee } = this;
    const { run, script, clock, recorder } = debuggee;
    if (run.outcome && (old.move || old.answers)) run.goRound();
    clock.stopAt(Math.max(clock.now(), old.time));
    const cue = newCue(clock.now(), rules);
    if (old.isPrepared && !run.outcome) debuggee.prepare(cue, old.answers ?? []);
    // After going back to this very cue, they are in already.
    cue.answers = old.answers;
    if (run.steps > 0) debuggee.checkInvariants();

    const move = (cue.move = old.move && !run.outcome ? this.pending(old) : undefined);
    const isWanted = old.isMade && old.isVisible && run.steps >= step;
    if (move && old.isVisible) debuggee.visit(cue, !old.isMade || isWanted);
    if (move && old.isMade && !isWanted)
      debuggee.make(Object.assign(cue, { choice: old.choice, failsTuple: old.failsTuple }));
    script.keep(cue);

    if (old.endSteps !== undefined) {
      recorder.log.ahead.pop();
      while (run.steps < old.endSteps && this.advance(cue.time, rules));
    }
    if (!old.isMade || !old.isVisible) return undefined;
    if (move && isWanted && !script.departure.hasHappened) script.ahead.push(old);
    return !move ? 'lost' : isWanted ? move : undefined;
  }

  /** Makes whatever move is next. False if there is none. */
  private advance(time: number, rules: Rules): boolean {
    const { debuggee } = this;
    const cue = newCue(time, rules);
    const canMove = debuggee.prepare(cue);
    if (canMove) {
      const move = (cue.move = debuggee.run.nextMove);
      if (move && isVisible(debuggee.run, move)) debuggee.visit(cue, false);
      debuggee.make(cue);
    } else if (debuggee.run.steps > 0) {
      debuggee.checkInvariants();
    }
    debuggee.script.keep(cue);
    return canMove;
  }

  /** The cue's move, as the run has it now. */
  private pending(cue: Cue): Move | undefined {
    const { debuggee } = this;
    const { run } = debuggee;
    const wanted = cue.move as Move;
    for (;;) {
      const next = run.nextMove;
      const move =
        next && isSameMove(next, wanted) ? next : findMove(run, (other) => isSameMove(other, wanted));
      if (move || !cue.isVisible || !cue.isMade) return move;
      // Steps by hand leave out the system components' moves for other processes.
      const before = pendingMoveOf(run, processOf(wanted).identity.id);
      if (!before || isVisible(run, before)) return undefined;
      const skipped = { ...newCue(debuggee.clock.now(), cue.rules), move: before };
      debuggee.make(skipped);
      debuggee.script.keep(skipped);
    }
  }
}
