import type { IToken } from 'chevrotain';
import { shortened } from '../../model/prose.js';
import type { Problem } from '../problem.js';
import type { Explanation, Failure } from './failure.js';
import { CHOICE_ADVICE } from './foreign-forms.js';
import { USAGES } from './foreign-words.js';
import { explainStreamForm } from './stream-messages.js';
import {
  beginsDeclaration,
  isClosing,
  isName,
  openBracket,
  RESERVED_WORDS,
  standsForValue,
  startsLine,
  STRAY,
  tokenRange,
} from './tokens.js';

/** Habits from the papers and from other languages, with the local equivalent. */
const BORROWED = new Map([
  ['|', "There is no 'P | Q'. Start a process beside this one with 'par { … }'."],
  ['||', "Write 'or' instead of '||'."],
  ['&&', "Write 'and' instead of '&&'."],
  ["'", 'Strings take double quotes: "text".'],
  ['‘', 'Strings take double quotes: "text".'],
  ['`', 'Strings take double quotes: "text".'],
  ['#', "A comment starts with '//'."],
]);

/** Words of other languages that are plain names here. */
const FOREIGN_WORDS = new Map([
  ...['break', 'continue'].map(
    (word) =>
      [word, `There is no '${word}'. Let the loop's condition end it, or 'return' from a proc.`] as const,
  ),
  ...['def', 'function'].map(
    (word) => [word, "A named piece of code is a 'proc': proc Name(a, b) { … }."] as const,
  ),
  ...['import', 'include', 'require'].map(
    (word) => [word, `There is no '${word}'. Another file is added with: use "./lib.klaim".`] as const,
  ),
  ['elif', "Write 'else if'."],
]);

export const PROBE_PLACE =
  "A probe can only be the whole condition of an 'if' or 'while', with or without 'not': if inp(!x)@l { … }.";

/** Operations that people try to use as values, or as statements, when they are not. */
const MISPLACED = new Map([
  ['inp', PROBE_PLACE],
  ['readp', PROBE_PLACE],
  ['readall', "'readall' stands alone on the right of an assignment: rows = readall(_, _)@l."],
  ['within', "'within' can only follow a probe: if inp(!x)@l within 1s { … }."],
  ['else', "This 'else' does not follow the block of an 'if'."],
]);

const EXPECTED_IN_RULE = new Map([
  ['Place', 'a location'],
  ['Operand', 'a value'],
  ['FieldsAtPlace', "a field or ')'"],
  ['Field', 'a field'],
  ['Branch', 'a condition'],
  ['While', 'a condition'],
  ['Assignment', 'a value'],
  ['RecordEntry', 'a key'],
  ['TypeName', 'a type'],
]);

const LIST_RULES = new Set([
  'FieldsAtPlace',
  'Call',
  'Print',
  'Assert',
  'Parameters',
  'Columns',
  'ListLiteral',
  'RecordLiteral',
]);
const STATEMENT_RULES = new Set(['Program', 'Element', 'Block', 'Statement']);

export function explainFailure(failure: Failure, tokens: readonly IToken[]): Problem {
  const isAtStatement = STATEMENT_RULES.has(failure.rule) && failure.expected === '';
  const [at, message] =
    explainToken(failure.at, tokens) ??
    explainStreamForm(failure, tokens) ??
    (isAtStatement ? explainStatement(failure.at, tokens) : explainExpectation(failure, tokens));
  return { code: 'syntax', range: tokenRange(tokens[at] as IToken), message };
}

function explainToken(at: number, tokens: readonly IToken[]): Explanation | undefined {
  const token = tokens[at];
  if (token?.tokenType.name === STRAY) {
    const code = (token.image.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    const shown = /\p{C}/u.test(token.image) ? `U+${code}` : `'${token.image}'`;
    return [at, BORROWED.get(token.image) ?? `The character ${shown} has no meaning outside a string.`];
  }
  return undefined;
}

function explainStatement(at: number, tokens: readonly IToken[]): Explanation {
  const word = tokens[at]?.image ?? '';
  const misplaced = MISPLACED.get(word);
  if (misplaced) return [at, misplaced];
  if (word === 'or') return [at, "This 'or' does not follow a block of a 'choose': choose { … } or { … }."];
  if (word === 'eval')
    return [at, "Write 'eval(P(…))@l' to start a proc, or 'eval { … }@l' to start a block."];
  if (isName(word)) return explainToken(at + 1, tokens) ?? explainLoneName(at, tokens);
  if (isClosing(tokens[at])) return [at, `This '${word}' closes nothing.`];
  // The name that opens this line was read as the missing end of the line before.
  if (
    (word === '=' || word === '(') &&
    at > 1 &&
    startsLine(tokens, at - 1) &&
    isName(tokens[at - 1]?.image ?? '')
  ) {
    const unfinished = tokens[at - 2]?.image ?? '';
    if (unfinished === 'return')
      return [at - 2, "'return' must be last in its block. Remove what follows it."];
    return [at - 2, `Expected ${unfinished === '@' ? 'a location' : 'a value'} after '${unfinished}'.`];
  }
  if (word === '+') return [at, CHOICE_ADVICE];
  if (word === '@') return [at, "'@' can only follow out, in, read, inp, readp, readall, update or eval."];
  return [at, `Expected a statement, such as out(…)@l or x = …, but found ${quoted(tokens[at])}.`];
}

function explainLoneName(at: number, tokens: readonly IToken[]): Explanation {
  const [before, name, after, then] = [at - 1, at, at + 1, at + 2].map((index) => tokens[index]);
  const word = shortened(name?.image ?? '', 30);
  if (
    before?.image === '.' &&
    before.startOffset + 1 === name?.startOffset &&
    isName(tokens[at - 2]?.image ?? '') &&
    // In `in(…)@l.P`, the dot is the papers' "and then".
    !(tokens[at - 3]?.image === '@' && /^\p{Lu}/u.test(word))
  ) {
    return [at, `A record's field is read with brackets: ["${word}"].`];
  }
  if (after?.image === '[')
    return [at, `Values cannot be changed in place. Give '${word}' a whole new value.`];
  if (after && '+-*/%'.includes(after.image) && (then?.image === '=' || then?.image === after.image)) {
    return [at, `Write the assignment in full, as in '${word} = ${word} ${after.image} 1'.`];
  }
  const foreign = FOREIGN_WORDS.get(word) ?? USAGES.get(word);
  if (foreign) return [at, foreign];
  if (RESERVED_WORDS.has(word.toLowerCase())) return [at, `Write '${word.toLowerCase()}' in lower case.`];
  return [
    at,
    `'${word}' alone is not a statement. Assign to it with '${word} = …' or call it with '${word}(…)'.`,
  ];
}

function explainExpectation({ at, rule, expected }: Failure, tokens: readonly IToken[]): Explanation {
  const [previous, found] = [tokens[at - 1], tokens[at]];
  const word = found?.image ?? '';
  if (expected === '}' && rule === 'Block') return explainOpenBlock(at, tokens);

  if (rule === 'ChooseElement' && expected === 'in' && startsLine(tokens, at - 1))
    return explainLoneName(at - 2, tokens);
  if (previous?.image === 'proc' && word === '{' && standsForValue(tokens, at - 1))
    return [at, 'Only a declared proc can be a value: proc P(…). To start a block, write eval { … }@l.'];

  const aliasMistake = rule.startsWith('Parameter') ? explainAlias(at, expected, tokens) : undefined;
  if (aliasMistake) return aliasMistake;

  const isOnSameLine = found !== undefined && !startsLine(tokens, at);
  const advice = isOnSameLine ? adviceFor(word, expected, tokens[at + 1]) : undefined;
  if (advice) return [at, advice];

  const wanted = describeExpected(rule, expected);
  if (isOnSameLine) return [at, `Expected ${wanted} but found ${quoted(found)}.`];
  return [at - 1, `Expected ${wanted} after ${quoted(previous)}.`];
}

function explainAlias(at: number, expected: string, tokens: readonly IToken[]): Explanation | undefined {
  const previous = shortened(tokens[at - 1]?.image ?? '', 30);
  if (expected === 'as') return [at - 1, `A quoted name needs 'as' and a variable: ${previous} as x.`];
  return expected === ')' && tokens[at]?.image === 'as'
    ? [
        at,
        `Before 'as' comes a column or key in quotes, and the type goes last: "Unit Price" as price:number.`,
      ]
    : undefined;
}

function explainOpenBlock(at: number, tokens: readonly IToken[]): Explanation {
  const word = tokens[at]?.image ?? '';
  if (beginsDeclaration(tokens, at))
    return [at, `'${word}' belongs at the top level. Is a '}' missing above it?`];
  const opening = openBracket(tokens, at - 1);
  return [tokens[opening]?.image === '{' ? opening : at - 1, "This block is never closed. Add a '}'."];
}

function adviceFor(word: string, expected: string, next: IToken | undefined): string | undefined {
  if (next?.image === '(' && (word === 'in' || word === 'read')) {
    return expected === '' ? `'${word}' gives no value; it binds its formals: ${word}(!x)@l.` : undefined;
  }
  if (next?.image === '(' && MISPLACED.has(word)) return MISPLACED.get(word);
  if (word === '=' && (expected === '{' || expected === ')')) return "To compare two values, write '=='.";
  if (word === '.' && next?.tokenType.name === 'NUMBER')
    return `Write a digit before the point: 0.${next.image}.`;
  if (word === '.' && next && isName(next.image))
    return `A record's field is read with brackets: ["${shortened(next.image, 30)}"].`;
  if (RESERVED_WORDS.has(word) && next?.image === ':')
    return `'${word}' is a reserved word. As a key it needs quotes: "${word}".`;
  if (word === '!') return "A formal such as '!x' belongs in a template. To negate a condition, write 'not'.";
  if (RESERVED_WORDS.has(word) && expected === 'ID')
    return `'${word}' is a reserved word. Choose another name.`;
  return undefined;
}

function describeExpected(rule: string, expected: string): string {
  if (expected === '') return EXPECTED_IN_RULE.get(rule) ?? 'a value';
  if (expected === 'ID') return 'a name';
  if (expected === '@') return "'@' and a location";
  if (expected === '{') return 'a block in { }';
  return LIST_RULES.has(rule) && ')]}'.includes(expected) ? `',' or '${expected}'` : `'${expected}'`;
}

function quoted(token: IToken | undefined): string {
  return `'${shortened(token?.image ?? '', 30)}'`;
}
