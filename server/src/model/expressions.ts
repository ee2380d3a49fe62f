import type { FunctionName } from './functions.js';
import type { TypeName } from './values.js';

export type Constant = string | number | boolean | null;

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%';
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = ArithmeticOperator | ComparisonOperator;

/** Runs of operators are lists, not nested pairs, so that a long sum is not a deep tree. */
export type Expression =
  | { readonly kind: 'constant'; readonly value: Constant }
  | { readonly kind: 'variable' | 'param' | 'location'; readonly name: string }
  | { readonly kind: 'self' }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'record'; readonly entries: readonly (readonly [string, Expression])[] }
  | { readonly kind: 'function'; readonly name: FunctionName; readonly args: readonly Expression[] }
  | { readonly kind: 'proc'; readonly name: string; readonly args: readonly Expression[] }
  | { readonly kind: 'index'; readonly target: Expression; readonly indexes: readonly Expression[] }
  | { readonly kind: 'not' | 'negate'; readonly operand: Expression }
  | { readonly kind: 'and' | 'or' | '??'; readonly operands: readonly Expression[] }
  | {
      readonly kind: 'binary';
      readonly first: Expression;
      readonly rest: readonly (readonly [BinaryOperator, Expression])[];
    }
  | {
      readonly kind: 'choice';
      readonly condition: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    };

/** `!x`, `!x:number` and, without a variable, `_`. */
export interface FormalField {
  readonly kind: 'formal';
  readonly variable?: string;
  readonly type?: TypeName;
}

export type TemplateField = Expression | FormalField;

export type UpdateField = Expression | (FormalField & { readonly from: Expression; readonly to: Expression });

/** The expressions directly inside one. */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'constant':
    case 'variable':
    case 'param':
    case 'location':
    case 'self':
      return [];
    case 'list':
      return expression.items;
    case 'record':
      return expression.entries.map(([, value]) => value);
    case 'function':
    case 'proc':
      return expression.args;
    case 'index':
      return [expression.target, ...expression.indexes];
    case 'not':
    case 'negate':
      return [expression.operand];
    case 'and':
    case 'or':
    case '??':
      return expression.operands;
    case 'binary':
      return [expression.first, ...expression.rest.map(([, operand]) => operand)];
    case 'choice':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
  }
}

export function variablesIn(expression: Expression): string[] {
  return expression.kind === 'variable' ? [expression.name] : operandsOf(expression).flatMap(variablesIn);
}
