import type { Run } from '../../embedded/run.js';
import { ENDED, type Process } from '../../model/process.js';
import type { Aside } from '../../model/topology.js';
import type { List, Tuple } from '../../model/values.js';
import { Context } from '../../semantics/code/context.js';
import type { Access } from '../../semantics/effects.js';
import { invariantProcess } from '../../semantics/invariants.js';
import { ROOT_BUDGET, type RequestOf, type Spaces } from '../../semantics/step.js';
import { Looks } from './looks.js';

/** A put or take. It has no process if it came from the console or from a service. */
export interface Change {
  readonly access: Access;
  readonly by: Process | undefined;
}

/** An invariant's failure, and the change that led to it. There is none if it has never held. */
export interface Breach {
  readonly error: unknown;
  readonly cause: Change | undefined;
}

interface Watched {
  readonly invariant: Aside;
  readonly looks: Looks;
  isDue: boolean;
  cause: Change | undefined;
}

/** Runs an invariant again whenever a tuple has come or gone that it would see. It draws no random number. */
export class InvariantWatch {
  private watched: readonly Watched[] = [];
  /** Generated code counts its steps, which are not the run's. */
  private readonly counts: Float64Array;

  /** `takesOldest`: no seed or schedule picks among equal tuples. */
  constructor(
    private readonly run: Run,
    private readonly takesOldest: boolean,
  ) {
    this.counts = new Float64Array(run.program.allComponents.length);
    this.startOver();
  }

  /** After going back. Nothing here is on record, since that could hold a whole space for each step. */
  startOver(): void {
    this.watched = this.run.program.topology.invariants.map((invariant) => ({
      invariant,
      looks: new Looks(this.run.store, this.takesOldest),
      isDue: true,
      cause: undefined,
    }));
    // One that fails before the first step stays due.
    this.watched.forEach(
      (watched, position) => (watched.isDue = this.errorOf(watched, position) !== undefined),
    );
  }

  get isDue(): boolean {
    return this.watched.some(({ isDue }) => isDue);
  }

  mayNotice(access: Access): boolean {
    return this.watched.some(({ looks }) => looks.reach(access));
  }

  note(access: Access, by: Process | undefined): void {
    const operation = by && this.run.program.component(by.at).operation;
    for (const watched of this.watched) {
      const hasLost =
        operation?.kind === 'update' &&
        access.kind === 'put' &&
        watched.looks.followReplaced(access, operation);
      if (!watched.looks.follow(access) && !hasLost) continue;
      // A waiter's take is part of the step that has put the tuple.
      if (!watched.isDue) [watched.isDue, watched.cause] = [true, { access, by }];
    }
  }

  findBreach(): Breach | undefined {
    for (const [position, watched] of this.watched.entries()) {
      if (!watched.isDue) continue;
      const error = this.errorOf(watched, position);
      if (error) return { error, cause: watched.cause };
      watched.isDue = false;
    }
    return undefined;
  }

  /** Its steps are chained, since a loop over a space may be run after each step of the program. */
  private errorOf({ invariant, looks }: Watched, position: number): unknown {
    const { program, director } = this.run;
    const picks = director?.picksFor(position) ?? [];
    let probes = 0;
    const spaces: Pick<Spaces, 'readall' | 'match'> = {
      readall: ({ pattern }: RequestOf<'readall'>) => [looks.at(pattern)],
      match: ({ pattern }: RequestOf<'match'>): Tuple | null => {
        const found = looks.at(pattern);
        if (found.length === 0) return null;
        return (found.at(Math.min(picks[probes++] ?? 0, found.length - 1)) as List).toArray();
      },
    };
    const context = new Context(this.counts, spaces as Spaces, () => undefined);
    looks.begin();
    for (let process = invariantProcess(program, invariant); process && process.at !== ENDED;) {
      context.fuel = ROOT_BUDGET;
      try {
        process = program.machine.run(process, context);
      } catch (error) {
        return program.locate(error, context.failed ?? process, false);
      }
    }
    return undefined;
  }
}
