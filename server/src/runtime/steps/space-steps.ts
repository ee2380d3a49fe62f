import type { OperationOf, Successor } from '../../model/operations.js';
import type { Process } from '../../model/process.js';
import { typeOf, type Tuple, type Value } from '../../model/values.js';
import { evaluator, evaluatorOfAll } from '../evaluate.js';
import { made } from '../memory.js';
import { expectNumber, wrongType } from '../values/expect.js';
import { placeEvaluator, type StepContext } from './context.js';
import type { Step } from './step.js';
import { formalBinder, keyTemplate, patternMaker } from './templates.js';

export function outStep({ fields, place, next }: OperationOf<'out'>, context: StepContext): Step {
  const [values, location] = [evaluatorOfAll(fields, context), placeEvaluator(place, context)];
  return {
    request: ({ variables, identity: { self } }) => ({
      kind: 'out',
      fields: values(variables, self),
      location: location(variables, self),
    }),
    advance: (process) => context.navigation.go(process, next),
  };
}

export function matchStep(
  { template, place, removes, idle, probe, next }: OperationOf<'match'>,
  context: StepContext,
): Step {
  const [pattern, bind] = [patternMaker(template, place, context), formalBinder(template, context)];
  const within = probe?.within && evaluator(probe.within, context);
  const patience = ({ variables, identity }: Process): number | undefined => {
    if (!within) return probe ? undefined : Infinity;
    const milliseconds = expectNumber("'within'", within(variables, identity.self));
    if (milliseconds < 0) throw wrongType("'within'", 'a time that is not negative', milliseconds);
    return milliseconds;
  };
  return {
    request: (process) => ({
      kind: 'match',
      pattern: pattern(process),
      removes,
      idle,
      patience: patience(process),
    }),
    advance: (process, tuple) =>
      tuple
        ? context.navigation.go(process, next, bind(process.variables, tuple))
        : context.navigation.go(process, probe?.otherwise ?? 'stop'),
  };
}

export function readAllStep(
  { variable, template, place, next }: OperationOf<'readall'>,
  context: StepContext,
): Step {
  const pattern = patternMaker(template, place, context);
  return {
    request: (process) => ({ kind: 'readall', pattern: pattern(process) }),
    advance: bindingAnswer(variable, next, context),
  };
}

export function newlocStep({ variable, next }: OperationOf<'newloc'>, context: StepContext): Step {
  return {
    request: () => ({ kind: 'newloc', name: variable }),
    advance: bindingAnswer(variable, next, context),
  };
}

export function printStep({ values, next }: OperationOf<'print'>, context: StepContext): Step {
  const evaluate = evaluatorOfAll(values, context);
  return {
    request: ({ variables, identity }) => ({
      kind: 'print',
      values: evaluate(variables, identity.self),
    }),
    advance: (process) => context.navigation.go(process, next),
  };
}

export function updateStep({ fields, place, next }: OperationOf<'update'>, context: StepContext): Step {
  const patternOf = patternMaker(keyTemplate(fields), place, context);
  const bind = formalBinder(fields, context);
  const changes = fields.flatMap((field, position) =>
    field.kind === 'formal'
      ? [
          {
            position,
            name: field.variable ?? '_',
            type: field.type,
            from: evaluator(field.from, context),
            to: evaluator(field.to, context),
          },
        ]
      : [],
  );

  const initial = ({ variables, identity }: Process, key: Tuple): Tuple => {
    const tuple = [...key];
    for (const { position, from } of changes) tuple.splice(position, 0, from(variables, identity.self));
    return tuple;
  };
  const changed = ({ variables, identity }: Process, old: Tuple): Tuple => {
    const withOldValues = bind(variables, old);
    const tuple = old.slice();
    for (const { position, name, type, to } of changes) {
      const value = old[position] as Value;
      if (type && typeOf(value) !== type) throw wrongType(`'!${name}'`, `a ${type}`, value);
      tuple[position] = to(withOldValues, identity.self);
    }
    return tuple;
  };
  return {
    request: (process) => {
      const pattern = patternOf(process);
      return {
        kind: 'update',
        pattern,
        compute: (found) => changed(process, found ?? initial(process, pattern.wanted)),
      };
    },
    advance: (process, tuple) =>
      context.navigation.go(process, next, bind(process.variables, tuple as Tuple)),
  };
}

function bindingAnswer(variable: string | undefined, next: Successor, context: StepContext): Step['advance'] {
  const write = context.layout.writer(variable);
  return (process, answer) =>
    context.navigation.go(process, next, write(process.variables, made(answer?.[0] ?? null)));
}
