import type { IToken } from 'chevrotain';
import { beginsElement, isClosing, isName, isOpening, startsLine } from './tokens.js';
import { CLAUSE_WORDS } from './trigger-header.js';

/**
 * Where to go on after the statement that began at token `start` failed at token `failedAt`:
 * at its block, at the end of the block around it, or at the next line that looks like a statement.
 */
export function resumePoint(tokens: readonly IToken[], start: number, failedAt: number): number {
  const open: string[] = [];
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at] as IToken;
    const isClause = tokens[start]?.image === 'on' && CLAUSE_WORDS.has(token.image);
    if (at > start && at >= failedAt && !isClause && canResumeAt(tokens, at, open)) return at;
    if (isOpening(token)) open.push(token.image);
    else if (isClosing(token)) open.pop();
  }
  return tokens.length;
}

function canResumeAt(tokens: readonly IToken[], at: number, open: readonly string[]): boolean {
  const word = tokens[at]?.image ?? '';
  if (word === '{') return open.length === 0 || startsLine(tokens, at + 1);
  if (word === '}') return open.at(-1) !== '{';
  if (!startsLine(tokens, at)) return false;
  if (beginsElement(tokens, at)) return true;
  return isName(word) && (open.length === 0 || tokens[at + 1]?.image === '=');
}
