import type { Expression } from '../model/expressions.js';
import type { Hashmap } from '../model/process.js';
import { checkNumber, List, Location, RecordValue, type Value } from '../model/values.js';
import type { HashmapLayout } from './hashmap.js';
import { made } from './memory.js';
import { expectBoolean, expectNumber } from './values/expect.js';
import { BUILT_INS } from './values/functions.js';
import { elementOf, OPERATORS } from './values/operators.js';

export type Evaluator<Result = Value> = (variables: Hashmap, self: Location) => Result;

/** What the names in an expression stand for. */
export interface Environment {
  readonly layout: HashmapLayout;
  readonly params: ReadonlyMap<string, Value>;
}

/** Turns an expression into a closure, once, so that evaluating it looks nothing up by name. */
export function evaluator(expression: Expression, environment: Environment): Evaluator {
  const sub = (operand: Expression): Evaluator => evaluator(operand, environment);
  switch (expression.kind) {
    case 'constant':
      return constant(expression.value);
    case 'param':
      return constant(environment.params.get(expression.name) as Value);
    case 'location':
      return constant(new Location(expression.name));
    case 'variable':
      // The checks have made sure that it is bound.
      return environment.layout.reader(expression.name) as Evaluator;
    case 'self':
      return (_, self) => self;
    case 'list': {
      const items = evaluatorOfAll(expression.items, environment);
      return (variables, self) => List.of(items(variables, self));
    }
    case 'record': {
      const entries = expression.entries.map(([key, value]) => [key, sub(value)] as const);
      return (variables, self) =>
        new RecordValue(new Map(entries.map(([key, value]) => [key, value(variables, self)])));
    }
    case 'function': {
      const builtIn = BUILT_INS[expression.name];
      const [first = nothing, second = nothing, third = nothing] = expression.args.map(sub);
      return (variables, self) =>
        made(builtIn(first(variables, self), second(variables, self), third(variables, self)));
    }
    case 'index':
      return fold(
        sub(expression.target),
        expression.indexes.map((index) => [elementOf, sub(index)]),
      );
    case 'binary':
      return fold(
        sub(expression.first),
        expression.rest.map(([operator, operand]) => [OPERATORS[operator], sub(operand)]),
      );
    case 'not': {
      const operand = sub(expression.operand);
      return (variables, self) => !expectBoolean("'not'", operand(variables, self));
    }
    case 'negate': {
      const operand = sub(expression.operand);
      return (variables, self) => checkNumber(-expectNumber("'-'", operand(variables, self)));
    }
    case 'and':
    case 'or':
      return shortCircuit(`'${expression.kind}'`, expression.kind === 'or', expression.operands.map(sub));
    case 'choice': {
      const [condition, whenTrue, whenFalse] = [
        sub(expression.condition),
        sub(expression.whenTrue),
        sub(expression.whenFalse),
      ];
      return (variables, self) =>
        (expectBoolean("'?'", condition(variables, self)) ? whenTrue : whenFalse)(variables, self);
    }
  }
}

export function evaluatorOfAll(
  expressions: readonly Expression[],
  environment: Environment,
): Evaluator<Value[]> {
  const evaluators = expressions.map((expression) => evaluator(expression, environment));
  const [first = nothing, second = nothing] = evaluators;
  // Most keys and tuples are this short, and a literal is much cheaper than `map`.
  if (evaluators.length === 1) return (variables, self) => [first(variables, self)];
  if (evaluators.length === 2) return (variables, self) => [first(variables, self), second(variables, self)];
  return (variables, self) => evaluators.map((evaluate) => evaluate(variables, self));
}

export function constant(value: Value): Evaluator {
  return () => value;
}

const nothing = constant(null);

function fold(
  first: Evaluator,
  rest: readonly [(left: Value, right: Value) => Value, Evaluator][],
): Evaluator {
  const [only] = rest;
  if (only && rest.length === 1) {
    const [combine, second] = only;
    return (variables, self) => combine(first(variables, self), second(variables, self));
  }
  return (variables, self) =>
    rest.reduce(
      (left, [combine, operand]) => combine(left, operand(variables, self)),
      first(variables, self),
    );
}

function shortCircuit(user: string, decisive: boolean, operands: readonly Evaluator[]): Evaluator {
  return (variables, self) => {
    for (const operand of operands)
      if (expectBoolean(user, operand(variables, self)) === decisive) return decisive;
    return !decisive;
  };
}
