import type { DebugProtocol } from '@vscode/debugprotocol';
import { remember } from '../../collections/undo.js';
import { messageOf, UsageError } from '../../model/errors.js';
import type { Process } from '../../model/process.js';
import { toText } from '../../model/value-text.js';
import type { Value } from '../../model/values.js';
import type { Program } from '../../semantics/program.js';
import { expectBoolean } from '../../semantics/values/expect.js';
import { expressionAt } from './fragments.js';

export type Log = (line: string) => void;

const HIT_TESTS = new Map<string, (hits: number, wanted: number) => boolean>([
  ['', (hits, wanted) => hits === wanted],
  ['=', (hits, wanted) => hits === wanted],
  ['==', (hits, wanted) => hits === wanted],
  ['>', (hits, wanted) => hits > wanted],
  ['>=', (hits, wanted) => hits >= wanted],
  ['<', (hits, wanted) => hits < wanted],
  ['<=', (hits, wanted) => hits <= wanted],
  ['%', (hits, wanted) => hits % wanted === 0],
]);

/** A breakpoint at one component, with its condition, hit count and log message. */
export class BreakpointRule {
  private hits = 0;
  private readonly condition: ((process: Process) => Value) | undefined;
  private readonly isDue: ((hits: number) => boolean) | undefined;
  private readonly message: readonly ((process: Process) => Value)[] | undefined;

  /** Throws a `UsageError` if any of the three cannot be read. */
  constructor(
    readonly id: number,
    { condition, hitCondition, logMessage }: DebugProtocol.SourceBreakpoint,
    program: Program,
    component: number,
  ) {
    this.condition = condition ? expressionAt(condition, program, component) : undefined;
    this.isDue = hitCondition ? hitTest(hitCondition) : undefined;
    const parts = logMessage ? logMessage.split(/\{([^{}]*)\}/) : undefined;
    this.message = parts?.map((part, position) =>
      position % 2 === 0 ? () => part : expressionAt(part, program, component),
    );
  }

  /** Counts the hit and logs what there is to log. True if the process has to stop. */
  visit(process: Process, log: Log): boolean {
    if (!this.holdsFor(process, log)) return false;
    remember(this);
    if (this.isDue?.(++this.hits) === false) return false;
    if (!this.message) return true;
    log(
      this.message
        .map((part) =>
          attempt(
            () => toText(part(process)),
            (cause) => `{${cause}}`,
          ),
        )
        .join(''),
    );
    return false;
  }

  /** Going backwards, nothing is counted or logged. A hit count stops where it did on the way forward. */
  stopsInReverse(process: Process, hitsThen: readonly number[]): boolean {
    if (this.isDue) return hitsThen.includes(this.id);
    return !this.message && this.holdsFor(process, () => undefined);
  }

  /** A condition that fails to evaluate stops the process, so that the mistake is seen. */
  private holdsFor(process: Process, log: Log): boolean {
    const { condition } = this;
    const complain = (cause: string): boolean => {
      log(`The breakpoint's condition failed: ${cause}`);
      return true;
    };
    return !condition || attempt(() => expectBoolean('A condition', condition(process)), complain);
  }
}

function attempt<Result>(work: () => Result, otherwise: (cause: string) => Result): Result {
  try {
    return work();
  } catch (error) {
    return otherwise(messageOf(error));
  }
}

function hitTest(text: string): (hits: number) => boolean {
  const [, operator, count] = /^\s*([<>=%]*)\s*(\d+)\s*$/.exec(text) ?? [];
  const test = HIT_TESTS.get(operator ?? '?');
  if (!test) throw new UsageError('Write a hit count as 5, >= 5, < 5 or % 5.');
  return (hits) => test(hits, Number(count));
}
