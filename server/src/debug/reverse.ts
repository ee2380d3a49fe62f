import type { Access } from '../runtime/effects.js';
import { processOf } from '../runtime/moves.js';
import type { Debuggee } from './debuggee.js';
import type { History, Moment } from './history.js';
import { accessText } from './incident-text.js';
import type { Stop } from './stop.js';
import type { Thread } from './threads.js';

/** A step that the user took: the first moment in it, and the process that it ended at. */
interface TakenStep {
  readonly first: Moment;
  readonly last: Moment;
  readonly endedAt: number | undefined;
}

const NO_EARLIER_STEP = 'This is the earliest step on record.';

/** Step Back and Reverse Continue. */
export class Reverse {
  /** The unbroken run of steps that led here, so that stepping back retraces them, whatever each passed over. */
  private steps: TakenStep[] = [];

  constructor(
    private readonly debuggee: Debuggee,
    private readonly history: History,
  ) {}

  /** `from` is the position of the undo log when the step began. */
  noteStep(from: number, { thread }: Stop): void {
    const [first, last] = [this.history.firstFrom(from), this.history.latest];
    if (first && last) this.steps.push({ first, last, endedAt: thread?.process.identity.id });
  }

  /** Takes back the last step if it led to this thread; otherwise goes to the thread's previous component. */
  stepBack(thread: Thread | undefined, current: Stop): Stop {
    const { history } = this;
    const id = thread?.process.identity.id;
    const step = this.steps.at(-1);
    const isRetraced = step && step.last === history.latest && step.endedAt === id && history.has(step.first);
    const moment = isRetraced
      ? step.first
      : (history.findLast(({ move }) => processOf(move).identity.id === id) ?? history.latest);
    return moment
      ? { reason: 'step', thread: this.rewindTo(moment) }
      : { reason: 'step', thread: current.thread, text: NO_EARLIER_STEP };
  }

  /** Goes back to the latest step that a breakpoint or a data breakpoint is on. */
  continueBack(current: Stop): Stop {
    const { breakpoints } = this.debuggee;
    const watched = ({ accesses }: Moment): Access | undefined =>
      accesses?.find((access) => breakpoints.watching(access).length > 0);
    const hits = ({ move, hits }: Moment): number[] => breakpoints.hitInReverseBy(processOf(move), hits);
    const moment = this.history.findLast(
      (candidate) => watched(candidate) !== undefined || hits(candidate).length > 0,
    );
    if (!moment) {
      const { earliest } = this.history;
      return {
        reason: 'entry',
        thread: earliest ? this.rewindTo(earliest) : current.thread,
        text: NO_EARLIER_STEP,
      };
    }
    const [access, thread] = [watched(moment), this.rewindTo(moment)];
    return access
      ? {
          reason: 'data breakpoint',
          thread,
          breakpointIds: breakpoints.watching(access),
          text: `In the next step, ${accessText(access)}`,
        }
      : { reason: 'breakpoint', thread, breakpointIds: hits(moment) };
  }

  private rewindTo(moment: Moment): Thread {
    this.steps = this.steps.filter(({ last }) => last.position < moment.position);
    return this.debuggee.rewindTo(moment);
  }
}
