import type { StormTuple } from '../engine/tuple.js';
import type { Turn } from '../semantics/stepper.js';

/** In the order of `TUPLE_FIELDS`. */
export function valuesOf(turn: Turn, key: string | number): readonly unknown[] {
  return [turn, key];
}

export function turnOf(tuple: StormTuple): Turn {
  return tuple.values[0] as Turn;
}
