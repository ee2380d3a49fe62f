import type { AstNode } from 'langium';
import { didYouMean, nearName } from '../../model/near-name.js';
import { listed } from '../../model/prose.js';
import { isTypeName, TYPE_NAMES } from '../../model/values.js';
import * as ast from '../generated/ast.js';
import {
  bodyOf,
  enclosingPar,
  guardOf,
  isTemplate,
  isTopLevelNewloc,
  wholeExpression,
  WILDCARD,
} from '../nodes.js';
import { problemAt, problemAtKeyword, type Problem } from '../problem.js';
import type { ResolvedProgram } from '../resolved-program.js';
import { PROBE_PLACE } from '../syntax/failure-messages.js';

export const COMPARISONS: ReadonlySet<string> = new Set(['==', '!=', '<', '<=', '>', '>=']);

/** The syntax rules that the grammar leaves open, so that each can have a message of its own. */
export function* constructsMustBeWellFormed({ nodes }: ResolvedProgram): Iterable<Problem> {
  for (const node of nodes) {
    const problem = mistakeIn(node as ast.KlaimAstType[keyof ast.KlaimAstType]);
    if (problem) yield problem;
  }
}

function mistakeIn(node: ast.KlaimAstType[keyof ast.KlaimAstType]): Problem | undefined {
  switch (node.$type) {
    case 'Newloc':
      return wildcardAsName(node) ?? newlocMistake(node);
    case 'Param':
    case 'Proc':
      return wildcardAsName(node);
    case 'Parameter':
      return parameterMistake(node);
    case 'Formal':
      return formalMistake(node) ?? typeMistake(node.type);
    case 'Reference':
      return wildcardAsValue(node);
    case 'Expression':
      return operatorMistake(node);
    case 'Return':
      return returnMistake(node);
    case 'Block':
      return ast.isBlock(node.$container) || ast.isProgram(node.$container)
        ? atKeyword(
            node,
            '{',
            'A block cannot stand alone. It follows a word such as if, while, par or choose.',
          )
        : undefined;
    case 'Branch':
    case 'While':
      return probeMistake(node.condition);
    case 'Choose':
      return node.blocks.length > 1
        ? undefined
        : atKeyword(node, 'choose', "A 'choose' needs two or more blocks: choose { … } or { … }.");
    default:
      return undefined;
  }
}

function syntax(node: AstNode, message: string): Problem {
  return problemAt(node, 'syntax', message);
}

function atKeyword(node: AstNode, keyword: string, message: string): Problem {
  return problemAtKeyword(node, keyword, 'syntax', message);
}

function probeMistake(condition: ast.Expression | undefined): Problem | undefined {
  const guard = guardOf(condition);
  if (!guard) return undefined;
  // `within` takes in all that follows it, though no time is made with `and` or `or`.
  const { within, verb } = guard.probe;
  const goesOn = !within?.whenTrue && within?.operators.some((word) => word === 'and' || word === 'or');
  return guard.isAlone && !goesOn ? undefined : atKeyword(guard.probe, verb, PROBE_PLACE);
}

function wildcardAsName({ name }: ast.Newloc | ast.Param | ast.Proc): Problem | undefined {
  return name?.text === WILDCARD
    ? syntax(name, "'_' stands for a value that is ignored. This needs a real name.")
    : undefined;
}

function wildcardAsValue(reference: ast.Reference): Problem | undefined {
  if (reference.text !== WILDCARD) return undefined;
  const field = wholeExpression(reference);
  if (field?.$containerProperty === 'fields' && isTemplate(field.$container)) return undefined;
  return syntax(
    reference,
    "'_' has no value. It can only be a whole field of in, read, inp, readp or readall.",
  );
}

function newlocMistake(newloc: ast.Newloc): Problem | undefined {
  const { kind, module } = newloc;
  if (!kind) return undefined;
  if (kind.text === 'sql')
    return module && syntax(module, "Only a service has a module. Write 'service' instead of 'sql'.");
  if (kind.text === 'output') return undefined;
  if (kind.text !== 'service') {
    const near = nearName(kind.text, ['sql', 'service', 'output']);
    return syntax(kind, `A location is 'sql', 'service' or 'output'.${didYouMean(near)}`);
  }
  return isTopLevelNewloc(newloc)
    ? undefined
    : syntax(kind, 'Inside braces, newloc makes a fresh plain location. Declare a service at the top level.');
}

function parameterMistake({ field, type, $container }: ast.Parameter): Problem | undefined {
  if (field && ast.isProc($container))
    return syntax(field, "Only 'on input' reads a column or key. A proc's arguments are plain names.");
  if (type && ast.isProc($container)) return syntax(type, "A proc's arguments take no type.");
  if (!type || INPUT_TYPES.includes(type.text)) return undefined;
  return syntax(
    type,
    isTypeName(type.text)
      ? `Input cannot hold a ${type.text}.`
      : `There is no type '${type.text}'. The types of input are ${listed(INPUT_TYPES)}.`,
  );
}

export const INPUT_TYPES: readonly string[] = [
  ...TYPE_NAMES.filter((type) => type !== 'location' && type !== 'proc'),
  'time',
];

function typeMistake(type: ast.Name | undefined): Problem | undefined {
  if (!type || isTypeName(type.text)) return undefined;
  if (type.text === 'time')
    return syntax(
      type,
      "Only a parameter of 'on input' is read as a 'time'. It then is a number: write 'number'.",
    );
  return syntax(type, `There is no type '${type.text}'. The types are ${listed(TYPE_NAMES)}.`);
}

function formalMistake(formal: ast.Formal): Problem | undefined {
  const name = formal.name?.text ?? 'x';
  switch (formal.$container.$type) {
    case 'Out':
      return syntax(formal, `'out' puts values and binds nothing. Write ${name} without the '!'.`);
    case 'ReadAll':
      return syntax(formal, "'readall' binds no formals. Write _ to match anything.");
    case 'Update':
      return formal.from
        ? undefined
        : syntax(formal, `Say how the field starts and changes: !${name} from 0 to ${name} + 1.`);
    default:
      return formal.from && syntax(formal, "'from' and 'to' belong in an 'update'.");
  }
}

function returnMistake(node: ast.Return): Problem | undefined {
  const [body, par] = [bodyOf(node), enclosingPar(node)];
  if (ast.isInvariant(body) || ast.isTest(body))
    return atKeyword(node, 'return', "'return' belongs in a proc.");
  if (!ast.isProc(body))
    return atKeyword(node, 'return', "'return' belongs in a proc. To end this process, write 'nil'.");
  if (par) {
    return atKeyword(
      node,
      'return',
      `A process started by '${par.verb}' has no caller to return to. To end it, write 'nil'.`,
    );
  }
  const isLast = ast.isBlock(node.$container) && node.$container.statements.at(-1) === node;
  return isLast
    ? undefined
    : atKeyword(node, 'return', "'return' must be last in its block. Remove what follows it.");
}

function operatorMistake({ operands, operators }: ast.Expression): Problem | undefined {
  let hasComparison = false;
  for (const [index, operand] of operands.entries()) {
    const operator = operators[index - 1] ?? 'and';
    const startsCondition = operator === 'and' || operator === 'or';
    if (COMPARISONS.has(operator) && hasComparison) {
      return syntax(operand, "Comparisons cannot be chained. Join them with 'and': a < b and b < c.");
    }
    hasComparison = !startsCondition && (hasComparison || COMPARISONS.has(operator));
    const tighterFrom = startsCondition ? operand.prefixes.indexOf('-') : 0;
    if (tighterFrom >= 0 && operand.prefixes.includes('not', tighterFrom)) {
      return syntax(
        operand,
        "'not' binds more loosely than the operator before it. Put it in brackets: (not …).",
      );
    }
  }
  return undefined;
}
