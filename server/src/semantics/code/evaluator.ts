import type { Hashmap } from '../../model/process.js';
import type { Location, Value } from '../../model/values.js';
import { made } from '../../system/memory.js';
import type { HashmapLayout } from '../hashmap.js';
import { ExpressionCode } from './expression-code.js';
import { Source, type Code } from './source.js';

export type Evaluator<Result = Value> = (variables: Hashmap, self: Location) => Result;

/** What the names in an expression stand for. */
export interface Environment {
  readonly layout: HashmapLayout;
  readonly params: ReadonlyMap<string, Value>;
}

/** For an expression outside any step: a param's default, or what the user of a debugger has typed. */
export function evaluator<Result = Value>(
  { layout, params }: Environment,
  write: (code: ExpressionCode) => Code,
): Evaluator<Result> {
  const source = new Source();
  const body = write(
    new ExpressionCode(source, params, (name) => source.call(layout.reader(name), 'variables')),
  );
  const context = source.constant({ weigh: made });
  return source.compile(`(variables, self) => { const context = ${context}; let t; return ${body}; }`);
}
