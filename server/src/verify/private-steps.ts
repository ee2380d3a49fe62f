import type { ProcessItem, TupleItem } from './items.js';
import type { Bucket, Matching } from './matching.js';
import type { Model } from './model.js';
import type { Move, MoveList } from './moves.js';
import type { ProcessMoves } from './process-moves.js';
import { phaseNumberOf } from './states.js';

/** That a process's step on a tuple is private in a phase. */
interface Assumption {
  readonly process: ProcessMoves;
  readonly tuple: TupleItem;
  readonly phase: number;
}

/**
 * A private step is one that no other process could get in the way of or notice early, so it can be taken before all else.
 * - An `in` or `read` is private if its process only ever matches one tuple, and no other competes for that.
 * - An `out` is private if nothing looks for its tuple that could see its absence.
 *
 * Only processes of the same phase count, since the step is over before the next begins.
 * Privacy is assumed from what the search has met so far, and checked later.
 */
export class PrivateSteps {
  /** The components for which an assumption has failed. */
  private readonly shared = new Set<number>();
  private assumptions: Assumption[] = [];
  /** By the id of a process, a bit for each phase. What is met only adds rivals, so a step is ruled out for good. */
  private readonly ruledOut: number[] = [];
  private readonly assumed = new Map<ProcessItem, number>();

  constructor(
    private readonly model: Model,
    private readonly matching: Matching,
  ) {}

  get wereTaken(): boolean {
    return this.assumptions.length > 0;
  }

  isRuledOut(id: number, phase: number): boolean {
    return id < this.ruledOut.length && ((this.ruledOut[id] as number) & (1 << phase)) !== 0;
  }

  /** Lists the process's one move in the loaded state, if that seems private. */
  list(process: ProcessMoves, list: MoveList): boolean {
    const { ruledOut } = this;
    const { id } = process.item;
    const phase = phaseNumberOf(this.matching.state);
    if (this.isRuledOut(id, phase)) return false;
    if (this.qualifies(process)) {
      if (process.options.length > 0 && !process.hasMatch) return false;
      list.count = 0;
      process.addTo(list);
      const tuple = tupleOf(list.moves[0] as Move);
      if (tuple && this.isPlain(tuple) && this.holds({ process, tuple, phase })) return true;
    }
    while (ruledOut.length <= id) ruledOut.push(0);
    (ruledOut[id] as number) |= 1 << phase;
    return false;
  }

  /** For the move that `list` has just given. */
  assume(process: ProcessMoves, move: Move): void {
    const phase = phaseNumberOf(this.matching.state);
    const phases = this.assumed.get(process.item) ?? 0;
    if (phases & (1 << phase)) return;
    this.assumed.set(process.item, phases | (1 << phase));
    this.assumptions.push({ process, tuple: tupleOf(move) as TupleItem, phase });
  }

  /** False if the search has to start again. It then assumes less. */
  check(): boolean {
    const wrong = this.assumptions.filter((assumption) => !this.holds(assumption));
    if (wrong.length === 0) return true;
    for (const { process } of wrong) this.shared.add(process.item.content.at);
    this.assumptions = [];
    this.assumed.clear();
    return false;
  }

  /** Fresh locations change their numbers, and the phases can see when background work moves. */
  private qualifies({ request, item, isBackground, withoutMatch }: ProcessMoves): boolean {
    const isPlainStep = request?.kind === 'match' || (request?.kind === 'out' && withoutMatch === 'moves');
    return isPlainStep && !this.shared.has(item.content.at) && item.fresh.length === 0 && !isBackground;
  }

  private isPlain(tuple: TupleItem): boolean {
    return tuple.fresh.length === 0 && !tuple.content.background && this.model.rankOf(tuple) >= 0;
  }

  private holds({ process, tuple, phase }: Assumption): boolean {
    const count = (kind: keyof Bucket['users']): number =>
      this.matching.bucketsOf(tuple.id).reduce((sum, { users }) => sum + (users[kind][phase] as number), 0);
    const [option] = process.options;
    if (!option) return count('watchers') === 0;
    return (
      option.bucket.tuples === 1 &&
      (option.template.removes ? count('matchers') === 1 : count('takers') === 0)
    );
  }
}

/** The one that it finds, or else the first that it puts. */
function tupleOf({ found, stride }: Move): TupleItem | undefined {
  return found?.tuple ?? stride.tuples[0];
}
