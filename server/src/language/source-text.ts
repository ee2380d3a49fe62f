import * as ast from './generated/ast.js';
import { verbOf, type DeclaredBody } from './nodes.js';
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
    case 'ProcValue':
      return `proc ${sourceText(node.call)}`;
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

/** `(a, "b c")`, or nothing. */
export function columnsText({ columns }: ast.Newloc): string {
  return columns ? `(${listText(columns.names)})` : '';
}

export function parameterText(parameter: ast.Parameter): string {
  return (parameter.field ? `${sourceText(parameter.field)} as ` : '') + typedNameText(parameter);
}

/** A statement on one line. Of one with a block, the part before the block. */
export function statementText(node: Exclude<ast.Statement, ast.If | ast.Block> | ast.Branch): string {
  switch (node.$type) {
    case 'Newloc':
      return `newloc(${sourceText(node.name)}${node.kind ? `:${node.kind.text}` : ''})`;
    case 'Eval':
      return `eval(${sourceText(node.value)})@${sourceText(node.place)}`;
    case 'Assignment':
      return `${sourceText(node.name)} = ${sourceText(node.value)}`;
    case 'Print':
      return `print(${listText(node.args)})`;
    case 'Assert':
      return `assert(${sourceText(node.condition)}${node.reason ? `, ${sourceText(node.reason)}` : ''})`;
    case 'Branch':
      return `if ${sourceText(node.condition)}`;
    case 'While':
      return `while ${sourceText(node.condition)}`;
    case 'For':
      return `for ${elementText(node)}`;
    case 'ChooseElement':
      return `choose ${elementText(node)}`;
    case 'Par':
      return node.name ? `par ${elementText(node)}` : node.verb;
    case 'Return':
      return node.value ? `return ${sourceText(node.value)}` : 'return';
    case 'Choose':
    case 'Eventually':
    case 'Nil':
      return node.$type.toLowerCase();
    default:
      return sourceText(node);
  }
}

function elementText({ name, items }: ast.For | ast.Par | ast.ChooseElement): string {
  return `${sourceText(name)} in ${sourceText(items)}`;
}

/** How a proc, trigger, invariant or test is introduced, up to its block. */
export function headerText(node: DeclaredBody): string {
  if (ast.isInvariant(node)) return 'always';
  if (ast.isUpgrade(node)) return 'on upgrade';
  if (ast.isTest(node)) return `test ${sourceText(node.name)}`;
  if (ast.isEndTrigger(node)) return 'on end';
  if (ast.isErrorTrigger(node)) return `on error(${sourceText(node.name)})`;
  if (ast.isTickTrigger(node))
    return `on every(${sourceText(node.period)})${node.name ? ` at ${node.name.text}` : ''}`;
  const parameters = `(${node.parameters.map(parameterText).join(', ')})`;
  if (ast.isProc(node)) return `${node.daemon ? 'daemon ' : ''}proc ${sourceText(node.name)}${parameters}`;
  const opening = `on input${node.source ? ` ${node.source.text}` : ''}${parameters}`;
  return [opening, ...node.clauses.map(clauseText)].join(' ');
}

export function clauseText({ word, name, value, late, input }: ast.Clause): string {
  if (word !== 'by') return `${word} ${sourceText(name ?? value ?? input)}`;
  return `by ${name ? `${name.text} = ` : ''}${sourceText(value)}${late ? ` late ${sourceText(late)}` : ''}`;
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
