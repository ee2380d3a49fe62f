import type { IToken } from 'chevrotain';
import { stringMistake } from '../../language/syntax/literals.js';
import {
  beginsCondition,
  continuesExpression,
  isName,
  standsForValue,
  tokenBefore,
  tokenEnd,
} from '../../language/syntax/tokens.js';
import { headerAfter, type TriggerHeader } from '../../language/syntax/trigger-header.js';
import { openBrackets } from '../open-brackets.js';
import type { Source } from '../source.js';

/** What can be written at the cursor. */
export type Expectation =
  | 'nothing'
  | 'statement'
  | 'location'
  | 'location-kind'
  | 'type'
  | 'input-type'
  | 'as'
  | 'trigger'
  | 'clause'
  | 'input'
  | 'proc'
  | 'evaluated'
  | 'proc-word'
  | 'value'
  | 'field'
  | 'condition'
  | 'assigned-value'
  | 'update-word';

export interface CompletionContext {
  readonly expects: Expectation;
  /** The index of the last token before the word being typed. */
  readonly previous: number;
  /** The offsets of the word being typed. */
  readonly word: readonly [start: number, end: number];
  /** The index of the innermost open bracket, or -1. */
  readonly bracket: number;
  /** Whether the cursor is in a comment, a string or a number. */
  readonly isInText: boolean;
  /** Present between a trigger's brackets and its block, with the word of the clause so far. */
  readonly header?: TriggerHeader & { readonly clause?: string };
}

const TEMPLATE_VERBS = new Set(['in', 'read', 'inp', 'readp', 'readall']);
const BEFORE_A_NEW_NAME = new Set(['!', 'param', 'proc', 'else']);

export function completionContext(source: Source, offset: number): CompletionContext {
  const { tokens, analysis } = source;
  const last = tokenBefore(tokens, offset);
  const token = tokens[last];
  const isInWord = token !== undefined && tokenEnd(token) >= offset && /^[\p{L}\d_]/u.test(token.image);
  const previous = isInWord ? last - 1 : last;
  const bracket = openBrackets(source, previous, offset).at(-1) ?? -1;
  const { comments } = analysis.syntax;
  const isInText = isInside(comments[tokenBefore(comments, offset)], offset) || isInside(token, offset);
  const header = headerAfter(tokens, previous, !isInWord);
  const clauseAt = header?.clauses.findLast((at) => at <= previous) ?? -1;
  const expects = isInText
    ? 'nothing'
    : header && bracket < 0
      ? expectationInHeader(tokens, previous, clauseAt)
      : expectationAfter(tokens, previous, bracket);
  return {
    expects,
    header: header && {
      ...header,
      clauses: header.clauses.filter((at) => !isInWord || at !== last),
      clause: tokens[clauseAt]?.image,
    },
    previous,
    bracket,
    isInText,
    word: isInWord ? [token.startOffset, tokenEnd(token)] : [offset, offset],
  };
}

export function opensInputHeading(tokens: readonly IToken[], bracket: number): boolean {
  return (
    tokens[bracket]?.image === '(' &&
    [bracket - 1, bracket - 2].some((at) => tokens[at]?.image === 'input' && tokens[at - 1]?.image === 'on')
  );
}

/** Whether the cursor is within a comment, a string or a number. */
function isInside(token: IToken | undefined, offset: number): boolean {
  if (!token || offset > tokenEnd(token)) return false;
  const isAtEnd = offset === tokenEnd(token);
  switch (token.tokenType.name) {
    case 'LINE_COMMENT':
    case 'NUMBER':
      return true;
    case 'BLOCK_COMMENT':
      return !isAtEnd || !token.image.endsWith('*/');
    case 'STRING':
      return !isAtEnd || stringMistake(token.image) !== undefined;
    default:
      return false;
  }
}

function expectationInHeader(tokens: readonly IToken[], previous: number, clauseAt: number): Expectation {
  const word = tokens[previous]?.image ?? '';
  if (previous !== clauseAt) return word === '=' || continuesExpression(word) ? 'value' : 'clause';
  return word === 'after' ? 'input' : word === 'at' || word === 'as' ? 'nothing' : 'value';
}

function expectationAfter(tokens: readonly IToken[], previous: number, bracket: number): Expectation {
  const text = (index: number): string => tokens[index]?.image ?? '';
  const word = text(previous);
  const head = text(bracket) === '(' ? text(bracket - 1) : '';
  const isAtItem = word === '(' || word === ',';

  const isProcValue = (index: number): boolean =>
    text(index) === 'proc' && standsForValue(tokens, index) && text(index - 3) !== '!';
  const introducesName = (index: number): boolean =>
    ['for', 'par'].includes(text(index)) ||
    (text(index) === 'choose' && !standsForValue(tokens, index) && text(index - 1) !== '!');

  if (word === '@') return 'location';
  if (isProcValue(previous)) return 'proc';
  if (introducesName(previous) || (word === 'or' && text(previous - 1) === '}')) return 'nothing';
  if (word === 'on') return 'trigger';
  if (word === 'daemon') return 'proc-word';
  if (BEFORE_A_NEW_NAME.has(word) || (word === 'input' && text(previous - 1) === 'on')) return 'nothing';
  if (head === 'output' && text(bracket - 5) === 'newloc') return 'nothing';
  if (head === 'error' && text(bracket - 2) === 'on') return 'nothing';
  if (head === 'newloc') return word === ':' ? 'location-kind' : 'nothing';
  if (head && text(bracket - 2) === 'proc' && !isProcValue(bracket - 2)) return 'nothing';
  const isInputHeading = opensInputHeading(tokens, bracket);
  if (isInputHeading && tokens[previous]?.tokenType.name === 'STRING') return 'as';
  if (isInputHeading) return word === ':' ? 'input-type' : 'nothing';
  if (word === ':' && text(previous - 2) === '!') return 'type';
  if (head === 'eval' && word === '(') return 'evaluated';
  if (isAtItem && TEMPLATE_VERBS.has(head)) return 'field';
  if (beginsCondition(tokens, previous + 1)) return 'condition';
  if (word === '=' || word === 'return') return text(previous - 2) === 'param' ? 'value' : 'assigned-value';
  if (continuesExpression(word) || (word === 'in' && introducesName(previous - 2))) return 'value';
  if (head === 'update') return word === 'from' || word === 'to' ? 'value' : 'update-word';
  if (text(bracket) === '(' || text(bracket) === '[') return 'nothing';
  return isName(word) && (introducesName(previous - 1) || ['param', 'proc'].includes(text(previous - 1)))
    ? 'nothing'
    : 'statement';
}
