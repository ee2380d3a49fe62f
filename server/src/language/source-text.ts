import * as ast from './generated/ast.js';
import { verbOf } from './nodes.js';
import { stringValue } from './syntax/literals.js';

type Printable = ast.Field | ast.Place | ast.Term | ast.Name | ast.Access;

/** A piece of a program on one line, without its comments. A missing part shows as `…`. */
export function sourceText(node: Printable | undefined): string {
  if (!node) return '…';
  switch (node.$type) {
    case 'Expression':
      return expressionText(node);
    case 'Formal': {
      const change = node.from ? ` from ${sourceText(node.from)} to ${sourceText(node.to)}` : '';
      return `!${typedNameText(node)}${change}`;
    }
    case 'Place':
      return indexedText(node);
    case 'Call':
      return `${sourceText(node.callee)}(${listText(node.args)})`;
    case 'Group':
      return `(${sourceText(node.inner)})`;
    case 'ListLiteral':
      return `[${listText(node.items)}]`;
    case 'RecordLiteral':
      return `{${node.entries.map(({ key, value }) => `${sourceText(key)}: ${sourceText(value)}`).join(', ')}}`;
    case 'StringLiteral':
      return node.text.startsWith('"') ? node.text : JSON.stringify(stringValue(node.text));
    case 'Self':
      return 'self';
    case 'Name':
    case 'Reference':
    case 'NumberLiteral':
    case 'WordLiteral':
      return node.text;
    default: {
      const within = ast.isProbe(node) && node.within ? ` within ${sourceText(node.within)}` : '';
      return `${verbOf(node)}(${listText(node.fields)})@${sourceText(node.place)}${within}`;
    }
  }
}

export function typedNameText({ name, type }: ast.Formal | ast.Parameter): string {
  return type ? `${sourceText(name)}:${type.text}` : sourceText(name);
}

export function parameterText(parameter: ast.Parameter): string {
  return (parameter.field ? `${sourceText(parameter.field)} as ` : '') + typedNameText(parameter);
}

/** How a proc or trigger is introduced, up to its block. */
export function headerText(node: ast.Proc | ast.Trigger): string {
  if (ast.isEndTrigger(node)) return 'on end';
  if (ast.isTickTrigger(node)) return `on every(${sourceText(node.period)})`;
  const parameters = `(${node.parameters.map(parameterText).join(', ')})`;
  if (ast.isProc(node)) return `${node.daemon ? 'daemon ' : ''}proc ${sourceText(node.name)}${parameters}`;
  return `on input${node.source ? ` ${node.source.text}` : ''}${parameters}${node.counter ? ` at ${node.counter.text}` : ''}`;
}

function listText(nodes: readonly Printable[]): string {
  return nodes.map(sourceText).join(', ');
}

function indexedText({ base, indexes }: ast.Operand | ast.Place): string {
  return sourceText(base) + indexes.map((index) => `[${sourceText(index)}]`).join('');
}

function expressionText({ operands, operators, whenTrue, whenFalse }: ast.Expression): string {
  const parts = operands.map((operand, index) => {
    const prefixes = operand.prefixes.map((prefix) => (prefix === 'not' ? 'not ' : prefix)).join('');
    return `${index > 0 ? ` ${operators[index - 1]} ` : ''}${prefixes}${indexedText(operand)}`;
  });
  return parts.join('') + (whenTrue ? ` ? ${sourceText(whenTrue)} : ${sourceText(whenFalse)}` : '');
}
