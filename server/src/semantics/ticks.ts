import { describe } from '../model/value-text.js';
import { evaluateConstant } from './params.js';
import type { Program } from './program.js';
import { RunError } from './run-error.js';

/** An `on every`. */
export interface Ticker {
  readonly index: number;
  readonly period: number;
}

/** Throws a `RunError` for a period that is not a time. */
export function tickersOf(program: Program): Ticker[] {
  return program.triggers('tick').map(({ index, operation, span }) => {
    const period = evaluateConstant(operation.period, span, program.settings);
    if (typeof period === 'number' && period > 0) return { index, period };
    throw new RunError(`'on every' needs a time above zero, not ${describe(period)}.`, span, false);
  });
}

/** Under event time ticks fall on the multiples of their period. This is which multiple is the first after a time. */
export function firstTickAfter(time: number, { period }: Ticker): number {
  const multiple = Math.floor(time / period);
  // A period such as 0.1 divides and multiplies with different roundings.
  return [multiple, multiple + 1].find((candidate) => candidate * period > time) ?? multiple + 2;
}
