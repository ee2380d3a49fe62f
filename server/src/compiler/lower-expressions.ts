import { COMPARISONS } from '../language/checks/well-formed.js';
import { literalValue } from '../language/field-facts.js';
import * as ast from '../language/generated/ast.js';
import { isWildcard, WILDCARD } from '../language/nodes.js';
import { stringValue } from '../language/syntax/literals.js';
import type { BinaryOperator, Expression, FormalField, TemplateField } from '../model/expressions.js';
import type { FunctionName } from '../model/functions.js';
import type { TypeName } from '../model/values.js';

/** A program without errors has all its parts. */
export function present<Part>(part: Part | undefined): Part {
  if (part === undefined) throw new Error('A program with errors reached the compiler.');
  return part;
}

/** Undefined for `_`. */
export function variableName(name: ast.Name | undefined): string | undefined {
  return name?.text === WILDCARD ? undefined : name?.text;
}

/** The binary operators from loosest to tightest; `not` comes between `and` and the comparisons. */
const LEVELS: readonly ReadonlySet<string>[] = [
  new Set(['or']),
  new Set(['and']),
  COMPARISONS,
  new Set(['??']),
  new Set(['+', '-']),
  new Set(['*', '/', '%']),
];
const NOT_LEVEL = 2;

/** Turns the grammar's flat expressions into trees. */
export class ExpressionLowering {
  constructor(private readonly kindOf: (reference: ast.Reference) => 'variable' | 'param' | 'location') {}

  expression(node: ast.Field | undefined): Expression {
    const expression = present(node) as ast.Expression;
    const condition = this.level(expression, 0, expression.operands.length, 0);
    const { whenTrue, whenFalse } = expression;
    return whenTrue
      ? {
          kind: 'choice',
          condition,
          whenTrue: this.expression(whenTrue),
          whenFalse: this.expression(whenFalse),
        }
      : condition;
  }

  optional(node: ast.Expression | undefined): Expression | undefined {
    return node && this.expression(node);
  }

  all(nodes: readonly ast.Field[]): Expression[] {
    return nodes.map((node) => this.expression(node));
  }

  template(fields: readonly ast.Field[]): TemplateField[] {
    return fields.map((field) => {
      if (ast.isFormal(field)) return formalField(field);
      return isWildcard(field) ? { kind: 'formal' } : this.expression(field);
    });
  }

  indexed(node: ast.Place | ast.Operand | undefined): Expression {
    const { base, indexes } = present(node);
    const target = this.term(present(base));
    return indexes.length === 0 ? target : { kind: 'index', target, indexes: this.all(indexes) };
  }

  /** Lowers the operands `from` up to `to`, between which no operator is looser than `level`. */
  private level(chain: ast.Expression, from: number, to: number, level: number): Expression {
    const leading = present(chain.operands[from]);
    const operators = LEVELS[level];
    if (!operators) return prefixed('negate', count(leading.prefixes, '-'), this.indexed(leading));

    const starts = [from];
    for (let at = from + 1; at < to; at++) if (operators.has(chain.operators[at - 1] ?? '')) starts.push(at);
    const operands = starts.map((start, index) =>
      this.level(chain, start, starts[index + 1] ?? to, level + 1),
    );
    const joined = join(
      operands,
      starts.slice(1).map((start) => present(chain.operators[start - 1])),
    );
    return level === NOT_LEVEL ? prefixed('not', count(leading.prefixes, 'not'), joined) : joined;
  }

  private term(node: ast.Term): Expression {
    switch (node.$type) {
      case 'Reference':
        return { kind: this.kindOf(node), name: node.text };
      case 'Self':
        return { kind: 'self' };
      case 'Group':
        return this.expression(node.inner);
      case 'Call':
        return {
          kind: 'function',
          name: present(node.callee).text as FunctionName,
          args: this.all(node.args),
        };
      case 'ProcValue': {
        const { callee, args } = present(node.call);
        return { kind: 'proc', name: present(callee).text, args: this.all(args) };
      }
      case 'Probe':
        throw new Error('A probe is a condition, not a value.');
      case 'ListLiteral':
        return { kind: 'list', items: this.all(node.items) };
      case 'RecordLiteral':
        return {
          kind: 'record',
          entries: node.entries.map(({ key, value }) => [keyText(present(key)), this.expression(value)]),
        };
      default:
        return { kind: 'constant', value: literalValue(node) };
    }
  }
}

export function formalField({ name, type }: ast.Formal): FormalField {
  return { kind: 'formal', variable: variableName(name), type: type?.text as TypeName | undefined };
}

function keyText(key: ast.Name | ast.StringLiteral): string {
  return ast.isName(key) ? key.text : stringValue(key.text);
}

function join(operands: Expression[], operators: string[]): Expression {
  const [first, ...others] = operands;
  const [operator] = operators;
  if (operator === undefined) return present(first);
  if (operator === 'and' || operator === 'or' || operator === '??') return { kind: operator, operands };
  return {
    kind: 'binary',
    first: present(first),
    rest: others.map((operand, index) => [operators[index] as BinaryOperator, operand]),
  };
}

function count(prefixes: readonly string[], wanted: string): number {
  return prefixes.filter((prefix) => prefix === wanted).length;
}

/** Any even number of them does what two do: check the type and change nothing. */
function prefixed(kind: 'not' | 'negate', times: number, operand: Expression): Expression {
  if (times === 0) return operand;
  return times % 2 === 1 ? { kind, operand } : { kind, operand: { kind, operand } };
}
