import type { Expression, TemplateField } from '../../model/expressions.js';
import type { Hashmap, Process } from '../../model/process.js';
import type { Tuple } from '../../model/values.js';
import { ANYTHING, BY_TYPE, BY_VALUE, type Pattern } from '../../store/pattern.js';
import { evaluatorOfAll, type Environment } from '../evaluate.js';
import { placeEvaluator } from './context.js';

export function shapeOf(template: readonly TemplateField[]): string {
  return template
    .map((field) => (field.kind !== 'formal' ? BY_VALUE : field.type ? BY_TYPE : ANYTHING))
    .join('');
}

/** An update's plain fields alone are its key, so a formal's type is checked and not matched. */
export function keyTemplate(fields: readonly TemplateField[]): TemplateField[] {
  return fields.map((field) => (field.kind === 'formal' ? { kind: 'formal' } : field));
}

export function patternMaker(
  template: readonly TemplateField[],
  place: Expression,
  environment: Environment,
): (process: Process) => Pattern {
  const shape = shapeOf(template);
  const demands = template.flatMap((field): Expression[] => {
    if (field.kind !== 'formal') return [field];
    return field.type ? [{ kind: 'constant', value: field.type }] : [];
  });
  const [wanted, location] = [evaluatorOfAll(demands, environment), placeEvaluator(place, environment)];
  return ({ variables, identity: { self } }) => ({
    wanted: wanted(variables, self),
    location: location(variables, self),
    shape,
  });
}

/** Binds a template's formals to the fields of a tuple. */
export function formalBinder(
  template: readonly TemplateField[],
  { layout }: Environment,
): (variables: Hashmap, tuple: Tuple) => Hashmap {
  const formals = template.flatMap((field, position) =>
    field.kind === 'formal' && field.variable !== undefined
      ? [{ position, write: layout.writer(field.variable) }]
      : [],
  );
  return (variables, tuple) => {
    let bound = variables;
    for (const { position, write } of formals) bound = write(bound, tuple[position]);
    return bound;
  };
}
