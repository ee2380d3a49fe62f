import { LimitError, ProgramError } from '../../model/errors.js';
import { variablesIn, type Expression, type TemplateField } from '../../model/expressions.js';
import type { FunctionName } from '../../model/functions.js';
import { List, Location, ProcValue, RecordValue, type Value } from '../../model/values.js';
import { shapeOf } from '../../store/pattern.js';
import { expectBoolean, expectLocation } from '../values/expect.js';
import { BUILT_INS } from '../values/functions.js';
import { elementOf, negate, OPERATORS } from '../values/operators.js';
import { interned, type Code, type Source } from './source.js';

/** Their time does not grow with their argument. */
const QUICK_FUNCTIONS: ReadonlySet<FunctionName> = new Set([
  'len',
  'slice',
  'abs',
  'floor',
  'ceil',
  'round',
  'sqrt',
  'pow',
  'log',
  'type',
]);

/** Their time grows with the smaller operand. */
const COMPARISONS: ReadonlySet<unknown> = new Set(
  (['==', '!=', '<', '<=', '>', '>='] as const).map((operator) => OPERATORS[operator]),
);

/** The code around has to provide `self`, `context`, and a temporary `t`. */
export class ExpressionCode {
  /** Whether any code since this was last cleared can find itself working on a large value. */
  weighs = false;

  constructor(
    private readonly source: Source,
    private readonly params: ReadonlyMap<string, Value>,
    /** The checks have made sure that it is bound. */
    private variable: (name: string) => Code,
  ) {}

  value(expression: Expression): Code {
    const { source } = this;
    switch (expression.kind) {
      case 'constant':
        return source.constant(expression.value);
      case 'param':
        return source.constant(this.params.get(expression.name));
      case 'location':
        return source.constant(locationNamed(expression.name));
      case 'variable':
        return this.variable(expression.name);
      case 'self':
        return 'self';
      case 'list':
        return source.call(listOf, this.values(expression.items));
      case 'record': {
        const keys = source.constant(expression.entries.map(([key]) => key));
        return source.call(recordOf, keys, this.values(expression.entries.map(([, value]) => value)));
      }
      case 'function': {
        if (expression.name === 'try') return this.attempt(...(expression.args as [Expression, Expression]));
        const weigh = (code: Code): Code =>
          QUICK_FUNCTIONS.has(expression.name) ? code : this.weighed(code);
        const args = expression.args.map((arg, position) =>
          position > 0 ? this.value(arg) : weigh(this.value(arg)),
        );
        return weigh(source.call(BUILT_INS[expression.name], ...args));
      }
      case 'proc':
        return source.call(procOf, source.constant(expression.name), this.values(expression.args));
      case 'index':
        return this.fold(
          expression.target,
          expression.indexes.map((index) => [elementOf, index]),
        );
      case 'binary':
        return this.fold(
          expression.first,
          expression.rest.map(([operator, operand]) => [OPERATORS[operator], operand]),
        );
      case 'not':
        return `(!${this.condition("'not'", expression.operand)})`;
      case 'negate':
        return source.call(negate, this.value(expression.operand));
      case 'and':
      case 'or': {
        const operands = expression.operands.map((operand) =>
          this.condition(`'${expression.kind}'`, operand),
        );
        return `(${operands.join(expression.kind === 'and' ? '&&' : '||')})`;
      }
      case '??':
        return `(${expression.operands.map((operand) => `(${this.value(operand)})`).join('??')})`;
      case 'choice':
        return `(${this.condition("'?'", expression.condition)} ? ${this.value(expression.whenTrue)} : ${this.value(expression.whenFalse)})`;
    }
  }

  values(expressions: readonly Expression[]): Code {
    return `[${expressions.map((expression) => this.value(expression)).join()}]`;
  }

  /** For values that are looked at whole, as those of a tuple are. */
  fields(expressions: readonly Expression[]): Code {
    return `[${expressions.map((expression) => this.whole(expression)).join()}]`;
  }

  /** `user` names what wants the value, for the message if it is of another type. */
  checked(expect: (user: string, value: Value) => unknown, user: string, expression: Expression): Code {
    return this.source.call(expect, this.source.constant(user), this.value(expression));
  }

  condition(user: string, expression: Expression): Code {
    return this.checked(expectBoolean, user, expression);
  }

  place(place: Expression): Code {
    const isKnown = place.kind === 'location' || place.kind === 'self';
    return isKnown ? this.value(place) : this.checked(expectLocation, "'@'", place);
  }

  /** The values and the names of types that a template asks for. */
  wanted(template: readonly TemplateField[]): Code {
    return this.fields(
      template.flatMap((field): Expression[] => {
        if (field.kind !== 'formal') return [field];
        return field.type ? [{ kind: 'constant', value: field.type }] : [];
      }),
    );
  }

  pattern(template: readonly TemplateField[], place: Expression): Code {
    return `{ wanted: ${this.wanted(template)}, location: ${this.place(place)}, shape: ${this.source.constant(shapeOf(template))} }`;
  }

  /** With other code for the variables. */
  with(variable: (name: string) => Code, expression: Expression): Code {
    const outer = this.variable;
    this.variable = variable;
    const code = this.value(expression);
    this.variable = outer;
    return code;
  }

  weighed(code: Code): Code {
    this.weighs = true;
    return `context.weigh(${code})`;
  }

  /** The variables go in as arguments, since a closure over them would take them out of V8's registers. */
  private attempt(value: Expression, fallback: Expression): Code {
    const names = [...new Set(variablesIn(value))];
    const parameterOf = (name: string): Code => `a${names.indexOf(name)}`;
    const body = `let t; try { return ${this.with(parameterOf, value)}; } catch (error) { ${this.source.call(spareMistake, 'error')}; }`;
    const parameters = ['self', 'context', ...names.map(parameterOf)];
    const args = ['self', 'context', ...names.map((name) => this.variable(name))];
    return `((t = ((${parameters.join()}) => { ${body} })(${args.join()})) !== undefined ? t : ${this.value(fallback)})`;
  }

  private whole(expression: Expression): Code {
    const code = this.value(expression);
    return expression.kind === 'constant' ? code : this.weighed(code);
  }

  /** A sequence and not nested calls, so that a long sum cannot overflow the stack. `t` is read before an operand can reuse it. */
  private fold(first: Expression, rest: readonly [(left: Value, right: Value) => Value, Expression][]): Code {
    const operandOf = (combine: unknown, operand: Expression): Code =>
      COMPARISONS.has(combine) ? this.whole(operand) : this.value(operand);
    const operations = rest.map(
      ([combine, operand]) => `t = ${this.source.call(combine, 't', operandOf(combine, operand))}`,
    );
    return `(t = ${this.value(first)}, ${operations.join()})`;
  }
}

/** A limit, a full heap or an interruption is no fault of the value, and goes on up. */
function spareMistake(error: unknown): void {
  if (!(error instanceof ProgramError) || error instanceof LimitError) throw error;
}

function listOf(items: Value[]): List {
  return List.of(items);
}

function procOf(name: string, args: Value[]): ProcValue {
  return new ProcValue(name, List.of(args));
}

function recordOf(keys: readonly string[], values: Value[]): RecordValue {
  const entries = new Map<string, Value>();
  for (let position = 0; position < keys.length; position++)
    entries.set(keys[position] as string, values[position] as Value);
  return new RecordValue(entries, values);
}

function locationNamed(name: string): Location {
  return new Location(interned(name));
}
