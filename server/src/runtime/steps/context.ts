import type { Expression } from '../../model/expressions.js';
import type { Hashmap } from '../../model/process.js';
import type { Location, Tuple } from '../../model/values.js';
import { evaluator, type Environment, type Evaluator } from '../evaluate.js';
import { expectLocation } from '../values/expect.js';
import type { Navigation } from './navigation.js';

/** What building the step of one component needs to know about the rest of the program. */
export interface StepContext extends Environment {
  readonly index: number;
  readonly navigation: Navigation;
  /** For each scope, what makes a proc's first hashmap from its arguments. */
  readonly argumentBinders: readonly ((args: Tuple) => Hashmap)[];
}

export function placeEvaluator(place: Expression, environment: Environment): Evaluator<Location> {
  const evaluate = evaluator(place, environment);
  return (variables, self) => expectLocation("'@'", evaluate(variables, self));
}
