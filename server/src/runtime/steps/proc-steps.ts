import { LimitError } from '../../model/errors.js';
import { LIMITS, withCommas } from '../../model/limits.js';
import type { OperationOf, ProcCall } from '../../model/operations.js';
import type { Hashmap, Process } from '../../model/process.js';
import type { Tuple } from '../../model/values.js';
import { constant, evaluator, evaluatorOfAll } from '../evaluate.js';
import { placeEvaluator, type StepContext } from './context.js';
import { FANOUT, type Step } from './step.js';

export function evalStep({ call, place, next }: OperationOf<'eval'>, context: StepContext): Step {
  const [calleeVariables, location] = [argumentPasser(call, context), placeEvaluator(place, context)];
  const { navigation, index } = context;
  return {
    advance: (process, _, stepId) => {
      const variables = calleeVariables(process);
      const { self, background } = process.identity;
      const identity = {
        id: stepId * FANOUT,
        origin: index,
        self: location(process.variables, self),
        background,
      };
      return [navigation.enter(identity, call.entry, variables, undefined), navigation.go(process, next)];
    },
  };
}

export function callStep({ call, variable, next }: OperationOf<'call'>, context: StepContext): Step {
  const calleeVariables = argumentPasser(call, context);
  const { navigation, index, layout } = context;
  navigation.returnSites.set(index, { bind: layout.writer(variable), next });
  return {
    advance: (process) => {
      const depth = (process.stack?.depth ?? 0) + 1;
      if (depth > LIMITS.callDepth) {
        throw new LimitError(
          `Calls are nested deeper than the limit of ${withCommas(LIMITS.callDepth)}. A call that is the last thing a proc does takes no stack.`,
        );
      }
      const frame = {
        call: index,
        variables: process.variables,
        getsNull: false,
        depth,
        caller: process.stack,
      };
      return navigation.enter(process.identity, call.entry, calleeVariables(process), frame);
    },
  };
}

export function tailCallStep({ call, passesValue }: OperationOf<'tail-call'>, context: StepContext): Step {
  const calleeVariables = argumentPasser(call, context);
  return {
    advance: (process) => {
      const { identity, stack } = process;
      const frame = passesValue || !stack || stack.getsNull ? stack : { ...stack, getsNull: true };
      return context.navigation.enter(identity, call.entry, calleeVariables(process), frame);
    },
  };
}

export function returnStep({ value }: OperationOf<'return'>, context: StepContext): Step {
  const evaluate = value ? evaluator(value, context) : constant(null);
  return {
    advance: (process) =>
      context.navigation.returnFrom(process, evaluate(process.variables, process.identity.self)),
  };
}

function argumentPasser({ scope, args }: ProcCall, context: StepContext): (caller: Process) => Hashmap {
  const evaluate = evaluatorOfAll(args, context);
  const bind = context.argumentBinders[scope] as (args: Tuple) => Hashmap;
  return ({ variables, identity }) => bind(evaluate(variables, identity.self));
}
