import type { IToken } from 'chevrotain';
import { beginsElement, continuesExpression, endOfItem, isClosing, isOpening } from './tokens.js';

export const TRIGGER_WORDS = ['input', 'every', 'end', 'error', 'upgrade'] as const;
export const CLAUSE_WORDS: ReadonlySet<string> = new Set(['at', 'as', 'by', 'late', 'per', 'after']);

/** What stands between a trigger's brackets and its block. From the tokens, since it need not parse. */
export interface TriggerHeader {
  /** The word after `on`. */
  readonly kind: string;
  /** An input's name. */
  readonly name?: string;
  /** The indexes of the clauses' words, as opposed to names that are spelled the same. */
  readonly clauses: readonly number[];
}

/** The header that goes on after this token, if its brackets are closed by then. At a `gap`, the next token is no operand. */
export function headerAfter(
  tokens: readonly IToken[],
  previous: number,
  gap = false,
): TriggerHeader | undefined {
  const text = (at: number): string => tokens[at]?.image ?? '';
  const isOutside = (at: number): boolean =>
    !tokens[at] || text(at) === '{' || text(at) === '}' || beginsElement(tokens, at);
  let start = previous;
  while (!isOutside(start)) start--;
  const open = text(start + 2) === '(' ? start + 2 : start + 3;
  if (text(start) !== 'on' || text(open) !== '(') return undefined;
  const close = endOfItem(tokens, open + 1, false);
  if (close > previous) return undefined;

  const clauses: number[] = [];
  for (let [at, depth] = [close + 1, 0]; !isOutside(at); at++) {
    const isOperand = clauses.at(-1) === at - 1 || text(at - 1) === '=' || continuesExpression(text(at - 1));
    if (depth === 0 && (!isOperand || (gap && at === previous + 1)) && CLAUSE_WORDS.has(text(at)))
      clauses.push(at);
    depth += Number(isOpening(tokens[at])) - Number(isClosing(tokens[at]));
  }
  return { kind: text(start + 1), name: open > start + 2 ? text(start + 2) : undefined, clauses };
}
