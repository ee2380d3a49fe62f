import type { IToken } from 'chevrotain';
import type { Range } from 'vscode-languageserver-types';

const DECLARATION_WORDS: ReadonlySet<string> = new Set(['param', 'proc', 'daemon', 'on']);

export const STATEMENT_WORDS: ReadonlySet<string> = new Set(
  'newloc out in read update eval print assert if while for par return nil'.split(' '),
);

export const RESERVED_WORDS: ReadonlySet<string> = new Set([
  ...DECLARATION_WORDS,
  ...STATEMENT_WORDS,
  ...'inp readp readall else self true false null and or not within'.split(' '),
]);

/** The token type of any character that the language has no use for. */
export const STRAY = 'STRAY';

const NAME = /^[\p{L}_][\p{L}\p{M}\p{Nd}_]*$/u;

export function isName(text: string): boolean {
  return NAME.test(text) && !RESERVED_WORDS.has(text);
}

export function isOpening(token: IToken | undefined): boolean {
  return token?.image === '(' || token?.image === '[' || token?.image === '{';
}

export function isClosing(token: IToken | undefined): boolean {
  return token?.image === ')' || token?.image === ']' || token?.image === '}';
}

const BEFORE_A_VALUE = new Set('( [ , ? ?? : + - * / % == != < <= > >= and or not within'.split(' '));

/** Whether a value has to follow the word, in the middle of an expression. */
export function continuesExpression(word: string): boolean {
  return BEFORE_A_VALUE.has(word);
}

const BEFORE_AN_EXPRESSION = new Set('= @ return if while in from to'.split(' '));

/** Whether the token before this one asks for a value. */
export function standsForValue(tokens: readonly IToken[], at: number): boolean {
  const before = tokens[at - 1]?.image ?? '';
  return continuesExpression(before) || BEFORE_AN_EXPRESSION.has(before);
}

/** Whether a word that could be a name is followed by what makes it the start of a construct. */
export function beginsUnreservedForm(tokens: readonly IToken[], at: number): boolean {
  const word = tokens[at]?.image;
  if (word === 'use' || word === 'test') return tokens[at + 1]?.tokenType.name === 'STRING';
  if (word !== 'choose' && word !== 'eventually' && word !== 'always') return false;
  const next = tokens[at + 1]?.image ?? '';
  return next === '{' || (word === 'choose' && isName(next) && tokens[at + 2]?.image === 'in');
}

/** Whether it can only begin a statement or a declaration. */
export function beginsElement(tokens: readonly IToken[], at: number): boolean {
  return (
    STATEMENT_WORDS.has(tokens[at]?.image ?? '') ||
    beginsUnreservedForm(tokens, at) ||
    beginsDeclaration(tokens, at)
  );
}

/** `always`, `use` and `test` are also names, and `proc` also makes a value or names a type. */
export function beginsDeclaration(tokens: readonly IToken[], at: number): boolean {
  const word = tokens[at]?.image ?? '';
  if (word === 'always' || word === 'use' || word === 'test') return beginsUnreservedForm(tokens, at);
  if (word !== 'proc' || !standsForValue(tokens, at)) return DECLARATION_WORDS.has(word);
  // The line above is half typed, unless it is a condition that compares two values.
  return (
    startsLine(tokens, at) &&
    !['==', '!=', ':'].includes(tokens[at - 1]?.image ?? '') &&
    tokens[at + 2]?.image === '(' &&
    tokens[endOfItem(tokens, at + 3, false) + 1]?.image === '{'
  );
}

/** Whether only `not` and opening brackets lie between an `if` or `while` and this token. */
export function beginsCondition(tokens: readonly IToken[], at: number): boolean {
  let before = at - 1;
  while (tokens[before]?.image === 'not' || tokens[before]?.image === '(') before--;
  return tokens[before]?.image === 'if' || tokens[before]?.image === 'while';
}

export function tokenEnd(token: IToken): number {
  return token.startOffset + token.image.length;
}

export function tokenRange({ startLine = 1, startColumn = 1, endLine = 1, endColumn = 1 }: IToken): Range {
  return {
    start: { line: startLine - 1, character: startColumn - 1 },
    end: { line: endLine - 1, character: endColumn },
  };
}

export function startsLine(tokens: readonly IToken[], index: number): boolean {
  return tokens[index]?.startLine !== tokens[index - 1]?.endLine;
}

/** The index of the last token that starts before the offset, or -1. */
export function tokenBefore(tokens: readonly IToken[], offset: number): number {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((tokens[middle]?.startOffset ?? offset) < offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The index of the innermost bracket that is still open after the token at `index`, or -1. */
export function openBracket(tokens: readonly IToken[], index: number): number {
  let depth = 0;
  for (let at = index; at >= 0; at--) {
    if (isClosing(tokens[at])) depth++;
    else if (isOpening(tokens[at]) && depth-- === 0) return at;
  }
  return -1;
}

/** From `start`, the index of the first closing bracket, or comma if wanted, that is in no bracket opened since. */
export function endOfItem(tokens: readonly IToken[], start: number, endsAtComma: boolean): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    if (isOpening(tokens[at])) depth++;
    else if (isClosing(tokens[at]) ? depth-- === 0 : depth === 0 && endsAtComma && tokens[at]?.image === ',')
      return at;
  }
  return tokens.length;
}
