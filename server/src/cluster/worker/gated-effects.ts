import type { Process } from '../../model/process.js';
import type { Location, Tuple } from '../../model/values.js';
import type { Effects } from '../../semantics/effects.js';
import type { Answer, Request, RequestOf, Spaces } from '../../semantics/step.js';
import type { InPlace } from '../../store/store.js';
import type { Transaction } from '../shared-run.js';
import { canServe } from './readiness.js';

/** Serves chained steps as far as a transaction has their locks and rows. A process that lacks one stops there. */
export class GatedEffects implements Spaces {
  private isLacking = false;
  /** The locations where a tuple that is at hand may not be the oldest of its key. */
  private readonly mixed = new Set<string>();

  constructor(
    private readonly transaction: Transaction,
    private readonly effects: Effects,
    private readonly onBlocked: (process: Process) => void,
  ) {}

  out(request: RequestOf<'out'>, background: boolean): Answer | undefined {
    this.mixed.add(request.location.name);
    return this.admits(request) ? this.effects.out(request, background) : undefined;
  }

  match(request: RequestOf<'match'>, background: boolean): Answer | undefined {
    this.mixed.add(request.pattern.location.name);
    return this.admits(request) ? this.effects.match(request, background) : undefined;
  }

  choose(request: RequestOf<'choose'>, background: boolean): Answer | undefined {
    for (const { pattern } of request.templates) this.mixed.add(pattern.location.name);
    return this.admits(request) ? this.effects.choose(request, background) : undefined;
  }

  update(request: RequestOf<'update'>, background: boolean): Answer | undefined {
    const { location, shape } = request.pattern;
    if (!this.transaction.store.updatesByLockKey(location, shape)) this.mixed.add(location.name);
    return this.admits(request) ? this.effects.update(request, background) : undefined;
  }

  readall(request: RequestOf<'readall'>): Answer | undefined {
    return this.admits(request) ? this.effects.readall(request) : undefined;
  }

  pick(request: RequestOf<'pick'>): Answer {
    return this.effects.pick(request);
  }

  newloc(request: RequestOf<'newloc'>): Answer {
    return this.effects.newloc(request);
  }

  print(request: RequestOf<'print'>): Answer {
    return this.effects.print(request);
  }

  inPlace(location: Location, shape: string): InPlace | undefined {
    const isAtHand =
      this.transaction.store.updatesByLockKey(location, shape) && !this.mixed.has(location.name);
    return isAtHand ? this.effects.inPlace(location, shape) : undefined;
  }

  overwrite(table: InPlace, position: number, fields: Tuple, background: boolean): void {
    this.effects.overwrite(table, position, fields, background);
  }

  suspend(request: Request, process: Process): void {
    if (this.isLacking) this.onBlocked(process);
    else this.effects.suspend(request, process);
  }

  continueInRoot(...args: Parameters<Effects['continueInRoot']>): void {
    this.effects.continueInRoot(...args);
  }

  private admits(request: Request): boolean {
    return !(this.isLacking = !canServe(this.transaction, request));
  }
}
